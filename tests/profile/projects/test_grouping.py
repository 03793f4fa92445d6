import pytest

from bot.analysis.facts import Kind
from tests.support.made_up import MIRA, TOMAS, change, profile_of, summary_of

FIX = Kind.FIX


def groups(*changes):
    return [(project.title, project.items) for project in profile_of(*changes).projects]


def test_a_run_of_fixes_over_months_is_named_by_its_phrase():
    titles = ["Fix tide tables for leap years", "Round tide tables down", "Sort the tide tables"]
    changes = [
        change(title, FIX, ["sea/levels.py"], on=f"2025-0{month}-10")
        for month, title in enumerate(titles, 3)
    ]
    profile = profile_of(*changes)
    [project] = profile.projects
    assert (project.title, project.items, project.fixes) == ("Tide tables", 3, 3)
    assert (project.first_month, project.last_month) == ("2025-03", "2025-05")
    assert profile.totals.bugs == 3
    assert [[one.title for one in m.highlights] for m in profile.months[::-1]] == [
        [title] for title in titles
    ]


def test_a_feature_gathers_the_work_on_its_files_across_people_and_kinds():
    summary = summary_of(
        change("Add a radar overlay", files=["+map/sweep.py"], lines=300, on="2025-01-05"),
        change("Dim distant echoes", FIX, ["map/sweep.py"], by=TOMAS, on="2025-02-20"),
        change("Fix lint", Kind.CHORE, ["map/sweep.py"], by=TOMAS, on="2025-03-20", lines=1),
        month=None,
    )
    [project] = summary.projects
    assert (project.title, project.items) == ("Add a radar overlay", 2)
    assert project.people == (MIRA, TOMAS)


def test_work_joins_the_pull_request_that_it_follows():
    assert groups(
        change("Add a radar overlay", lines=300, pull=4, on="2025-01-05"),
        change("Dim distant echoes", FIX, body="Follow-up to #4.", pull=9, on="2025-03-05"),
    ) == [("Add a radar overlay", 2)]


def test_security_fixes_are_one_project_and_lead():
    assert groups(
        change("Add a radar overlay", lines=30),
        change("Merge commit from fork", Kind.CHORE, ["web/login.py"], on="2025-04-01"),
        change("Check the length", FIX, ["io/read.py"], body="CVE-2025-12345", on="2025-08-01"),
    ) == [("Security fixes", 2), ("Add a radar overlay", 1)]


@pytest.mark.parametrize(
    ("first", "second", "kind", "files", "later"),
    [
        ("Fix the default value", "Keep a default value", FIX, ["a.py"], "2025-04-01"),
        ("Fix tide tables", "Sort the tide tables", FIX, ["print/b.py"], "2025-04-01"),
        ("Fix tide tables", "Sort the tide tables", FIX, ["a.py"], "2026-04-01"),
        ("Fix the berth order", "Log each berth", FIX, ["a.py"], "2025-04-01"),
        ("Fix crash", "Fix crash", FIX, ["a.py"], "2025-06-01"),
        ("Plot NMEA tracks offline", "Export NMEA waypoints", Kind.FEATURE, ["a.py"], "2025-04-01"),
    ],
    ids=["common words", "other files", "a year apart", "one word", "vague", "two features"],
)
def test_a_slight_likeness_joins_nothing(first, second, kind, files, later):
    found = groups(
        change(first, kind, ["a.py"], lines=200), change(second, kind, files, on=later, lines=100)
    )
    assert found == [(first, 1), (second, 1)]


def test_the_name_of_an_old_file_is_no_project():
    titles = ["Fix planner hints", "Quote planner input", "Stop the planner hanging"]
    changes = [
        change(title, FIX, ["planner.py"], on=f"2025-0{month}-10")
        for month, title in enumerate(titles, 3)
    ]
    assert [items for _, items in groups(*changes)] == [1, 1, 1]


@pytest.mark.parametrize(("first", "items"), [("+sonar/ping.py", 2), ("sonar/ping.py", 1)])
def test_a_scope_joins_work_only_to_the_feature_that_began_it(first, items):
    found = groups(
        change("sonar: Measure the depth", files=[first], lines=300, on="2025-01-05"),
        change("sonar: Ignore fish", FIX, ["sonar/ping.py", "ui/dial.py"], on="2025-05-05"),
    )
    assert found[0] == ("sonar: Measure the depth", items)


@pytest.mark.parametrize(("others", "largest"), [(0, 3), (25, 1)])
def test_one_word_joins_nothing_in_a_file_that_most_work_changes(others, largest):
    titles = ["Dim the buoy at night", "Count each buoy once", "Keep a buoy off the pier"]
    titles += [f"Mend m{n}x" for n in range(others)]
    changes = [
        change(title, FIX, ["all.py"], on=f"2025-0{1 + n % 3}-10", pull=n + 1)
        for n, title in enumerate(titles)
    ]
    assert max(items for _, items in groups(*changes)) == largest
