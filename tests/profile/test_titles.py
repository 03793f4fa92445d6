import pytest

from bot.analysis.facts import Kind, PullRequest
from tests.support.made_up import TOMAS, change, profile_of, summary_of

FEATURE, FIX = Kind.FEATURE, Kind.FIX
TEMPLATE = """## Describe your changes
<!-- Add a summary here, such as "time from 9s to 1s" -->
{}

## Checklist before requesting a review
- [ ] Add unit tests for this change.
- [x] Make sure all tests can pass.
"""


def item(subject, kind=FEATURE, **more):
    return profile_of(change(subject, kind, **more)).months[0].items[0]


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("feat(editor)!: add undo (#12)", "editor: Add undo"),
        ("[Feature Enhancement] Added `undo`. (#12) (#13)", "Added undo"),
        ("【Hackathon 9th No.8】feat: adding undo", "Adding undo"),
        ("✨ :sparkles: [WIP][3/N] Add undo, fixes #4", "Add undo"),
        ("#13, #24 Add undo", "Add undo"),
        ("Add undo wrt #13", "Add undo wrt #13"),
        ("Add undo. See also issue #13 and #24", "Add undo"),
        ("Add undo to the editor. (It was missing.)", "Add undo to the editor"),
        ("SHOP-431: Adds undo", "Adds undo"),
        ('Reland "Add undo (#12)" (#20)', "Add undo"),
        ("Parser: add undo to the parser", "Add undo to the parser"),
        ("[Orchard] Add undo", "Add undo"),
        ("feat(tide_model): add effort variable", "tide_model: Add effort variable"),
        ("FEAT Add undo", "Add undo"),
        ("Enh add default berths", "Add default berths"),
        ("feat: Tide tables (rebase #7) (#9)", "Tide tables"),
        ("ENH Resolve partitioned shapes", "Resolve partitioned shapes"),
        ("[MAINT] Drop old runtimes", "Drop old runtimes"),
        ("Release: 1.4.0", "Release 1.4.0"),
        ("Add undo (#12) [skip ci]", "Add undo"),
        ("feat（地图）：添加撤销功能", "地图: 添加撤销功能"),
        ("Scheduler: add undo", "Scheduler: Add undo"),
        ("Add undo. It keeps the last hundred steps", "Add undo"),
        ("add src/editor/history/undo.py", "Add src/editor/history/undo.py"),
        ("Support add/sub/mul on tensors", "Support add/sub/mul on tensors"),
        ("UTF-8 names in archives", "UTF-8 names in archives"),
        ("iOS widgets", "iOS widgets"),
        ("added undo and removed redo", "Added undo and removed redo"),
        ("Summary: Add undo", "Add undo"),
        ("Update the changelog for #12", "Update the changelog for #12"),
        ("Add undo for issue #12", "Add undo"),
        ("Fixes #12: keep the order of tabs", "Keep the order of tabs"),
        ("Add undo (#12) D1234567 (#13)", "Add undo"),
        ("Keep names (3/n: top level)", "Keep names (3/n: top level)"),
        ("Choose a logger (eg. Syslog)", "Choose a logger (eg. Syslog)"),
        ("Follow the advice on https://a.example/x", "Follow the advice on a.example/x"),
        ("Support sign in, fixes #4", "Support sign in"),
        ("Feature:(issue_12) Add undo", "Add undo"),
        ("feat(editor)(keys): add undo", "editor: Add undo"),
        ("(editor): add undo", "editor: Add undo"),
        ("Add undo - refer #12", "Add undo"),
        ("Add :only option", "Add :only option"),
        ("添加撤销功能 (#12)", "添加撤销功能"),
    ],
)
def test_a_title_is_clean(subject, title):
    assert item(subject).title == title


@pytest.mark.parametrize(
    ("subject", "kind", "more", "title"),
    [
        ("fix", FIX, {}, "Fix core.py"),
        ("Fix #12", FIX, {"files": ["a/x.py", "a/y.py"]}, "Fix x.py and y.py"),
        ("update", Kind.CHORE, {"files": ["x", "y", "z"]}, "Update x and 2 other files"),
        ("wip", FEATURE, {"files": ["+a/undo.py"]}, "Add undo.py"),
        ("fixed typos", Kind.DOCS, {"files": ["README.md"]}, "Fixed typos in README.md"),
        ("fix", FIX, {"pull": PullRequest(3, "fix: stop the leak")}, "Stop the leak"),
        ("fix", FIX, {"body": TEMPLATE.format("This PR closes the pool.")}, "Closes the pool"),
        ("fix", FIX, {"body": TEMPLATE.format("")}, "Fix core.py"),
        ("fix", FIX, {"body": "Summary: Pull Request resolved: https://a.example"}, "Fix core.py"),
        ("feat: dark mode", FEATURE, {}, "Dark mode"),
        ("feat(playground): init", FEATURE, {}, "playground: Init"),
        ("fix: always check overflow in add", FIX, {}, "Always check overflow in add"),
        (
            "Tweaks",
            Kind.CHORE,
            {"files": ["a.md", "b.md", "c.py"]},
            "Update c.py and 2 other files",
        ),
        ("Mira/undo (#3)", FEATURE, {"body": "Add an undo stack."}, "Add an undo stack"),
        (
            "Add an undo stack",
            FEATURE,
            {"pull": PullRequest(3, "Add an undo st…")},
            "Add an undo stack",
        ),
        ("feat: undo", FEATURE, {}, "Add undo"),
        ("fix: avoid crash", FIX, {}, "Avoid crash"),
        ("Fix #3: Crash on exit", FIX, {}, "Fix crash on exit"),
        ("git-svn-id: https://svn.example/trunk@12 6f1c-77aa", FIX, {}, "Fix core.py"),
        ("Merge commit from fork", FIX, {}, "Security fix in core.py"),
        ("fix(auth): login crash", FIX, {}, "auth: Fix login crash"),
        ("0.7.1", Kind.CHORE, {}, "0.7.1"),
        ("fix: typo", FIX, {}, "Fix typo in core.py"),
        ("fix: stricter link checks", FIX, {}, "Stricter link checks"),
        ("revert: feat: add undo", Kind.REVERT, {}, "Revert “Add undo”"),
        ('revert: "feat: add undo" (#2)', Kind.REVERT, {}, "Revert “Add undo”"),
        ("", Kind.CHORE, {"files": []}, "Untitled change"),
    ],
)
def test_a_subject_that_says_nothing_gets_a_useful_title(subject, kind, more, title):
    assert item(subject, kind, **more).title == title


@pytest.mark.parametrize(
    "subject",
    [
        "Workaround for GCC regression: false positive in resize",
        "Allow the script before --",
        "Support build.lua, build/init.lua",
        "Add bindings for HOME, DELETE & more",
        "Choose Theme Based on the Terminal",
        "HTTP proxies are honoured",
        "CI runs twice",
        "Save a little time - that check never fired",
        "anonymous: true is ignored",
        "std::span in the public headers",
        "Polish the docs around #951",
        "[[nodiscard]] on every getter",
    ],
)
def test_ordinary_text_stays_as_it_was_written(subject):
    assert item(subject).title == subject


def test_a_title_that_github_cut_is_whole_again():
    cut = item("Allow recent runtimes and im… (#5)", body="…prove logging\n\nMore words.")
    assert cut.title == "Allow recent runtimes and improve logging"


def test_an_advisory_s_long_account_is_not_cut_to_make_a_title():
    body = "Relative addresses bypassed the guard, " + "and went on to another host " * 6 + "too."
    work = change("Merge commit from fork", Kind.FIX, ["guard.py"], body=body)
    assert profile_of(work).projects[0].title == "Security fix in guard.py"


def test_a_closing_reference_leaves_no_word_behind():
    work = change("Keep the default routes. fix issue #30", Kind.FIX)
    assert profile_of(work).projects[0].title == "Keep the default routes"


def test_a_colon_in_code_ends_no_prefix():
    work = change("Change `:read_only` option to `:writable`")
    assert profile_of(work).projects[0].title == "Change :read_only option to :writable"


@pytest.mark.parametrize("subject", ["Disable tides, see #20 / #21", "Take pull request #21"])
def test_a_number_that_the_sentence_needs_stays(subject):
    assert profile_of(change(subject)).projects[0].title == subject


def test_a_branch_s_name_gives_way_to_the_commit_s_own_words():
    pull = PullRequest(7, "Jo feature/tide result provider")
    work = [change(s, pull=pull, lines=n) for s, n in (("Add TideProvider", 90), ("wip", 2))]
    assert profile_of(*work).projects[0].title == "Add TideProvider"


def test_a_scope_that_names_a_kind_is_left_out():
    work = change("fix(enhancement): add a retry option", Kind.FIX)
    assert profile_of(work).projects[0].title == "Add a retry option"


def test_code_that_is_also_a_small_word_is_set_off():
    assert profile_of(change("Use `use` for `svg` icons")).projects[0].title == (
        "Use 'use' for svg icons"
    )


def test_a_link_in_a_subject_becomes_its_words():
    work = change("[Fail early](https://forge.example/issues/207) for null iterables", Kind.FIX)
    assert profile_of(work).projects[0].title == "Fail early for null iterables"


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("fix: address bug when tides are low", "Address bug when tides are low"),
        ("Trim the input - closes #16 and closes #17", "Trim the input"),
        ("1. Trim the input", "Trim the input"),
        ("=parser Trim the input", "parser: Trim the input"),
    ],
)
def test_what_surrounds_a_fix_s_words_is_read(subject, title):
    assert profile_of(change(subject, Kind.FIX)).projects[0].title == title


def test_a_body_s_heading_is_no_title():
    body = "Changes for users:\n\nStop following links when writing keys."
    work = change("Merge commit from fork", Kind.FIX, body=body)
    assert profile_of(work).projects[0].title == "Stop following links when writing keys"


@pytest.mark.parametrize(
    ("subject", "body", "title"),
    [
        ("74 sort by depth (#80)", "Closes #74", "Sort by depth"),
        ("974 sort by depth (#980)", "", "Sort by depth"),
        ("64 bit depths (#80)", "", "64 bit depths"),
        ("Glob (#80)", "Add glob patterns for chart files", "Add glob patterns for chart files"),
        ("Glob (#80)", "Add a test for tides", "Glob"),
        ("Closes https://example.org/issues/7", "Add tide charts.", "Add tide charts"),
    ],
)
def test_a_branch_s_name_or_a_link_gives_way_to_better_words(subject, body, title):
    number = int(subject.rpartition("#")[2][:-1]) if "#" in subject else None
    assert item(subject, body=body, pull=number).title == title


@pytest.mark.parametrize(
    ("title", "shown"),
    [
        ("Limit the length of tide numbers", "Limit the length of tide numbers"),
        ("Set the tide's max len", "Set tide max len"),
        ("undefined", "Set tide max len"),
        ("Tide tweaks", "Set tide max len"),
        ("Limit the length of tide numbers in…", "Set tide max len"),
    ],
)
def test_a_pull_request_s_own_title_heads_its_one_commit_if_it_says_as_much(title, shown):
    assert item("set tide max len", pull=PullRequest(4, title)).title == shown


SQUASHED_LOG = "\n".join(
    f"commit {digit * 40}\nAuthor: Jo <jo@example.org>\nDate:   Sat Nov 6 2021\n\n    {subject}\n"
    for digit, subject in (("a", "Update the tide tests"), ("b", "Support tide charts"))
)


@pytest.mark.parametrize(
    ("subject", "body", "title"),
    [
        ("Squashed commit of the following:", SQUASHED_LOG, "Support tide charts"),
        ("Feb 7, 2025", "* Support tide charts", "Support tide charts"),
        ("May support tide charts", "", "May support tide charts"),
        ("new file:   a.yml", "new file:   b.yml", "Extend core.py"),
        ("Shrink the tide tables - #38", "", "Shrink the tide tables"),
        ("Add `tide --version' to the menu", "", "Add 'tide --version' to the menu"),
        (f"Add {'T' * 127}, these are needed for mocks", "", f"Add {'T' * 127}…"),
        (f"Add {'T' * 127} (issue 12345678 and more)", "", f"Add {'T' * 127}…"),
        ("First try of charting issue #42", "", "First try of charting issue #42"),
        ("Chart work towards #46", "", "Chart work towards #46"),
        ("Fix Issue#96: Opening a chart throws", "", "Fix: Opening a chart throws"),
        ("Fixed #96 -- Add a warning if loading fails", "", "Add a warning if loading fails"),
    ],
)
def test_a_log_a_date_or_an_issue_s_number_leaves_a_title_whole(subject, body, title):
    assert item(subject, body=body).title == title


def test_a_merge_s_trailer_is_no_title():
    pull = PullRequest(4, "HarbourOrigin-RevId: 520172")
    work = change("Draw tide charts", pull=pull), change("Tidy", Kind.CHORE, pull=pull)
    assert profile_of(*work).projects[0].title == "Draw tide charts"


def test_a_pull_request_that_several_people_wrote_has_its_own_title():
    pull = PullRequest(4, "Tide API v2")
    first = change("Move the tide client to a legacy module", pull=pull, lines=300)
    helped = change("Keep the old client", Kind.CHORE, pull=pull, by=TOMAS)
    assert summary_of(first, helped).projects[0].title == "Tide API v2"


def test_a_pull_request_that_runs_into_the_next_month_has_its_own_title():
    pull = PullRequest(4, "Example of tide tables")
    first = change("Add a variable for depths", pull=pull, on="2025-02-27")
    last = change("Drop an option", Kind.REFACTOR, pull=pull, on="2025-03-02")
    assert profile_of(first, last).projects[0].title == "Example of tide tables"


def test_a_sketch_does_not_head_the_pull_request_that_grew_from_it():
    pull = PullRequest(4, "Support tide tables")
    sketch = change("Add a test for lazy tides", Kind.TEST, pull=pull, on="2025-01-10")
    steps = [change(f"Read table{n}", pull=pull, lines=200) for n in range(2)]
    assert profile_of(sketch, *steps).projects[0].title == "Support tide tables"
