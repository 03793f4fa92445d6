import pytest

from bot.analysis.facts import Kind
from tests.support.made_up import MIRA, TOMAS, change, profile_of, summary_of

FIX = Kind.FIX


def groups(*changes):
    return [(project.title, project.items) for project in profile_of(*changes).projects]


def test_a_run_of_fixes_over_months_is_named_by_its_phrase():
    titles = ["Fix tide tables for leap years", "Wrong tide tables", "Crash in tide tables"]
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


@pytest.mark.parametrize("subject", ["Release 1.4.2 (#7)", "release-1.4.2"])
def test_a_release_that_lists_an_advisory_is_no_security_fix(subject):
    found = groups(
        change("Check the length", FIX, ["io/read.py"], body="CVE-2025-12345", on="2025-04-01"),
        change(subject, Kind.CHORE, ["version.py"], body="CVE-2025-12345", on="2025-08-01"),
    )
    assert found[0] == ("Check the length", 1)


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
        ("Fix tide tables", "Fix the order of tide tables", FIX, ["print/b.py"], "2025-04-01"),
        ("Fix tide tables", "Fix the order of tide tables", FIX, ["a.py"], "2026-04-01"),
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


def test_a_migration_made_piece_by_piece_is_one_project():
    steps = [
        change(f"Convert {part} to Kotlin", Kind.REFACTOR, [f"{part}.kt"], lines=200)
        for part in ("Hull", "Mast", "Keel")
    ]
    last = change("Finish the Kotlin conversion", Kind.REFACTOR, ["Helm.kt"], lines=300)
    assert groups(*steps, last) == [("Conversion to Kotlin", 4)]
    assert len(groups(*steps[:2], last)) == 3
    lead = "".join(span.text for span in profile_of(*steps).overview)
    assert "consisted of the conversion to Kotlin." in lead


@pytest.mark.parametrize(("path", "expected"), [("radio.py", 1), ("multiplexing.py", 3)])
def test_a_burst_under_a_new_label_is_one_project_unless_that_names_a_file(path, expected):
    titles = ("hide the prompt", "poll every channel", "expose a stepping call")
    found = groups(*(change(f"Multiplexing: {title}", files=[path]) for title in titles))
    assert len(found) == expected
    assert (found[0] == ("Multiplexing", 3)) == (expected == 1)


@pytest.mark.parametrize(("path", "sizes"), [("+berth.py", [1, 1]), ("+permit_berth.py", [2])])
def test_small_features_worded_alike_stay_apart_if_their_new_files_are_unlike(path, sizes):
    found = groups(
        change("Add permit function with samples", files=["+permit.py", "all.py"], lines=35),
        change(
            "Add berth function with samples", files=[path, "all.py"], lines=30, on="2025-03-20"
        ),
    )
    assert [items for _, items in found] == sizes


def test_a_change_to_other_code_does_not_follow_a_name_because_it_is_called_docs():
    found = groups(
        change("Add is_moored for ferries", files=["ferry.py"], lines=300, on="2025-03-01"),
        change("Keep a single is_moored", Kind.DOCS, ["barge.py"], lines=90, on="2025-04-01"),
    )
    assert [items for _, items in found] == [1, 1]


def test_the_item_that_added_a_thing_leads_a_weightier_change_to_it():
    added = change("Add TIDE_ECHO for printing matches", lines=10, on="2025-03-01")
    later = change("TIDE_ECHO accepts only 1", lines=70, on="2025-03-12")
    [project] = profile_of(added, later).projects
    assert [ref.sha for ref in project.commits] == [added.sha, later.sha]


def test_an_entry_in_an_index_file_joins_nothing():
    def feature(name, on, lines):
        files = [f"{name}.py", "fleet/__init__.py"]
        return change(f"Add is_seaworthy for {name}", files=files, lines=lines, on=on)

    assert len(groups(feature("yachts", "2025-03-01", 9), feature("tugs", "2025-03-12", 6))) == 2


def test_a_feature_does_not_gather_the_work_on_a_place_that_it_mentions():
    found = groups(
        change("Show sonar depths in night mode", lines=300, on="2025-03-01"),
        change("Allow zooming in night mode", lines=20, on="2025-03-20"),
    )
    assert [items for _, items in found] == [1, 1]


def test_other_work_in_a_file_that_a_feature_happened_to_create_stays_apart():
    radar = change("Add a radar overlay", files=["+utils.py"], lines=300, on="2025-01-05")
    fares = change("Round ferry fares", files=["utils.py"], lines=60, on="2025-02-20")
    assert groups(radar, fares) == [("Add a radar overlay", 1), ("Round ferry fares", 1)]


@pytest.mark.parametrize(
    ("first", "later", "kind"),
    [
        ("Add lazy mooring", "Rename the mooring target", Kind.REFACTOR),
        ("Add lazy mooring", "Show mooring fees abroad", Kind.FEATURE),
        ("Teach orchard to prune", "Fix the exit code of orchard", FIX),
    ],
    ids=["a tidying", "another feature", "the repository's name"],
)
def test_one_word_in_common_does_not_join_other_work_to_a_feature(first, later, kind):
    feature = change(first, files=["core.py"], lines=300, on="2025-03-01")
    other = change(later, kind, ["core.py"], lines=60, on="2025-03-20")
    assert groups(feature, other) == [(first, 1), (later, 1)]


def test_a_repair_does_not_gather_a_feature():
    example = change("Fix the beforeSail hook example", Kind.DOCS, ["a.py"])
    title = "Add a depth to the afterDock and beforeSail hooks"
    feature = change(title, files=["a.py"], lines=200, on="2025-05-01")
    assert groups(example, feature)[0][0] == title


def test_in_a_busy_new_file_only_work_that_speaks_of_its_feature_joins_it():
    radar = change("Add a radar overlay", files=["+screen.py"], lines=300, on="2025-01-05")
    parts = ("pager", "editor", "launcher", "compass", "anchor", "lantern", "radar")
    fixes = [
        change(f"Fix the {part}", FIX, ["screen.py"], on=f"2025-02-{3 * day + 1:02}")
        for day, part in enumerate(parts)
    ]
    assert groups(radar, *fixes)[0] == ("Add a radar overlay", 2)


def test_moves_from_one_format_are_named_after_the_other():
    steps = [
        change(f"Move the {page} page from reST to MyST", Kind.DOCS, [f"docs/{page}.md"], lines=99)
        for page in ("radar", "sonar", "tides")
    ]
    assert groups(*steps) == [("Move to MyST", 3)]


def test_a_place_in_the_code_heads_no_project():
    titles = ("hide the prompt", "poll every channel", "expose a stepping call")
    found = groups(*(change(f"multiplexing: {title}", files=["radio.py"]) for title in titles))
    assert found == [("multiplexing: Hide the prompt", 3)]


def test_one_word_does_not_join_the_repairs_of_several_people():
    titles = ["Dim the buoy at night", "Count each buoy once", "Keep a buoy off the pier"]
    changes = [change(t, FIX, by=by) for t, by in zip(titles, (MIRA, TOMAS, MIRA), strict=True)]
    assert [project.items for project in summary_of(*changes).projects] == [1, 1, 1]


def test_a_class_that_a_file_is_named_after_is_no_project():
    path = ["app/tide_table.py"]
    added = change("Add TideTable#duration column", files=path, lines=200)
    mended = change("Fix the link between TideTable and Harbour", FIX, path, on="2025-04-20")
    assert [items for _, items in groups(added, mended)] == [1, 1]


def test_a_formatter_s_run_is_no_related_change():
    feature = change("Add a swift-format preview", files=["+preview.py"], lines=300)
    run = change("Run swift-format", Kind.CHORE, ["preview.py"], on="2025-04-20")
    assert groups(feature, run) == [("Add a swift-format preview", 1)]


@pytest.mark.parametrize(("lines", "fixes"), [(20, 1), (400, 2)])
def test_a_bare_fix_joins_the_one_before_unless_it_is_much_larger(lines, fixes):
    work = change("Fix the tide alias", FIX), change("Improve errors", FIX, lines=lines)
    assert profile_of(*work).totals.bugs == fixes


@pytest.mark.parametrize(
    ("first", "subject", "on"),
    [
        ("Add widths to the legend", "Drop colour codes from legends", "2025-03-10"),
        ("Add a name to buoy beacons", "Flatten the buoy beacons' store", "2025-03-28"),
    ],
)
@pytest.mark.parametrize(("lines", "projects"), [(20, 1), (400, 2)])
def test_a_follow_up_is_not_much_larger_than_its_feature(first, subject, on, lines, projects):
    feature = change(first, files=["+sea.py"])
    later = change(subject, Kind.REFACTOR, ["sea.py"], lines=lines, on=on)
    assert len(groups(feature, later)) == projects


def test_documentation_that_shares_one_word_of_many_is_no_part_of_a_fix():
    fix = change("Keep charts out of the wheel", FIX, ["setup.cfg", "sea.py"])
    docs = change("Chart hero, animated demos and a logo", Kind.DOCS, ["sea.py", "README.md"])
    assert len(groups(fix, docs)) == 2


def test_a_change_to_code_is_not_hidden_under_documentation():
    files = ["sea.py", "docs/buoys.md"]
    docs = change("Document the NMEA sentences", Kind.DOCS, files, lines=900)
    trim = change("Trim NMEA sentences", Kind.REFACTOR, files, on="2025-04-20")
    assert groups(docs, trim)[0][0] == "Trim NMEA sentences"


def test_a_theme_of_documentation_says_so():
    work = [
        change(
            f"Add buoy options doc for {port}", Kind.DOCS, ["docs/buoys.md"], on=f"2025-03-{day}"
        )
        for port, day in (("Oslo", 10), ("Riga", 19), ("Cork", 28))
    ]
    assert groups(*work) == [("Buoy options docs", 3)]
