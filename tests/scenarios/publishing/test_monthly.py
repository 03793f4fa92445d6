import re

import pytest

from tests.support.repos import JO
from tests.support.scenes import commits_in, only
from workers.publishing.monthly import ISSUES_ARE_OFF


def months(comments):
    return [re.search(r"[A-Z][a-z]+ 20\d\d", comment.body)[0] for comment in comments]


def test_a_month_ends_in_the_repositorys_zone_and_is_posted_once(scene, engine):
    engine.configure("timezone: America/Los_Angeles\n")
    scene.go_to("2025-05-01T06:50:00+00:00")
    assert months(engine.summaries) == ["March 2025"]
    for moment in ("2025-05-01T07:01:00+00:00", "2025-05-01T09:00:00+00:00"):
        scene.go_to(moment)
        assert months(engine.summaries) == ["March 2025", "April 2025"]
    assert only(engine.hub.bot_issues).title == "Monthly summaries"


def test_downtime_is_caught_up_in_order_without_the_empty_month(scene, engine):
    for day in ("2025-04-20", "2025-06-20", "2025-07-20"):
        scene.byline.set_time(day)
        engine.commit(f"Add the theme of {day}")
    scene.go_to("2025-08-03")
    assert months(engine.summaries) == ["March 2025", "April 2025", "June 2025", "July 2025"]


def test_late_work_edits_its_month_and_is_named_in_the_next(scene, engine):
    march = only(engine.summaries)
    engine.push("Add a spell checker", author=JO, date="2025-03-28")
    assert (only(engine.summaries), commits_in(march)) == (march, 3)
    scene.go_to("2025-05-01T00:01:00+00:00")
    assert "spell checker" in only(engine.summaries[1:]).body


def test_a_large_installation_starts_when_this_month_ends(scene):
    engine = scene.engine()
    others = [
        scene.github.repository(f"lumen/copy{n}", scene.project("lumen/none").repo)
        for n in range(10)
    ]
    scene.github.install(engine.hub, *others)
    engine.push("Add themes")
    assert engine.hub.bot_issues == []
    scene.go_to("2025-05-01T00:01:00+00:00")
    assert months(engine.summaries) == ["April 2025"]


@pytest.mark.parametrize(
    ("fork", "setting", "posted"),
    [(True, "", 0), (True, "summary: true", 1), (False, "summary: false", 0)],
)
def test_forks_and_settings_turn_them_off(scene, fork, setting, posted):
    engine = scene.engine(fork=fork)
    engine.commit("Tune the bot", {".github/byline.yml": setting})
    scene.install(engine)
    assert len(engine.hub.bot_issues) == len(engine.summaries) == posted


@pytest.mark.parametrize(
    ("change", "is_kept"), [("close", True), ("lock", False), ("delete", False)]
)
def test_a_standing_issue_that_was_changed(scene, engine, change, is_kept):
    first = only(engine.hub.bot_issues)
    getattr(first, change)()
    engine.push("Add a spell checker", date="2025-03-28")
    engine.push("Add themes")
    scene.go_to("2025-05-02")
    engine.push("Add more themes")
    scene.go_to("2025-06-02")
    latest = engine.hub.bot_issues[-1]
    assert (latest is first) is is_kept
    assert months(latest.bot_comments) == ["March 2025"] * is_kept + ["April 2025", "May 2025"]
    assert engine.stored.problem is None


def test_settings_name_an_issue(scene):
    engine = scene.engine()
    news = engine.hub.open_issue(scene.ann, "News")
    engine.commit("Tune the bot", {".github/byline.yml": f"summary_issue: {news.number}"})
    scene.install(engine)
    assert (months(news.bot_comments), engine.hub.bot_issues) == (["March 2025"], [])

    news.lock()
    scene.go_to("2025-05-02")
    assert months(engine.summaries) == ["April 2025"]
    assert "summary_issue" in engine.stored.problem


def test_without_issues_a_public_repository_gets_a_gist_and_a_private_one_a_status(scene):
    scene.give_gist_token()
    public, private = scene.engine(), scene.engine("lumen/vault", private=True)
    public.hub.set_issues(False)
    private.hub.set_issues(False)
    scene.install(public, private)
    assert "lumen/engine in March 2025" in only(scene.gists).description
    assert (public.stored.problem, private.stored.problem) == (None, ISSUES_ARE_OFF)

    private.hub.set_issues(True)
    scene.wait(900)
    assert (months(private.summaries), private.stored.problem) == (["March 2025"], None)


def test_issues_turned_off_without_an_event_give_a_status(scene, engine):
    engine.push("Add themes")
    scene.go_to("2025-04-30T23:58:00+00:00")
    only(engine.hub.bot_issues).delete()
    engine.hub.set_issues(False)
    scene.wait(180)
    assert engine.stored.problem == ISSUES_ARE_OFF


def test_only_subscribers_are_mentioned_and_only_once(scene, engine):
    def mentions(comment):
        return re.findall(r"(?<![\w`])@(\w+)", comment.body)

    issue = only(engine.hub.bot_issues)
    for user in (scene.jo, scene.ann, scene.newcomer):
        scene.say(issue, user, "/profile subscribe")
    scene.say(issue, scene.newcomer, "/profile unsubscribe")
    engine.push("Add themes for @newcomer")
    engine.push("Add a spell checker", author=JO, date="2025-03-28")
    scene.go_to("2025-05-02")
    march, april = engine.summaries
    assert (mentions(march), sorted(mentions(april))) == ([], ["ann", "jo"])

    scene.say(issue, scene.mira, "/profile subscribe")
    engine.push("Add a thesaurus", date="2025-04-28")
    assert (len(april.edits), sorted(mentions(april))) == (1, ["ann", "jo"])

    scene.say(issue, scene.jo, "/profile hide")
    assert [mentions(comment) for comment in engine.summaries] == [[], []]


def test_a_subscription_outlasts_a_second_one_and_a_new_login(scene):
    engine, site = scene.engine(), scene.side_project("lumen/site")
    scene.install(engine, site)
    for project in (engine, site):
        project.ask(scene.newcomer, "/profile subscribe")
    scene.newcomer.rename("sam-r")
    scene.github.user("newcomer")
    engine.push("Add themes")
    scene.go_to("2025-05-02")
    assert re.findall(r"@[\w-]+", engine.summaries[-1].body) == ["@sam-r"]
