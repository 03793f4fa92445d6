import json

import pytest
from msgspec.structs import replace

from bot.analysis.facts import Kind
from bot.render.highlights import facts
from bot.render.json_output import profile_json, summary_json
from bot.render.markdown.profile import profile_comment, profile_document
from bot.render.markdown.summary import summary_comment, summary_document
from bot.render.pages.files import profile_file, summary_file
from bot.render.terminal.profile import profile_text
from bot.render.terminal.summary import summary_text
from tests.support.dom import Dom
from tests.support.made_up import HIDDEN, TOMAS, change, profile_of, summary_of

PURPOSE = "The radar overlay allows pilots to find nearby vessels in fog."
RADAR = change("Add a radar overlay", files=["+radar.py"], lines=300, body=PURPOSE, pull=4)
WORK = (
    replace(RADAR, release="v2.0"),
    change("Fix tide tables for leap years", Kind.FIX, ["sea.py"], on="2025-04-01"),
    change("Fix the order of tide tables", Kind.FIX, ["sea.py"], on="2025-05-01"),
    change("Fix gaps in tide tables", Kind.FIX, ["sea.py"], on="2025-05-20"),
)
OF_A_PROFILE = [
    profile_comment,
    profile_document,
    profile_text,
    lambda r: Dom(profile_file(r)).text,
]
OF_A_SUMMARY = [
    summary_comment,
    summary_document,
    summary_text,
    lambda r: Dom(summary_file(r)).text,
]


def flat(text):
    return " ".join(text.split())


@pytest.mark.parametrize(("profile", "summary"), list(zip(OF_A_PROFILE, OF_A_SUMMARY, strict=True)))
def test_every_output_opens_with_the_highlights(profile, summary):
    for text in (profile(profile_of(*WORK)), summary(summary_of(*WORK, month=None))):
        words = ("Add a radar overlay", "released in v2.0", PURPOSE, "Tide tables", "3 fixes · Apr")
        places = [flat(text).index(each) for each in words]
        assert places == sorted(places)


@pytest.mark.parametrize("render", OF_A_PROFILE)
def test_the_only_month_does_not_repeat_the_highlights(render):
    assert flat(render(profile_of(RADAR))).count(PURPOSE) == 1


@pytest.mark.parametrize(("profile", "summary"), list(zip(OF_A_PROFILE, OF_A_SUMMARY, strict=True)))
def test_a_running_month_says_so_far_and_is_not_compared(profile, summary):
    before = (change("Add undo", on="2025-02-03"),)
    running = summary(summary_of(RADAR, previous=before, running_month="2025-03"))
    ended = summary(summary_of(RADAR, previous=before, running_month="2025-04"))
    assert ("March 2025 so far" in running, "Feb" in running) == (True, False)
    assert ("so far" in ended, "Feb" in ended) == (False, True)
    assert "May 2025 so far" in profile(profile_of(*WORK, running_month="2025-05"))


def test_a_comment_folds_all_but_three_highlights_and_a_long_summary_its_lists():
    work = [
        change(f"Add m{n}x", files=[f"+m{n}.py"], lines=99 - n, on=f"2025-0{1 + n // 9}-05")
        for n in range(24)
    ]
    in_view = profile_comment(profile_of(*work)).partition("<details>")[0]
    assert in_view.count("\n- ") == 3
    in_view, _, folded = summary_document(summary_of(*work, month=None)).partition("<details>")
    assert (in_view.count("\n- "), folded.count("What shipped")) == (20, 1)


def test_a_fix_is_marked_unless_its_title_says_so_and_the_lead_is_bold():
    comment = profile_comment(profile_of(change("Error in prefix tuning", Kind.FIX)))
    assert ") · fix" in comment
    assert "consisted of the fix **[“Error in prefix tuning”](" in comment
    assert ") · fix" not in profile_comment(profile_of(change("Fix prefix tuning", Kind.FIX)))


def test_json_has_the_projects():
    projects = json.loads(profile_json(profile_of(*WORK)))["projects"]
    assert projects == json.loads(summary_json(summary_of(*WORK, month=None)))["projects"]
    assert projects[0] == {
        "title": "Add a radar overlay",
        "kind": "feature",
        "commits": [RADAR.sha],
        "items": 1,
        "description": PURPOSE,
        "result": None,
        "releases": ["v2.0"],
        "authors": [{"name": "Mira Okafor", "login": "mira"}],
        "url": "https://github.com/acme/orchard/pull/4",
    }
    assert (projects[1]["title"], projects[1]["items"]) == ("Tide tables", 3)


@pytest.mark.parametrize(
    ("kind", "labels"), [(Kind.FIX, ["fix"]), (Kind.PERFORMANCE, []), (Kind.REFACTOR, [])]
)
def test_a_highlight_is_not_labelled_a_speed_up_or_a_refactoring(kind, labels):
    [project] = profile_of(
        change("Avoid a second prompt", kind, ["ask.py", "test_ask.py"])
    ).projects
    assert facts(project) == labels


@pytest.mark.parametrize(
    ("subject", "kind", "path", "labels"),
    [
        ("Bring back the quiet mode", Kind.FIX, "sea.py", []),
        ("fix: keep the quiet mode", Kind.FIX, "sea.py", ["fix"]),
        ("fix: use a smaller cache", Kind.FIX, "sea.py", []),
        ("Tidy the Makefile", Kind.TEST, "Makefile", []),
        ("Add the chemistry module", Kind.TEST, "sea.py", []),
        ("Cover leap years", Kind.TEST, "tests/test_sea.py", ["tests"]),
    ],
)
def test_a_kind_is_stated_only_where_something_bears_it_out(subject, kind, path, labels):
    [project] = profile_of(change(subject, kind, [path])).projects
    assert facts(project) == labels


@pytest.mark.parametrize("render", [summary_comment, summary_text])
def test_one_persons_month_names_them_in_the_lead_and_not_on_each_highlight(render):
    def opening(*work):
        return flat(render(summary_of(*work))).partition(PURPOSE)[0]

    assert "1 commit by Mira Okafor" in opening(RADAR)
    assert opening(RADAR).count("by Mira Okafor") == 1
    for other in (TOMAS, HIDDEN):
        shared = opening(RADAR, change("Add undo", by=other))
        assert "commits by Mira" not in shared
        assert "by Mira Okafor" in shared


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("feat(hull,mast,keel,helm): add a depth alarm", "Add a depth alarm"),
        ("feat(hull,mast): add a depth alarm", "hull,mast: Add a depth alarm"),
        ("[INF/DOC] Add a depth alarm", "Add a depth alarm"),
    ],
)
def test_a_heading_has_no_long_list_of_scopes_and_no_list_of_tags(subject, title):
    assert profile_of(change(subject)).projects[0].title == title


def test_a_branch_name_gives_way_to_the_commits_subject():
    work = change("Sort berths by depth", pull=7)
    work = replace(work, pull=replace(work.pull, title="74-berth-enhancement"))
    assert profile_of(work).projects[0].title == "Sort berths by depth"


@pytest.mark.parametrize(
    ("body", "is_quoted"),
    [("load time on average from 37s -> 22s", False), ("cut load time from 37s -> 22s", True)],
)
def test_a_note_without_its_verb_is_no_result(body, is_quoted):
    [project] = profile_of(change("Cache the charts", body=body)).projects
    assert bool(project.result) == is_quoted


def test_the_lead_does_not_say_that_a_builder_of_features_worked_on_documentation():
    docs = [
        change(f"Explain {name}", Kind.DOCS, [f"docs/{name}.md"], lines=60)
        for name in ("hulls", "masts", "keels", "helms")
    ]
    assert "worked on documentation" in profile_comment(profile_of(*docs))
    assert "worked on documentation" not in profile_comment(profile_of(RADAR, *docs))


@pytest.mark.parametrize("render", OF_A_SUMMARY[:3])
def test_a_heading_is_not_credited_to_the_author_of_a_related_change(render):
    mended = change("Fix the radar overlay", Kind.FIX, ["radar.py"], by=TOMAS, on="2025-03-20")
    summary = summary_of(RADAR, mended)
    assert summary.projects[0].items == 2
    assert " by Mira Okafor · with 1 related change" in flat(render(summary))


def test_a_declared_speed_up_is_labelled():
    [project] = profile_of(change("perf: batch the echoes", Kind.PERFORMANCE)).projects
    assert facts(project) == ["performance"]


def test_a_pull_request_that_was_open_for_months_is_not_related_to_itself():
    begun = change("Reshape the radar", Kind.REFACTOR, ["radar.py"], on="2025-02-27", pull=4)
    [project] = profile_of(begun, change("Add echoes", files=["radar.py"], pull=4)).projects
    assert (project.items, facts(project)) == (2, ["Feb – Mar 2025"])
