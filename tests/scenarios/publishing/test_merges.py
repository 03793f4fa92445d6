import pytest

from tests.support.repos import JO
from tests.support.scenes import commits_in, only


def test_only_the_first_merge_of_a_month_gets_a_profile(scene, engine):
    first, second = (engine.merge(scene.mira, f"Add theme {name}") for name in ("one", "two"))
    assert commits_in(only(first.bot_comments)) == 4
    assert second.bot_comments == []

    scene.go_to("2025-05-02")
    third = engine.merge(scene.mira, "Add theme three")
    assert commits_in(only(third.bot_comments)) == 5
    assert commits_in(only(first.bot_comments)) == 4


@pytest.mark.parametrize(("setting", "comments"), [("always", 1), ("never", 0)])
def test_settings_choose_how_often(scene, engine, setting, comments):
    engine.configure(f"profile_on_merge: {setting}\n")
    pulls = [engine.merge(scene.mira, f"Add theme {name}") for name in ("one", "two")]
    assert [len(pull.bot_comments) for pull in pulls] == [comments, comments]


def test_asking_turns_the_compact_profile_into_the_whole_one(scene, engine):
    pull = engine.merge(scene.mira, "Add themes")
    comment = only(pull.bot_comments)
    assert "Work history" not in comment.body
    scene.say(pull, scene.mira, "/profile")
    assert only(pull.bot_comments) is comment
    assert "Work history" in comment.body


def test_a_bots_pull_request_gets_the_credited_persons_profile_or_none(scene, engine):
    bot = scene.github.user("helper[bot]")
    author = f"helper[bot] <{bot.noreply}>"
    assert engine.merge(bot, "Bump the lexer", author=author).bot_comments == []
    credited = engine.merge(bot, "Add retries", author=author, trailer=f"Co-authored-by: {JO}")
    assert "### Jo Doe" in only(credited.bot_comments).body


def test_someone_whose_address_no_account_has_still_gets_a_profile(scene, engine):
    pull = engine.merge(scene.newcomer, "Add a guide", author="Sam Reyes <sam@fern.example>")
    assert "### Sam Reyes" in only(pull.bot_comments).body
    engine.push("Add a glossary", author="Sam Reyes <sam@fern.example>")
    assert commits_in(only(pull.bot_comments)) == 2
    scene.say(pull, scene.newcomer, "/profile")
    assert "Work history" in only(pull.bot_comments).body

    mailmap = f"Sam Reyes <{scene.newcomer.noreply}> <sam@fern.example>"
    engine.push("Tell who Sam is", {".mailmap": mailmap})
    scene.say(pull, scene.newcomer, "/profile")
    assert "Sam Reyes (newcomer)" in only(pull.bot_comments).body


def test_a_merge_from_before_the_installation_gets_nothing(scene):
    engine = scene.engine()
    old = engine.merge(scene.mira, "Add themes")
    scene.wait(60)
    scene.install(engine)
    old.announce("closed")
    scene.wait(1000)
    assert old.bot_comments == []


def test_a_closed_pull_request_or_another_branch_gets_nothing(scene, engine):
    engine.repo.git("branch", "release")
    closed = engine.hub.open_pull(scene.mira, "Drop themes")
    closed.close()
    backport = engine.hub.open_pull(scene.mira, "Backport", base="release")
    backport.merge()
    scene.wait(1000)
    assert closed.bot_comments == backport.bot_comments == []


def test_a_merge_whose_events_were_lost_is_found(scene, engine):
    scene.wait(60)
    with scene.github.quietly():
        pull = engine.merge(scene.jo, "Add themes", author=JO)
    assert pull.bot_comments == []
    scene.wait(900)
    assert commits_in(only(pull.bot_comments)) == 2


def test_repeated_and_reordered_events_leave_one_comment(scene, engine):
    scene.github.hold()
    pull = engine.merge(scene.mira, "Add themes")
    pull.announce("closed")
    for event in reversed(scene.github.release()):
        scene.github.send(event)
        scene.github.send(event)
        scene.run()
    assert only(pull.bot_comments).edits == []
