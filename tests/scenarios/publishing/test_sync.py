from bot.indexing.stages import is_filled
from bot.privacy import access
from tests.support.repos import JO
from tests.support.scenes import commits_in, only
from workers.commands import replies
from workers.context import Context
from workers.tasks.sync import LONGEST_WAIT_SECONDS


def history_of(project):
    byline = project.scene.byline
    return access.open_history(byline.db, project.stored, byline.settings.github_web_url)


def test_a_push_edits_the_newest_comment_of_those_it_concerns(scene, engine):
    older, newer, other = (engine.ask(user) for user in (scene.mira, scene.mira, scene.jo))
    calls = len(scene.github.api_calls)
    engine.push("Add themes")
    assert [commits_in(only(pull.bot_comments)) for pull in (older, newer, other)] == [2, 3, 1]
    assert [call.method for call in scene.github.api_calls[calls:]] == ["PATCH"]


def test_a_push_reaches_their_comments_in_other_repositories(scene):
    engine, site = scene.engine(), scene.side_project("lumen/site")
    scene.install(engine, site)
    comment = only(engine.ask(scene.mira).bot_comments)
    assert commits_in(comment) == 3
    site.push("Add a dark theme")
    assert commits_in(comment) == 4


def test_a_force_push_takes_work_back_and_another_restores_it(scene, engine):
    comment, tip = only(engine.ask(scene.jo).bot_comments), engine.repo.head
    engine.repo.git("reset", "--hard", "HEAD~")
    engine.hub.push()
    scene.run()
    assert replies.WORK_IS_GONE in comment.body
    assert "Jo Doe" not in only(engine.summaries).body

    engine.repo.git("reset", "--hard", tip)
    engine.hub.push()
    scene.run()
    assert commits_in(comment) == 1


def test_a_new_default_branch_is_read_and_others_are_not(scene, engine):
    comment = only(engine.ask(scene.mira).bot_comments)
    engine.repo.git("checkout", "-q", "-b", "next")
    engine.commit("Add themes")
    engine.hub.push("next")
    scene.run()
    assert commits_in(comment) == 2
    engine.hub.set_default_branch("next")
    scene.run()
    assert commits_in(comment) == 3


def test_a_burst_of_pushes_makes_few_syncs(scene, engine):
    comment = only(engine.ask(scene.mira).bot_comments)
    endings = []
    for number in range(100):
        if number % 40 == 19:
            engine.commit(f"Add theme {number}")
        engine.hub.push()
        endings += scene.wait(1, within=0)
    endings += scene.run(within=LONGEST_WAIT_SECONDS)
    assert sum(ending.lease.job.kind == "sync" for ending in endings) < 20
    assert commits_in(comment) == 5


def test_a_profile_does_not_wait_for_everybodys_diffs(scene, monkeypatch):
    engine = scene.engine()
    backfill = scene.byline.handlers["backfill"]
    scene.byline.handlers["backfill"] = lambda ctx, job: ctx.enqueue(job, delay=600)
    for day in range(1, 26):
        engine.repo.commit(f"Add rule {day}", author=JO, date=f"2024-06-{day:02}")
    scene.install(engine)
    assert "**50** lines" in only(engine.ask(scene.mira).bot_comments).body
    assert not is_filled(history_of(engine))

    scene.byline.handlers["backfill"] = backfill
    monkeypatch.setattr(Context, "should_stop", lambda ctx: True)
    outcomes = [each.outcome for each in scene.wait(600) if each.lease.job.kind == "backfill"]
    assert (outcomes[0], outcomes[-1]) == ("postponed", "done")
    assert is_filled(history_of(engine), imports=True)
    assert engine.stored.complete


def test_a_worker_without_the_mirror_fetches_its_own(scene, tmp_path):
    engine = scene.engine()
    scene.byline.handlers["backfill"] = lambda ctx, job: None
    scene.install(engine)
    scene.byline.configure(data_dir=tmp_path / "another worker")
    scene.byline.handlers["sync"] = lambda ctx, job: None
    assert commits_in(only(engine.ask(scene.mira).bot_comments)) == 2


def test_figures_are_published_while_the_api_cannot_enrich_them(scene):
    engine = scene.engine()
    scene.github.faults.next("502", path="/graphql$|/commits$", times=1000)
    scene.github.install(engine.hub)
    pull = engine.hub.open_pull(scene.mira, "Add themes")
    pull.comment(scene.mira, "/profile")
    scene.run(allow_failures=True)
    assert commits_in(only(engine.summaries)) == 2
    assert pull.bot_comments == []

    scene.github.faults.clear()
    scene.wait(120)
    assert commits_in(only(pull.bot_comments)) == 2


def test_an_empty_repository_is_read_once_it_has_commits(scene):
    empty = scene.project("lumen/empty")
    scene.install(empty)
    pull = empty.ask(scene.mira)
    assert replies.NO_PROFILE in only(pull.bot_comments).body
    empty.push("Add the parser")
    scene.say(pull, scene.mira, "/profile")
    assert commits_in(pull.bot_comments[-1]) == 1


def test_broken_settings_are_reported_once_until_mended(scene, engine):
    engine.configure("timezone: UTC\nsumary: false\n")
    issue = engine.hub.bot_issues[-1]
    assert "settings" in issue.title
    assert ("line 2" in issue.body, "summary" in issue.body) == (True, True)

    engine.push("Add themes")
    scene.wait(1000)
    assert (len(engine.hub.bot_issues), issue.edits, issue.state) == (2, [], "open")

    engine.configure("summary: true\n")
    assert issue.state == "closed"
    engine.configure("timezone: Mars/Olympus\n")
    assert (len(engine.hub.bot_issues), issue.state) == (2, "open")


def test_broken_settings_show_as_status_where_issues_are_off(scene):
    engine = scene.engine()
    engine.hub.set_issues(False)
    engine.commit("Tune the bot", {".github/byline.yml": "sumary: false\n"})
    scene.install(engine)
    assert "sumary" in engine.stored.problem
    assert "sumary" in only(engine.ask(scene.mira).bot_comments).body
