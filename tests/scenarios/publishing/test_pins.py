import json

from bot.store import pins
from tests.support.repos import JO
from tests.support.scenes import only
from workers.commands import inbox, replies
from workers.commands import pins as pin_commands

DONE, REFUSED = ["eyes", "rocket"], ["eyes", "confused"]


def stored(scene, engine):
    with scene.byline.db.read() as connection:
        return pins.of(connection, engine.hub.id, scene.mira.id)


def test_a_pin_leads_the_comment_the_gist_and_the_page_until_it_is_taken_back(scene, engine):
    scene.give_gist_token()
    pull = engine.merge(scene.mira, "Tidy the lighthouse notes")
    comment = only(engine.ask(scene.mira).bot_comments)
    scene.say(pull, scene.mira, "/profile gist")

    def leads():
        scene.wait(120)
        page = scene.byline.app.test_client().get
        page("/r/lumen/engine/people/mira?format=json")
        scene.run()
        documents = (
            page("/r/lumen/engine/people/mira?format=json").json,
            json.loads(only(scene.gists).files["profile.json"]),
        )
        firsts = [each["projects"][0]["title"] for each in documents]
        firsts.append(next(line for line in comment.body.split("\n") if line.startswith("- ")))
        return {"lighthouse" in title for title in firsts}

    assert leads() == {False}
    assert scene.say(pull, scene.mira, "/profile pin").reactions == DONE
    assert scene.say(pull, scene.jo, "/profile unpin").reactions == REFUSED
    assert leads() == {True}
    assert scene.say(pull, scene.mira, "/profile unpin").reactions == DONE
    assert leads() == {False}


def test_only_ones_own_merged_and_standing_work_can_be_pinned(scene, engine):
    reverted = engine.merge(scene.mira, "Add themes")
    engine.push(f"Revert themes\n\nThis reverts commit {engine.repo.head}.", author=JO)
    for thread, reply in [
        (engine.hub.open_issue(scene.mira, "A question"), replies.PIN_IN_AN_ISSUE),
        (engine.hub.open_pull(scene.mira, "A draft"), replies.PIN_IS_NOT_MERGED),
        (engine.merge(scene.jo, "Add a lexer", author=JO), replies.PIN_IS_NOT_YOURS),
        (engine.merge(scene.mira, "Carry a patch", author=JO), replies.PIN_HAS_NO_WORK),
        (reverted, replies.PIN_IS_REVERTED),
    ]:
        assert scene.say(thread, scene.mira, "/profile pin").reactions == REFUSED
        assert reply in thread.bot_comments[-1].body
    assert stored(scene, engine) == []


def test_pins_are_limited_and_ordered_by_thread_and_unpin_always_works(scene, engine, monkeypatch):
    monkeypatch.setattr(pin_commands, "MOST_PINS", 1)
    first, second = (engine.merge(scene.mira, title) for title in ("Add tides", "Add buoys"))
    for command in ("/profile pin", "/profile unpin", "/profile pin"):
        first.comment(scene.mira, command)
    second.comment(scene.mira, "/profile unpin")
    scene.run()
    assert stored(scene, engine) == [first.number]
    assert scene.say(first, scene.mira, "/profile pin").reactions == DONE
    assert scene.say(second, scene.mira, "/profile pin").reactions == REFUSED
    assert "as many as a profile has highlights" in second.bot_comments[-1].body

    monkeypatch.setattr(inbox, "COMMANDS_AN_HOUR", 1)
    scene.say(first, scene.mira, "/profile unpin")
    assert scene.say(second, scene.mira, "/profile pin").reactions == []
    assert stored(scene, engine) == []


def test_a_pin_waits_for_a_merge_that_has_not_been_read(scene, engine):
    pull = engine.hub.open_pull(scene.mira, "Add tides")
    asked = pull.comment(scene.mira, "/profile pin")
    engine.commit(f"Add tides (#{pull.number})")
    pull.merge()
    scene.run()
    assert (asked.reactions, stored(scene, engine)) == (DONE, [pull.number])
