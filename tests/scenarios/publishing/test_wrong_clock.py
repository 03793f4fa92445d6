"""The server's clock is wrong, and is put back."""

from bot.store import pacing
from tests.support.scenes import only
from workers import app


def test_retries_go_on_when_the_clock_is_put_back_an_hour(scene, engine):
    scene.github.faults.next("500", method="POST", path="/comments$", times=1000)
    thread = engine.hub.open_issue(scene.mira, "A question")
    thread.comment(scene.mira, "/profile")
    scene.run(allow_failures=True)
    assert not thread.bot_comments
    scene.github.faults.clear()
    with scene.byline.db.write() as connection:
        while not pacing.spend_write(connection, engine.hub.installation.id, for_command=True):
            pass

    scene.wait(-3_600)
    scene.wait(120)
    assert "commits" in only(thread.bot_comments).body


def test_a_clock_that_was_a_year_ahead_costs_no_summary(scene, engine):
    scene.go_to("2026-04-15")
    engine.push("Add the index", date="2025-04-14")
    scene.go_to("2025-04-16")

    for month, name in ((4, "April"), (5, "May")):
        engine.push(f"Add the theme of {name}")
        scene.go_to(f"2025-0{month + 1}-02")
        assert f"theme of {name}" in engine.summaries[-1].body
        assert f"{name} 2025" in engine.summaries[-1].body
    assert len(engine.summaries) == 3


def test_beats_schedule_does_not_follow_the_time_of_day(monkeypatch):
    every_second = app.SETTINGS["beat_schedule"]["sweep"]["schedule"]
    monkeypatch.setattr(app.time, "monotonic", lambda: 100.0)
    last_run = every_second.now()
    assert not every_second.is_due(last_run).is_due
    monkeypatch.setattr(app.time, "monotonic", lambda: 101.0)
    assert every_second.is_due(last_run).is_due
