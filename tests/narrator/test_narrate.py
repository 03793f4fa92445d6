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
from bot.profile.spans import paragraphs, plain
from bot.reports.build import load_profile, load_summary
from bot.reports.scope import Scope
from bot.store import histories
from bot.store.tables.history import caches
from tests.support.model_server import completion
from tests.support.repos import Repo

PURPOSES = {
    "parser": "This lets users load harbour charts without converting them first.",
    "scheduler": "This lets operators run nightly backups at a quiet hour.",
    "exporter": "This allows accountants to open invoices in a spreadsheet.",
    "profiler": "This allows developers to find slow database queries in production.",
}


class Project:
    """Two months of work by one person, and a narrator for it."""

    def __init__(self, folder, model):
        self.repo, self.data = Repo(folder / "engine"), folder / "data"
        self.endpoint = Endpoint(model.url, "tiny-1")
        for month, name in enumerate(list(PURPOSES)[:2], 4):
            self.add(name, f"2025-{month:02}-10")
        self.read()

    def add(self, name, date):
        message = f"feat: add a {name}\n\n{PURPOSES[name]}\n\nAsk ann@harbor.example."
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


def test_the_lead_gains_a_cited_sentence_for_each_project_and_nothing_else_changes(project, model):
    model.write = lambda facts: (
        f"Added {facts['changes'][0]['title'][4:]}, which {facts['description'][5:]}"
    )
    told, built_in = project.narrated(), project.profile
    assert told.narrated_by == "tiny-1"
    assert replace(told, overview=built_in.overview, narrated_by=None) == built_in
    lead, added = paragraphs(told.overview)
    assert [lead] == paragraphs(built_in.overview)
    assert [span.ref for span in added if span.ref] == [p.commits[0] for p in built_in.projects]

    summary = narrate_summary(project.summary, [project.history], Narrator(project.endpoint))
    assert (summary.narrated_by, len(model.requests)) == ("tiny-1", 2)
    assert plain(summary.overview).endswith(
        "\n\nAdded a scheduler, which lets operators run nightly backups at a quiet hour."
    )
    sent = json.dumps([request.sent for request in model.requests])
    assert not any(text in sent for text in ("secret_code", "@", "Mira", project.repo.head[:7]))


def test_only_changed_facts_cause_a_call(project, model):
    assert project.narrated(ask=False) == project.profile
    assert model.requests == []
    first = project.narrated()
    project.read()
    assert project.narrated() == project.narrated(ask=False) == first != project.profile
    assert len(model.requests) == 1

    project.add("profiler", "2025-05-20")
    project.read()
    assert plain(project.narrated(ask=False).overview).count("Worked on") == 2
    assert plain(project.narrated().overview).count("Worked on") == 3
    [asked] = json.loads(model.requests[1].sent["messages"][1]["content"]).values()
    assert asked["description"] == PURPOSES["profiler"]


def test_a_refused_sentence_costs_no_other_and_is_not_asked_for_again(project, model, caplog):
    model.write = lambda facts: "Added a parser."
    told = project.narrated()
    assert plain(told.overview) == plain(project.profile.overview) + "\n\nAdded a parser."
    assert (project.narrated(), len(model.requests)) == (told, 1)
    assert caplog.text.count("No title says “added parser”") == 1


def test_a_reply_that_was_cut_off_is_not_kept(project, model, monkeypatch):
    monkeypatch.setattr(narrate, "PAUSE_AFTER_FAILURE", 0)
    model.fault = completion('{"1": "Added a parser.", "2": "Added a parser."}', "length")
    assert project.narrated() == project.profile
    model.fault = None
    assert project.narrated().narrated_by == "tiny-1"


def test_a_failure_costs_one_call_then_a_pause(project, model, caplog, monkeypatch):
    model.fault = 401
    assert project.narrated() == project.narrated() == project.profile
    assert len(model.requests) == 1
    assert caplog.text.count("Check BYLINE_LLM_KEY") == 2

    monkeypatch.setattr(narrate, "PAUSE_AFTER_FAILURE", 0)
    project.endpoint = replace(project.endpoint, max_tokens=9000)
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
            return any(b"Worked on" in body for body in connection.scalars(select(caches.c.body)))

    project.narrated()
    assert kept()
    with project.history.db.write() as connection:
        histories.forget(connection, project.history.history_id)
    assert not kept()
