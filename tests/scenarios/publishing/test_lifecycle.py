import pytest
from sqlalchemy import select
from structlog.testing import capture_logs

from bot.store.tables.base import metadata
from tests.support.scenes import commits_in, ever_said, only


def all_stored(scene):
    with scene.byline.db.read() as connection:
        tables = metadata.sorted_tables
        return {table.name: connection.execute(select(table)).all() for table in tables}


def mirrors(scene):
    return list(scene.byline.settings.data_dir.glob("mirrors/*.git"))


def test_an_added_repository_is_read_and_a_removed_one_forgotten(scene, engine):
    site = scene.side_project("lumen/site")
    comment = only(engine.ask(scene.mira).bot_comments)
    engine.hub.installation.add(site.hub)
    scene.run()
    assert (commits_in(comment), len(mirrors(scene))) == (3, 2)

    engine.hub.installation.remove(site.hub)
    scene.run()
    assert "lumen/site" not in ever_said(only(comment.thread.bot_comments))
    assert (site.stored, len(mirrors(scene))) == (None, 1)
    assert str(site.hub.id) not in repr(all_stored(scene))


@pytest.mark.parametrize("is_told", [True, False])
def test_uninstalling_deletes_all_but_preferences_and_comment_ids(scene, engine, is_told):
    scene.give_gist_token()
    engine.merge(scene.mira, "Add themes").review(scene.jo)
    engine.ask(scene.mira, "/profile gist\n/profile quality")
    if not is_told:
        scene.github.hold()
    engine.hub.installation.delete()
    scene.wait(0 if is_told else 900)
    assert (mirrors(scene), scene.gists) == ([], [])
    stored = all_stored(scene)
    assert len(stored.pop("preferences")) == 1
    assert {name for name in stored if str(engine.hub.id) in repr(stored[name])} == {
        "outputs",
        "disclosures",
    }
    for trace in ("mira", "lumen", "themes"):
        assert trace not in repr(stored).lower()


def test_a_reinstall_finds_its_issue_and_summary_again(scene, engine):
    march = only(engine.summaries)
    engine.hub.installation.delete()
    scene.wait(60)
    scene.install(engine)
    assert (len(engine.hub.bot_issues), only(engine.summaries), march.edits) == (1, march, [])


def test_a_deleted_repository_is_noticed_by_the_timer(scene, engine):
    engine.hub.delete()
    scene.wait(900)
    assert (engine.stored, mirrors(scene)) == (None, [])


def test_renames_are_followed_with_or_without_an_event(scene, engine):
    comment = only(engine.ask(scene.mira).bot_comments)
    engine.hub.rename("motor")
    scene.run()
    assert "lumen/motor" in comment.body
    with scene.github.quietly():
        engine.hub.owner.rename("beacon")
    engine.commit("Add themes")
    engine.hub.push()
    scene.run()
    assert ("beacon/motor" in comment.body, commits_in(comment)) == (True, 3)


def test_a_transfer_parts_a_repository_from_its_old_installation(scene):
    engine, site = scene.engine(), scene.side_project("lumen/site")
    scene.install(engine, site)
    scene.install(scene.side_project("harbor/dock", "Add the crane"))
    stays, leaves = site.ask(scene.mira), engine.ask(scene.mira)
    engine.hub.transfer("harbor")
    scene.run()
    assert "engine" not in ever_said(only(stays.bot_comments))
    scene.say(leaves, scene.mira, "/profile")
    body = only(leaves.bot_comments).body
    assert ("harbor/dock" in body, "lumen/site" in body) == (True, False)
    assert len(engine.summaries) == 1


def test_an_archived_repository_is_left_alone_until_it_is_back(scene, engine):
    engine.push("Add themes")
    issue = scene.side_project("lumen/site").hub
    engine.hub.installation.add(issue)
    engine.hub.archive()
    scene.run()
    scene.say(issue.open_issue(scene.jo, "Privacy"), scene.jo, "/profile hide")
    scene.go_to("2025-05-02")
    assert not [call for call in scene.github.writes if call.status >= 400]
    assert scene.byline.client.get("/r/lumen/engine").status_code == 200

    engine.hub.archive(False)
    scene.run()
    assert "Jo Doe" not in ever_said(only(engine.summaries))


def test_a_suspended_installation_rests_and_then_catches_up(scene, engine):
    installation = engine.hub.installation
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    installation.suspend()
    engine.push("Add themes")
    scene.go_to("2025-05-02")
    assert (pull.bot_comments, len(engine.summaries)) == ([], 1)
    assert scene.byline.client.get("/r/lumen/engine").status_code == 404

    installation.unsuspend()
    scene.run()
    assert "April 2025" in only(engine.summaries[1:]).body


def test_only_allowed_owners_are_served(scene):
    scene.byline.configure(allowed_owners=frozenset({"lumen"}))
    engine, dock = scene.engine(), scene.engine("harbor/dock")
    scene.install(engine)
    installation = scene.install(dock)
    dock.ask(scene.mira)
    scene.wait(900)
    assert (dock.stored, dock.hub.bot_comments, len(engine.summaries)) == (None, [], 1)
    assert not [call for call in scene.github.requests if str(installation.id) in call.path]

    scene.byline.configure(allowed_owners=frozenset({"harbor"}))
    assert engine.ask(scene.mira).bot_comments == []


def test_the_timer_finds_an_installation_and_a_push_that_sent_no_event(scene):
    engine = scene.engine()
    with scene.github.quietly():
        scene.run()
        scene.install(engine)
        scene.wait(900)
        engine.push("Add a spell checker", date="2025-03-28")
    assert commits_in(only(engine.summaries)) == 2
    scene.wait(900)
    assert commits_in(only(engine.summaries)) == 3


def test_a_dry_run_logs_and_writes_nothing(scene):
    scene.give_gist_token()
    scene.byline.configure(dry_run=True)
    engine = scene.engine()
    with capture_logs() as logs:
        scene.install(engine)
        merged = engine.merge(scene.mira, "Add themes")
        asked = engine.ask(scene.jo, "/profile\n/profile gist\n/profile hlep")
        scene.wait(900)
    assert scene.github.writes == []
    would_post = str([entry["text"] for entry in logs if entry["event"] == "dry run: would post"])
    for words in ("When a month ends", "March 2025", "### Mira", "### Jo", "profile.json"):
        assert words in would_post

    scene.byline.configure(dry_run=False)
    scene.wait(900)
    engine.push("Add more themes")
    assert len(engine.summaries) == 1
    assert merged.bot_comments == asked.bot_comments == scene.gists == []
