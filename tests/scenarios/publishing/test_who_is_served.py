"""Anyone can install a public App, and only some can sign in to a private one."""

import pytest

from tests.support.scenes import only
from tests.support.standin.messages import ApiError

SITE = "https://byline.lumen.example"


def test_by_default_only_the_apps_owner_is_served(scene):
    scene.byline.configure(allowed_owners=frozenset())
    scene.github.app.owner = scene.github.owner("lumen")
    ours, theirs = scene.engine(), scene.side_project("harbor/theme")
    scene.install(ours), scene.install(theirs)
    asked = theirs.ask(scene.mira)
    scene.wait(901)
    assert (theirs.stored, asked.bot_comments) == (None, [])
    assert len(ours.ask(scene.mira).bot_comments) == 1

    scene.byline.configure(allowed_owners=frozenset({"*"}))
    scene.wait(901)
    assert (len(theirs.ask(scene.mira).bot_comments), asked.bot_comments) == (1, [])


def test_an_installation_that_is_served_already_stays_so(scene, engine):
    scene.byline.configure(allowed_owners=frozenset())
    assert scene.github.app.owner is not engine.hub.owner
    engine.hub.installation.suspend()
    scene.run()
    engine.hub.installation.unsuspend()
    scene.wait(901)
    assert len(engine.ask(scene.mira).bot_comments) == 1


def test_an_owners_new_name_is_found_without_an_event(scene, engine):
    sent = len(scene.github.deliveries)
    engine.hub.owner.rename("beacon")
    assert len(scene.github.deliveries) == sent
    scene.wait(901)
    assert engine.stored.full_name == "beacon/engine"


@pytest.mark.parametrize(
    ("change", "said"),
    [({"public": False}, "App is private"), ({"permissions": {}}, "lacks the Gists permission")],
)
def test_the_reply_says_why_signing_in_would_give_no_gist(scene, engine, change, said):
    scene.byline.configure(public_url=SITE)
    vars(scene.github.app).update(change)
    reply = only(engine.ask(scene.mira, "/profile gist").bot_comments)
    assert (said in reply.body, "/sign-in" in reply.body) == (True, False)


def test_only_members_can_sign_in_to_a_private_app(scene):
    scene.github.app.public = False
    scene.github.app.owner.members.append(scene.ann)
    scene.sign_in(scene.ann)
    with pytest.raises(ApiError) as refused:
        scene.sign_in(scene.mira)
    assert refused.value.response.status == 404


def test_a_merge_is_tied_to_its_commit_where_github_no_longer_names_it(scene, engine):
    scene.github.api_versions["2022-11-28"] = "retired"
    scene.github.hold()
    pull = engine.hub.open_pull(scene.mira, "Rework the lexer", labels=["bug"])
    engine.commit("Rework the lexer")
    pull.merge()
    for event in scene.github.release():
        event.payload.get("pull_request", {}).pop("merge_commit_sha", None)
        scene.github.send(event)
    scene.run()
    assert "**1** bug fix" in only(pull.bot_comments).body  # by its label
