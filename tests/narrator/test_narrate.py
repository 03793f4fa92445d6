import json

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from bot.analysis.period import Period
from bot.indexing.clones import open_clone
from bot.indexing.stages import fill
from bot.narrator import narrate
from bot.narrator.endpoint import Endpoint
from bot.narrator.narrate import Narrator, narrate_profile, narrate_summary
from bot.profile.spans import plain
from bot.reports.build import load_profile, load_summary
from bot.reports.scope import Scope
from bot.store import histories
from bot.store.tables.history import caches
from tests.support.repos import Repo

WORK = ("parser", "scheduler", "exporter", "tokenizer", "profiler")


class Project:
    """Five months of work by one person, and a narrator for it."""

    def __init__(self, folder, model):
        self.repo, self.data = Repo(folder / "engine"), folder / "data"
        self.endpoint = Endpoint(model.url, "tiny-1")
        for month, name in enumerate(WORK, 1):
            self.add(name, f"2025-{month:02}-10")
        self.read()

    def add(self, name, date):
        message = f"feat: add a {name}\n\nAsk ann@harbor.example."
        self.repo.commit(message, {f"{name}/main.py": "secret_code = 1\n"}, date=date)

    def read(self):
        self.history, git = open_clone(str(self.repo.path), self.data)
        fill(self.history, git)
        self.profile = load_profile(
            Scope.of_person([(self.history, self.history.people.find("Mira Okafor"))])
        )
        self.summary = load_summary(Scope((self.history,), Period.of_month("2025-05")))

    def narrated(self, **options):
        return narrate_profile(self.profile, [self.history], Narrator(self.endpoint, **options))


@pytest.fixture
def project(tmp_path, model):
    return Project(tmp_path, model)


def test_only_the_prose_changes_and_it_is_marked_and_cited(project, model):
    told, built_in = project.narrated(), project.profile
    assert told.narrated_by == "tiny-1"
    assert plain(told.overview).startswith("The work included")
    assert plain(told.months[0].summary).lower() == "the work included: add a profiler."
    assert [span.ref.sha for span in told.months[0].summary if span.ref] == [project.repo.head]
    assert (told.months[3:], len(model.requests)) == (built_in.months[3:], 4)
    assert (
        replace(told, overview=built_in.overview, months=built_in.months, narrated_by=None)
        == built_in
    )
    assert [month.items for month in told.months] == [month.items for month in built_in.months]

    summary = narrate_summary(project.summary, [project.history], Narrator(project.endpoint))
    assert (summary.narrated_by, len(model.requests)) == ("tiny-1", 5)
    assert plain(summary.overview).startswith("The work included")
    sent = json.dumps([request.sent for request in model.requests])
    assert not any(secret in sent for secret in ("secret_code", "@", project.repo.head[:7]))


def test_a_model_that_changes_nothing_passes_the_guard(project, model):
    model.write = lambda facts: facts["draft"]
    told = project.narrated()
    summary = narrate_summary(project.summary, [project.history], Narrator(project.endpoint))
    for narrated, built_in in ((told, project.profile), (summary, project.summary)):
        assert narrated.overview != built_in.overview  # equal words, in the narrator's spans
        assert plain(narrated.overview).split() == plain(built_in.overview).split()
        assert [span.ref for span in narrated.overview if span.ref] == [
            span.ref for span in built_in.overview if span.ref
        ]


def test_only_changed_facts_cause_a_call(project, model):
    assert project.narrated(ask=False) == project.profile
    assert model.requests == []
    first = project.narrated()
    model.write = lambda facts: f"Then: {facts['work'][0]['what']} [1]."
    project.read()
    assert project.narrated() == project.narrated(ask=False) == first
    assert len(model.requests) == 4

    project.add("debugger", "2025-05-20")
    project.read()
    assert project.narrated(ask=False).overview == project.profile.overview
    second = project.narrated()
    assert len(model.requests) == 6
    assert plain(second.months[0].summary).startswith("Then")
    assert second.months[1:] == first.months[1:]


def test_an_unfaithful_reply_is_dropped_and_not_asked_for_again(project, model, caplog):
    model.write = lambda facts: f"At Quillon, {facts['work'][0]['what']} [1]."
    assert project.narrated() == project.narrated() == project.profile
    assert len(model.requests) == 4
    assert caplog.text.count("“Quillon” is not in the facts") == 4


def test_a_failure_costs_one_call_then_a_pause(project, model, caplog, monkeypatch):
    model.fault = 401
    assert project.narrated() == project.narrated() == project.profile
    assert len(model.requests) == 1
    assert caplog.text.count("Check BYLINE_LLM_KEY") == 2

    monkeypatch.setattr(narrate, "PAUSE_AFTER_FAILURE", 0)
    project.endpoint = replace(project.endpoint, key="another")
    assert project.narrated() == project.profile
    assert len(model.requests) == 2
    model.fault = None
    assert project.narrated().narrated_by == "tiny-1"


def test_a_private_repositorys_facts_leave_only_if_its_settings_allow(project, model):
    private = [project.history.history_id]
    assert project.narrated(private=private) == project.profile
    summary = narrate_summary(
        project.summary, [project.history], Narrator(project.endpoint, [project.history.history_id])
    )
    assert (summary, model.requests) == (project.summary, [])

    project.repo.commit("Allow the narrator", {".github/byline.yml": "narrate_private: true\n"})
    project.read()
    assert project.narrated(private=private).narrated_by == "tiny-1"


def test_replies_go_with_their_repository(project):
    def kept():
        with project.history.db.read() as connection:
            return any(
                b"work included" in body for body in connection.scalars(select(caches.c.body))
            )

    project.narrated()
    assert kept()
    with project.history.db.write() as connection:
        histories.forget(connection, project.history.history_id)
    assert not kept()
