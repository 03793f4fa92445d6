import pytest

from bot.store import repositories
from tests.support.scenes import ever_said, only
from workers.tasks import missed_commands

CHECK = 901  # seconds until the next periodic check


def listings(github):
    return [call for call in github.api_calls if call.path.endswith("/issues/comments")]


def say_unheard(scene, project, user, text):
    scene.wait(10)
    pull = project.hub.open_pull(user, "Work in progress")
    with scene.github.quietly():
        return pull.comment(user, text)


def test_a_hide_whose_delivery_vanished_is_done_once(scene, engine):
    assert "Okafor" in only(engine.summaries).body
    comment = say_unheard(scene, engine, scene.mira, "/profile hide")
    scene.wait(CHECK)
    assert "Okafor" not in ever_said(only(engine.summaries))
    assert "rocket" in comment.reactions
    writes = len(scene.github.writes)
    comment.announce("created", by_api=False)  # The delivery turns up after all.
    scene.wait(CHECK)
    assert len(scene.github.writes) == writes


def test_a_lost_show_does_not_undo_a_later_hide(scene, engine):
    say_unheard(scene, engine, scene.mira, "/profile show")
    engine.ask(scene.mira, "/profile hide")
    scene.wait(CHECK)
    assert "Okafor" not in only(engine.summaries).body


def test_edited_old_and_bots_commands_are_left_alone(scene, engine):
    old = say_unheard(scene, engine, scene.mira, "/profile")
    scene.github.advance(missed_commands.MAX_AGE_SECONDS)
    edited = say_unheard(scene, engine, scene.jo, "Thanks")
    by_bot = say_unheard(scene, engine, scene.github.user("lint[bot]"), "/profile help")
    edited.edit("/profile hide")
    scene.wait(CHECK)
    assert listings(scene.github)
    assert [each.reactions for each in (old, edited, by_bot)] == [[], [], []]


def test_a_reinstall_runs_nothing_from_before_it(scene, engine):
    pull = engine.ask(scene.mira)
    engine.hub.installation.delete()
    scene.run()
    unheard = say_unheard(scene, engine, scene.jo, "/profile")
    scene.install(engine)
    writes = len(scene.github.writes)
    scene.wait(CHECK)
    assert listings(scene.github)
    assert (len(scene.github.writes), len(pull.bot_comments), unheard.reactions) == (writes, 1, [])


def test_the_first_check_after_an_upgrade_repeats_nothing(scene, engine):
    scene.wait(CHECK)
    engine.ask(scene.mira)
    with scene.byline.db.write() as connection:
        repositories.change(connection, engine.hub.id, comments_read_at=None)
    writes = len(scene.github.writes)
    scene.wait(CHECK)
    assert (len(listings(scene.github)), len(scene.github.writes)) == (2, writes)


@pytest.mark.parametrize("checks", [1, 2])
def test_repositories_take_turns_at_a_fixed_cost(scene, monkeypatch, checks):
    monkeypatch.setattr(missed_commands, "REPOSITORIES_PER_CHECK", 2)
    scene.install(*(scene.side_project(f"lumen/part-{n}") for n in range(4)))
    for _ in range(checks):
        scene.wait(CHECK)
    paths = [call.path for call in listings(scene.github)]
    assert len(paths) == len(set(paths)) == 2 * checks


def test_a_command_in_a_transferred_issue_is_not_run_again(scene):
    engine, site = scene.engine(), scene.side_project("lumen/site")
    scene.install(engine, site)
    scene.wait(10)
    issue = engine.hub.open_issue(scene.mira, "A question")
    show = scene.say(issue, scene.mira, "/profile show")
    engine.ask(scene.mira, "/profile hide")
    issue.transfer(site.hub)
    show.id = scene.github.next_id()
    scene.wait(CHECK)
    assert "Okafor" not in only(engine.summaries).body
