"""Quality and the narrator, as workers apply them."""

import pytest

from tests.support.model_server import ModelServer
from tests.support.scenes import ever_said, only
from workers.commands import replies

OFFER = "`/profile quality`"


def ran(endings, kind):
    return [each.lease.job for each in endings if each.lease.job.kind == kind]


def test_quality_is_measured_only_once_asked_for_and_can_be_taken_back(scene, engine):
    scene.give_gist_token()
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    assert ran(scene.run(), "quality") == []
    comment = only(pull.bot_comments)
    assert (OFFER in comment.body, "Correctness" in comment.body) == (True, False)
    engine.ask(scene.mira, "/profile gist")

    pull.comment(scene.mira, "/profile quality")
    assert {job.queue.label for job in ran(scene.run(), "quality")} == {"quality"}
    assert "being measured" in comment.edits[-1]
    assert ("Correctness" in comment.body, "being measured" in comment.body) == (True, False)
    assert "Correctness" in only(scene.gists).files["byline.md"]
    assert "Correctness" not in only(engine.ask(scene.jo).bot_comments).body

    scene.go_to("2025-06-10")
    engine.ask(scene.mira, "/profile quality off")
    assert "Correctness" not in ever_said(only(pull.bot_comments))
    assert "Correctness" not in "".join(each["byline.md"] for each in only(scene.gists).revisions)


def test_the_setting_overrules_a_persons_wish(scene, engine):
    engine.configure("quality: everyone\n")
    pull = engine.ask(scene.mira)
    assert "Correctness" in only(pull.bot_comments).body
    assert "Correctness" not in only(engine.summaries).body
    reply = only(engine.ask(scene.mira, "/profile quality off").bot_comments)
    assert replies.QUALITY_IS_FOR_EVERYONE in reply.body

    engine.configure("quality: off\n")
    scene.say(reply.thread, scene.mira, "/profile quality")
    assert replies.QUALITY_IS_OFF in reply.body
    said = ever_said(only(pull.bot_comments))
    assert ("Correctness" in said, OFFER in said) == (False, False)


def test_a_page_has_its_range_measured(scene, engine):
    engine.configure("quality: everyone\n")
    page = "/r/lumen/engine/people/mira?since=2025-03&format=md"
    assert "being measured" in scene.byline.client.get(page).text
    scene.run()
    assert "being measured" not in scene.byline.client.get(page).text


@pytest.mark.parametrize(
    ("private", "setting", "is_narrated"),
    [(False, "", True), (True, "", False), (True, "narrate_private: true", True)],
)
def test_the_narrator_hears_of_private_work_only_if_allowed(scene, private, setting, is_narrated):
    engine = scene.engine(private=private)
    engine.commit("Tune the bot", {".github/byline.yml": setting})
    described = "Add a scheduler\n\nThis lets operators run nightly backups at a quiet hour."
    engine.repo.commit(described, {"scheduler.py": "hour = 3\n" * 40}, date="2025-03-25")
    with ModelServer() as model:
        scene.byline.configure(llm_url=model.url, llm_model="small")
        scene.install(engine)
        profile = only(engine.ask(scene.mira).bot_comments)
    assert bool(model.requests) is is_narrated
    for comment in (profile, only(engine.summaries)):
        assert ("Worked on" in comment.body) is is_narrated
