import csv
import json
from datetime import date

import pytest
from msgspec.structs import replace

from bot.analysis.changes import Change, ExcludedLines
from bot.analysis.facts import Commit, Identity, Kind, PullRequest
from bot.render.commit_rows import commit_rows, commits_jsonl
from bot.render.csv_output import commits_csv, summary_csv
from tests.support import samples


def change(subject="Add a parser", sha="a" * 40, body="", authored_at=1_738_350_000):
    author = Identity("mira", "mira@lumen.example")
    commit = Commit(sha, None, author, authored_at, authored_at, subject, body)
    return Change(
        *(commit, samples.ENGINE, samples.MIRA, date(2025, 2, 1), Kind.FEATURE),
        lines_added=5,
        lines_deleted=2,
        excluded=(ExcludedLines("lock file", 1000),),
        pull=PullRequest(12),
    )


def test_a_commit_is_one_line_of_json():
    assisted = change("Add\u2028it", body="Co-authored-by: Claude <noreply@anthropic.com>")
    [line] = "".join(commits_jsonl(commit_rows([assisted]))).splitlines()
    assert json.loads(line) == {
        "sha": "a" * 40,
        "author": "Mira Okafor",
        "authored_at": "2025-01-31T19:00:00+00:00",
        "subject": "Add it",
        "kind": "feature",
        "lines_added": 5,
        "lines_deleted": 2,
        "lines_excluded": 1000,
        "ai": ["Claude"],
        "month": "2025-02",
        "pull_request": 12,
        "coauthors": [],
        "automation": False,
        "lines_known": True,
        "ai_review_suggestions": [],
    }


def test_a_time_that_no_calendar_holds_is_still_a_row():
    [row] = commit_rows([change(authored_at=2**62)])
    assert row["authored_at"].startswith("9999-12-")


@pytest.mark.parametrize(
    ("subject", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("- fix", "'- fix"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("\t\r =1", "'=1"),
        ("\x00＝1", "'＝1"),
        ("Tidy;=1+1", "Tidy;'=1+1"),
        ('Say "a, b" = c', 'Say "a, b" = c'),
    ],
    ids=ascii,
)
def test_a_spreadsheet_gets_text_and_never_a_formula(subject, cell):
    [row] = csv.DictReader(commits_csv(commit_rows([change(subject)])))
    assert (row["subject"], row["lines_added"]) == (cell, "5")
    people = csv.DictReader(summary_csv(samples.summary(subject)).splitlines())
    assert {row["name"] for row in people} == {cell}


def test_a_summarys_columns_sum_to_its_totals_with_hidden_people_unnamed():
    summary = samples.summary()
    summary = replace(summary, contributors=summary.contributors[1:])
    rows = list(csv.DictReader(summary_csv(summary).splitlines()))
    assert [(row["name"], row["type"], row["commits"]) for row in rows] == [
        ("Person Number001", "person", "2"),
        ("Person Number002", "person", "2"),
        ("dependabot[bot]", "automation", "2"),
        ("", "hidden", "2"),
    ]
    assert sum(int(row["lines_added"]) for row in rows) == summary.totals.lines_added
