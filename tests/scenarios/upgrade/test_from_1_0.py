"""A database that release 1.0 wrote upgrades whole. `record_1_0.py` says how it was made."""

import random
from collections import Counter

from bot.analysis.changes import Repository
from bot.indexing.history import RepositoryHistory
from bot.indexing.stages import is_filled
from tests.support.mischief import play
from tests.support.scenes import commits_in, ever_held, ever_said, only

HIDDEN = ("Sam Reyes", "spell checker", "Jo Doe", "thesaurus", "formatter", "Kim Park", "sitemap")


def thread(project, title):
    return only([each for each in project.hub.threads.values() if each.title == title])


def shown(scene, *projects):
    pages = [scene.byline.client.get(f"/r/{each.hub.full_name}/commits") for each in projects]
    assert {page.status_code for page in pages} == {200}
    said = [ever_said(comment) for each in projects for comment in each.hub.bot_comments]
    return "\n".join([*said, *(page.text for page in pages)])


def posted(*projects):
    """How many comments of Byline's each thread has."""
    threads = (each for project in projects for each in project.hub.threads.values())
    return Counter(each.title for each in threads for _ in each.bot_comments)


def test_work_goes_on_where_the_release_stopped(upgraded):
    scene, engine, site = upgraded.scene, upgraded.engine, upgraded.site
    before, gist = posted(engine, site), only(scene.gists)
    scene.wait(300)
    scene.wait(300)

    # Queued work is done, and nothing is posted twice.
    assert posted(engine, site) == before + Counter(["Command queued", "Event queued", "Failed"])
    assert before["Posted but not recorded"] == 1
    assert commits_in(only(thread(site, "Event queued").bot_comments)) == 2
    assert (scene.byline.owed(), only(scene.gists).owner) == ([], gist.owner)
    assert scene.byline.client.get("/r/lumen/old").status_code == 404

    # The failed job was tried again, and is done.
    assert scene.byline.parked() == []
    assert "February 2025" in only(thread(engine, "Failed").bot_comments).body

    # Hides, Mira's consent to quality figures and her subscription all hold.
    scene.go_to("2025-05-02")
    assert "April 2025" in engine.summaries[-1].body
    assert "@mira" in engine.summaries[-1].body
    assert scene.byline.client.get("/r/lumen/engine/people/mira?format=json").json["quality"]
    said = shown(scene, engine, site)
    assert "Add themes" in said
    assert [words for words in HIDDEN if words in said] == []


def test_hides_hold_before_any_job_has_run_and_after_a_reinstall(upgraded):
    scene, engine, site = upgraded.scene, upgraded.engine, upgraded.site
    assert "Kim Park" not in shown(scene, site)
    # Each of these ended a hide in 1.0, and the history is read anew before anyone looks at it.
    namesake = scene.github.user("other-jo")
    engine.commit("Fix a link", author=f"newcomer <{scene.newcomer.noreply}>")
    engine.commit("Fix a comma", author=f"Jo Doe <{namesake.noreply}>")
    engine.hub.installation.delete()
    scene.wait(300)
    scene.install(engine, site)
    said = shown(scene, engine, site)
    assert "Fix a comma" in said
    assert [words for words in HIDDEN if words in said] == ["Jo Doe"]


def test_what_the_release_should_not_have_shown_is_taken_back(upgraded):
    scene, engine = upgraded.scene, upgraded.engine
    rated = only([each for each in engine.hub.bot_comments if "(mallory)" in each.body[:120]])
    assert any("Reyes" in each.body for each in engine.hub.bot_comments)
    assert commits_in(rated) == 2
    scene.wait(300)
    assert "Reyes" not in shown(scene, engine) + ever_held(only(scene.gists))
    assert rated not in engine.hub.bot_comments
    assert "lexer" not in ever_said(only(rated.thread.bot_comments))


def test_nothing_that_others_do_after_the_upgrade_brings_a_hidden_person_back(upgraded):
    scene, engine = upgraded.scene, upgraded.engine
    scene.wait(300)
    for _ in play(random.Random(scene.byline.db.engine.name), scene, engine, steps=4):
        said = shown(scene, engine)
        assert [words for words in HIDDEN if words in said] == []


def test_notes_releases_and_descriptions_are_read_without_a_push(upgraded):
    scene, engine = upgraded.scene, upgraded.engine
    engine.repo.git("tag", "v1.0")
    thread(engine, "Add themes").body = "Themes let readers choose their colours."
    scene.wait(900)
    scene.wait(300)
    history = RepositoryHistory.open(scene.byline.db, engine.hub.id, Repository("lumen/engine"))
    assert is_filled(history, imports=True)
    assert {change.release for change in history.changes()} == {"v1.0"}
    assert history.changes_of_pull(3)[0].pull.description.startswith("Themes let")
