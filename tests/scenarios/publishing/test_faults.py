"""Parts of GitHub that fail, or give a wrong answer once."""

from tests.support.scenes import commits_in, only


def test_a_profile_needs_neither_graphql_nor_reactions(scene):
    engine = scene.engine()
    scene.github.faults.next("502", path="/graphql$", times=1000)
    scene.github.faults.next("501", path="/reactions$", times=1000)
    scene.github.install(engine.hub)
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    scene.run(allow_failures=True, within=0)
    assert commits_in(only(pull.bot_comments)) == 2


def test_a_repository_that_a_changing_list_skips_is_kept(scene):
    first, engine = scene.side_project("lumen/first"), scene.engine()
    scene.install(first, engine, scene.side_project("lumen/last"))
    added_at = engine.stored.added_at

    def delete_between_pages(request):
        if request.path.endswith("/installation/repositories") and "page" in request.query:
            scene.github.before_request.clear()
            first.hub.delete()

    scene.github.largest_page = 1
    scene.github.before_request.append(delete_between_pages)
    scene.wait(900)
    assert (scene.github.before_request, engine.stored.added_at) == ([], added_at)


def test_one_404_removes_no_installation(scene, engine):
    scene.github.faults.next("404", path="/app/installations/[0-9]+$")
    scene.github.faults.next("404", path="/app/hook/deliveries")
    scene.wait(900)
    assert engine.stored.complete


def test_one_404_opens_no_second_issue(scene):
    engine = scene.engine()
    scene.github.faults.next("404", path="/issues/[0-9]+/comments$")
    scene.install(engine)
    assert len(engine.hub.bot_issues) == len(engine.summaries) == 1


def test_work_that_lacked_a_permission_goes_on_once_it_is_granted(scene):
    engine = scene.engine()
    scene.github.app.permissions["issues"] = "read"
    installation = scene.github.install(engine.hub)
    scene.run(allow_failures=True)
    assert engine.summaries == []
    installation.permissions["issues"] = "write"
    installation.announce("new_permissions_accepted")
    scene.run()
    assert len(engine.summaries) == 1
