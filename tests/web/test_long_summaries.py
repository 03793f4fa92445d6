"""Summaries that a worker builds, and when a visitor may be given an older copy."""

import re

import pytest
from sqlalchemy import func, select

from bot.reports import build, summary_copies, summary_views
from bot.store.tables.history import caches
from bot.web import summary_pages
from tests.support.repos import ANN

ENGINE = "/r/lumen/engine"
DOCUMENTS = [f"{ENGINE}?format={name}" for name in ("md", "json", "html")]
PAGES = [ENGINE, f"{ENGINE}?since=2025-01-02", f"{ENGINE}/commits"]
BEHIND = "The latest work is not counted here yet"


@pytest.fixture(autouse=True)
def three_commits_are_long(monkeypatch):
    monkeypatch.setattr(summary_copies, "MOST_COMMITS_IN_A_REQUEST", 2)


@pytest.fixture
def anyone(visitor):
    return visitor()


@pytest.fixture
def built(byline, anyone):
    def texts(*paths):
        for path in paths:
            anyone.client.get(path)
        byline.drain()
        return [anyone.get(path).text for path in paths]

    return texts


def pages_owed(byline):
    return [job for job in byline.owed() if job.kind == "page"]


def test_a_worker_builds_what_the_web_process_would(byline, install, anyone, monkeypatch):
    install()
    paths = [*PAGES, *DOCUMENTS]
    with monkeypatch.context() as patch:
        patch.setattr(summary_copies, "MOST_COMMITS_IN_A_REQUEST", 5)
        expected = [anyone.get(path).text for path in [*paths, f"{ENGINE}/card.svg"]]
    monkeypatch.delattr(summary_pages, "build_view")
    for path in paths * 2:
        assert anyone.get(path, 202).headers["Retry-After"]
    assert "Reading the history" in anyone.get(f"{ENGINE}/card.svg").text
    assert len(pages_owed(byline)) == len(paths)
    byline.drain()
    assert [anyone.get(path).text for path in [*paths, f"{ENGINE}/card.svg"]] == expected
    assert not pages_owed(byline)


def test_a_short_span_of_a_long_history_needs_no_worker(byline, install, anyone):
    install()
    assert "2 commits" in anyone.page(f"{ENGINE}?month=2025-02").text
    assert not pages_owed(byline)


@pytest.mark.parametrize("by_merge", [False, True])
def test_after_a_push_the_page_is_there_at_once_and_catches_up(
    by_merge, byline, engine, install, anyone, built
):
    def land(subject, author):
        if by_merge:
            engine.git("checkout", "-qB", "topic")
        engine.commit(subject, author=author)
        if by_merge:
            engine.git("checkout", "-q", "main")
            engine.git("merge", "--no-ff", "-m", "Merge the topic", "topic")

    land("feat: add a pump", ANN)
    hub = install()
    built(ENGINE)
    land("feat: add a valve", "Zoë Ørsted <z@x.example>")
    hub.push()
    assert "page" not in [ending.lease.job.kind for ending in byline.drain()]

    page = anyone.page(ENGINE).text
    assert "6 commits" in page and BEHIND in page
    assert byline.step() is None
    byline.advance(summary_copies.REBUILD_SECONDS)
    byline.drain()
    page = anyone.page(ENGINE).text
    assert "7 commits" in page and BEHIND not in page


def test_a_document_is_never_more_than_a_minute_behind(byline, engine, install, anyone, built):
    hub, json = install(), f"{ENGINE}?format=json"
    built(json)
    engine.commit("feat: add a valve")
    hub.push()
    byline.drain()
    assert anyone.get(json).json["totals"]["commits"] == 5
    byline.advance(summary_copies.REBUILD_SECONDS)
    assert "pending" in anyone.get(json, 202).json
    byline.drain()
    assert anyone.get(json).json["totals"]["commits"] == 6


def hide_by_command(engine, hub, people):
    hub.open_issue(people.jo, "Hello").comment(people.jo, "/profile hide")
    return "Jo Doe|(?i:jo-d)"


def hide_by_setting(engine, hub, people):
    engine.commit("chore: settings", {".github/byline.yml": "hidden: [Ann Talbot]\n"})
    hub.push()
    return "Ann Talbot"


def rename_by_mailmap(engine, hub, people):
    engine.commit("chore: names", {".mailmap": "Ash Talbot <ann@harbor.example>\n"})
    hub.push()
    return "Ann Talbot"


def force_push(engine, hub, people):
    engine.git("reset", "-q", "--hard", "HEAD^")
    engine.commit("feat: add a valve")
    hub.push()
    return "(?i)hunter2"


@pytest.mark.parametrize(
    "take_back", [hide_by_command, hide_by_setting, rename_by_mailmap, force_push]
)
def test_no_copy_shows_what_was_taken_back(
    take_back, byline, engine, install, people, anyone, built
):
    engine.commit("feat: add the password hunter2")
    hub, paths = install(), [*PAGES, *DOCUMENTS]
    before = built(*paths)
    gone = take_back(engine, hub, people)
    byline.drain()
    assert all(re.search(gone, text) for text in before)
    for path in paths:
        anyone.get(path, 202)
    assert not any(re.search(gone, text) for text in built(*paths))


def test_no_copy_names_a_hidden_person_whose_first_commit_came_later(
    byline, engine, install, anyone, built
):
    settings = {".github/byline.yml": "hidden: [Zoe Orsted]\n"}
    engine.commit("feat: add the valve of Zoe Orsted", settings)
    hub = install()
    assert "Zoe Orsted" in built(ENGINE)[0]
    engine.commit("fix: typo", author="Zoe Orsted <z@x.example>")
    hub.push()
    byline.drain()
    anyone.get(ENGINE, 202)
    assert "Zoe Orsted" not in built(ENGINE)[0]


def test_no_copy_shows_a_commit_that_arrived_during_its_build_and_then_went(
    byline, engine, install, anyone, monkeypatch
):
    hub = install()

    def load_after_a_push(*args):
        monkeypatch.setattr(summary_views, "load_summary", build.load_summary)
        engine.commit("feat: add the password hunter2")
        hub.push()
        byline.drain()
        return build.load_summary(*args)

    monkeypatch.setattr(summary_views, "load_summary", load_after_a_push)
    anyone.get(ENGINE, 202)
    byline.drain()
    assert "hunter2" in anyone.get(ENGINE).text
    force_push(engine, hub, None)
    byline.drain()
    anyone.get(ENGINE, 202)
    byline.drain()
    assert "hunter2" not in anyone.get(ENGINE).text


def test_a_copy_is_closed_with_its_repository(byline, install, anyone, built):
    hub = install()
    built(*PAGES, *DOCUMENTS)
    hub.set_private()
    byline.drain()
    for path in [*PAGES, *DOCUMENTS, f"{ENGINE}/card.svg"]:
        anyone.get(path, 404)


def test_nothing_is_kept_of_a_history_that_is_half_read(byline, github, engine, people, anyone):
    github.install(github.repository("lumen/engine", engine.path))
    while byline.step():
        response = anyone.client.get(f"{ENGINE}?format=json")
        if response.status_code == 200:
            assert response.json["totals"]["lines_added"] == 34
            return
    pytest.fail("The summary never came.")


def test_visitors_cannot_fill_the_queue_with_ranges(byline, install, anyone):
    install()
    for year in range(1980, 2020):
        anyone.get(f"{ENGINE}?since={year}", 202)
    assert len(pages_owed(byline)) <= 8
    byline.drain()
    assert anyone.page(f"{ENGINE}?since=2019").text.count("2019") > 0
    anyone.get(f"{ENGINE}?since=1979", 202)


def test_visitors_cannot_fill_the_database_with_months(byline, install, anyone):
    def rows_after(years):
        for year in years:
            anyone.get(f"{ENGINE}?month={year}-05")
            anyone.get(f"{ENGINE}/people/mira?month={year}-05")
        with byline.db.read() as connection:
            return connection.scalar(select(func.count()).select_from(caches))

    install()
    assert rows_after([2030]) == rows_after(range(2031, 2040))
