import pytest

from bot.git import mirror
from bot.jobs.jobs import Queue
from bot.privacy import preferences
from tests.support.repos import JO
from tests.support.scenes import commits_in, only
from workers.commands import replies
from workers.commands.inbox import COMMANDS_AN_HOUR, RETURNS_A_DAY


def test_a_thread_has_one_profile_for_each_person(scene, engine):
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    first = scene.say(pull, scene.jo, "Nice work.\r\n/PROFILE\r\n")
    scene.say(pull, scene.jo, "/profile me")
    hers, his = pull.bot_comments
    assert first.reactions == ["eyes", "rocket"]
    assert ("### Mira Okafor" in hers.body, "### Jo Doe" in his.body) == (True, True)

    scene.wait(7200)
    for command in ("/profile refresh", "/profile @Mira", "/profile @jo"):
        assert scene.say(pull, scene.jo, command).reactions == ["eyes", "rocket"]
    assert pull.bot_comments == [hers, his]
    assert hers.edits == his.edits == []


def test_quotes_edits_and_bots_are_no_commands(scene, engine):
    issue = engine.hub.open_issue(scene.mira, "A question")
    writes = len(scene.github.writes)
    issue.comment(scene.mira, "> /profile\n\n```\n/profile\n```")
    issue.comment(scene.mira, "Hello").edit("/profile")
    issue.comment(scene.github.user("echo[bot]"), "/profile")
    scene.run()
    assert len(scene.github.writes) == writes

    scene.say(issue, scene.mira, "/profile")
    assert "### Mira Okafor" in only(issue.bot_comments).body


def test_mistakes_share_one_reply(scene, engine):
    pull = engine.hub.open_pull(scene.newcomer, "Fix a typo")
    for command, reply in {
        "/profile hlep": "Did you mean `/profile help`?",
        "/profile": replies.NO_PROFILE,
        "/profile @mira": replies.PROFILE_TAKES_ACCESS,
        "/profile summary": replies.SUMMARY_TAKES_ACCESS,
        "/profile summary may": replies.BAD_MONTH,
    }.items():
        assert scene.say(pull, scene.newcomer, command).reactions == ["eyes", "confused"]
        assert reply in only(pull.bot_comments).body

    assert scene.say(pull, scene.newcomer, "/profile help").reactions == ["eyes", "rocket"]
    assert "/profile unsubscribe" in only(pull.bot_comments).body


@pytest.mark.parametrize(("level", "allowed"), [("triage", False), ("maintain", True)])
def test_asking_about_others_takes_write_access(scene, engine, level, allowed):
    engine.hub.grant(scene.newcomer, level)
    pull = engine.ask(scene.newcomer, "/profile @jo")
    assert ("### Jo Doe" in only(pull.bot_comments).body) is allowed
    assert any(call.path.endswith("/newcomer/permission") for call in scene.github.api_calls)


def test_a_maintainer_asks_for_summaries(scene, engine):
    pull = engine.ask(scene.ann, "/profile summary\n/profile summary 2025-02")
    assert sorted("March 2025" in each.body.split("\n")[2] for each in pull.bot_comments) == [0, 1]

    for command, reply in {
        "/profile summary 2024-01": "Nobody has work on the default branch in January 2024.",
        "/profile summary 9999-12": "December 9999",
        "/profile summary 0001-01": "Nobody has work",
        "/profile @nobody-at-all": replies.NO_SUCH_ACCOUNT,
    }.items():
        scene.say(pull, scene.ann, command)
        assert reply in only(pull.bot_comments[2:]).body


def test_a_bots_pull_request_shows_the_person_credited(scene, engine):
    agent = scene.github.user("helper[bot]")
    engine.configure("profile_on_merge: never\n")
    unmerged = engine.hub.open_pull(agent, "Bump the lexer")
    scene.say(unmerged, scene.jo, "/profile")
    assert replies.NOT_A_PERSON in only(unmerged.bot_comments).body

    author, trailer = f"helper[bot] <{agent.noreply}>", f"Co-authored-by: {JO}"
    merged = engine.merge(agent, "Add retries", author=author, trailer=trailer)
    scene.say(merged, scene.newcomer, "/profile")
    assert "### Jo Doe" in only(merged.bot_comments).body


def test_a_command_finds_work_whose_push_was_never_heard_of(scene, engine):
    engine.commit("Add a tutorial", author=f"Sam Reyes <{scene.newcomer.noreply}>")
    pull = engine.ask(scene.newcomer)
    assert commits_in(only(pull.bot_comments)) == 1


def test_a_flood_coalesces(scene, engine):
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    scene.run()
    writes = len(scene.github.writes)
    scene.github.hold()
    for _ in range(30):
        pull.comment(scene.jo, "/profile")
    for event in scene.github.release():
        scene.github.send(event)
    scene.run()
    assert len(pull.bot_comments) == 1
    assert len(scene.github.writes) - writes == 3


def test_each_person_has_a_limit_that_never_stops_hiding(scene, engine):
    issue = engine.hub.open_issue(scene.mira, "A question")
    for _ in range(COMMANDS_AN_HOUR):
        scene.say(issue, scene.jo, "/profile subscribe")
    writes = len(scene.github.writes)
    for _ in range(3):
        assert scene.say(issue, scene.jo, "/profile me").reactions == []
    assert "skipping" in only(issue.bot_comments).body
    assert len(scene.github.writes) - writes == 1

    assert scene.say(issue, scene.mira, "/profile").reactions == ["eyes", "rocket"]
    scene.say(issue, scene.jo, "/profile hide")
    assert "Jo Doe" not in only(engine.summaries).body
    scene.say(issue, scene.jo, "/profile unsubscribe")
    with scene.byline.db.read() as connection:
        assert preferences.of(connection, engine.hub.owner.id, scene.jo.id).subscribed_in is None

    scene.wait(3601)
    assert scene.say(issue, scene.jo, "/profile show").reactions == ["eyes", "rocket"]


def test_wishes_delivered_out_of_order_end_as_written(scene, engine):
    issue = engine.hub.open_issue(scene.jo, "A question")
    scene.github.hold()
    issue.comment(scene.jo, "/profile show")
    issue.comment(scene.jo, "/profile hide")
    for event in reversed(scene.github.release()):
        scene.github.send(event)
        scene.run()
    assert "Jo Doe" not in only(engine.summaries).body


def test_a_command_may_overtake_the_installation(scene):
    engine = scene.engine()
    with scene.github.quietly():
        scene.run()
        scene.github.install(engine.hub)
    pull = engine.ask(scene.mira)
    assert commits_in(only(pull.bot_comments)) == 2


def test_a_locked_thread_is_not_tried_again(scene, engine):
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    pull.lock()
    scene.run()
    tries = len(scene.github.writes)
    engine.push("Add themes")
    scene.wait(3600)
    assert pull.bot_comments == []
    assert len(scene.github.writes) == tries


def test_hiding_and_showing_cannot_be_used_to_repost_without_end(scene, engine):
    issue = engine.hub.open_issue(scene.jo, "A question")
    for _ in range(RETURNS_A_DAY + 1):
        scene.say(issue, scene.jo, "/profile hide")
        scene.say(issue, scene.jo, "/profile show")
    assert "times a day" in only(issue.bot_comments).body
    assert "Jo Doe" not in only(engine.summaries).body


def test_a_command_that_github_refuses_blocks_no_later_one(scene, engine):
    scene.github.faults.next("403", path="/permission$", times=100)
    pull = engine.ask(scene.jo, "/profile @mira\n/profile hide")
    assert replies.REFUSED in only(pull.bot_comments).body
    assert "Jo Doe" not in only(engine.summaries).body


def test_a_repository_that_is_too_large_is_said_to_be(scene, monkeypatch):
    monkeypatch.setattr(mirror, "MIRROR_BYTES", 10)
    engine = scene.engine()
    scene.github.install(engine.hub)
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    scene.run(allow_failures=True)
    assert "larger than the limit" in only(pull.bot_comments).body


def test_a_command_in_an_unread_repository_waits_for_no_backfill(scene):
    engine = scene.engine()
    scene.github.install(engine.hub)
    while engine.stored is None:
        scene.byline.step()
    thread = engine.hub.open_issue(scene.mira, "A question")
    thread.comment(scene.mira, "/profile")
    while scene.byline.step().lease.job.kind != "command":
        pass
    assert [job.queue.label for job in scene.byline.owed() if job.kind == "sync"] == ["urgent"]
    while scene.byline.step([Queue.COMMANDS, Queue.URGENT]):
        pass
    assert "commits" in only(thread.bot_comments).body
