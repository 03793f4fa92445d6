import pytest
from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Account, Definition, Kind, PullRequest
from bot.profile.descriptions import description_of
from bot.profile.hidden import Mask
from tests.support.made_up import HIDDEN, change

TITLE = "Add offline mode"
GOOD = "Offline mode lets travellers read their saved pages without a network."
NOBODY = Mask([], [], {})


def noted(subject=TITLE, changelog=(), definitions=(), **more):
    made = change(subject, **more)
    return replace(made, commit=replace(made.commit, changelog=changelog, definitions=definitions))


def said(*changes, title=TITLE, mask=NOBODY):
    found = description_of(changes, title, mask)
    return found and found.text


@pytest.mark.parametrize(
    "body",
    [
        GOOD,
        GOOD.replace(" read ", "\nread ") + "\nSigned-off-by: Jo Doe <jo@lumen.example>",
        f"Fixes #12\n\n{GOOD} The cache is in SQLite.",
        f"<!-- Say what offline mode lets users do. -->\n## 📌 Description\n{GOOD}\n\n- [ ] Docs",
        f"Summary: {GOOD}\n\nTest Plan: Offline mode allows users to run the suite.",
        f"## Changes\n- add a cache\n- add a flag\n\n## Motivation\n{GOOD}",
        f"* Add offline mode\n\n{GOOD}\n\n* Fix lint\n\nThis lets users avoid a noisy warning.",
        GOOD.replace("Offline mode", "**Offline mode**").replace(
            "pages", "[pages](https://a.example)"
        ),
    ],
)
def test_the_sentence_that_says_what_it_was_for_is_quoted_whole(body):
    assert said(noted(body=body)) == GOOD


@pytest.mark.parametrize(
    "body",
    [
        "",
        "This PR adds an offline mode.",
        f"- [x] {GOOD}",
        f"```\n{GOOD}\n```",
        f"Usage:\n\n    {GOOD}",
        f"> {GOOD}",
        f"<!-- {GOOD} -->",
        f"## Checklist\n{GOOD}",
        f"Release-note: {GOOD}",
        f"* wip\n\n{GOOD}\n\n* Add offline mode",
        "Please describe how offline mode allows users to reach their goal.",
        "Provide a short description of why offline mode is useful to users.",
        "Also, offline mode lets travellers read their saved pages.",
        "These changes let users read saved pages in offline mode on a train.",
        "Offline mode allows users to do what was asked in #12 last spring.",
        "Offline mode allows users to pick among the following stores:",
        "I wanted offline mode so that users can read saved pages on a train.",
        "Offline mode allows `a.b()` via `c_d`, `e_f(g)`, `h::i` and `j/k.py`.",
        "Offline mode lets travellers " + "read and " * 40 + "sleep.",
        "Offline mode lets users write to help@lumen.example without a network.",
        "x\n\n" * 1320 + GOOD,
    ],
)
def test_no_sentence_is_better_than_a_poor_one(body):
    assert said(noted(body=body)) is None


def test_the_changelog_entry_about_this_work_comes_first():
    entries = (
        "Fixed a crash when the window is very narrow",
        "**added:** Saved pages now open in `offline` mode on any device, see #12 (@mira)",
    )
    assert said(noted(changelog=entries, body=GOOD)) == (
        "Saved pages now open in offline mode on any device"
    )
    assert said(noted(changelog=entries[:1], body=GOOD)) == GOOD


def test_a_pull_request_describes_a_commit_without_a_body():
    assert said(noted(pull=PullRequest(7, TITLE, description=GOOD))) == GOOD
    for opener, expected in ((Account(1, "mira"), GOOD), (Account(2, "tomas"), None)):
        assert said(noted(pull=PullRequest(7, TITLE, opener, description=GOOD))) == expected


def test_a_bare_name_is_explained_by_its_docs():
    doc = "Lists the models whose stored weights fail their checksum."
    definitions = (Definition("other", GOOD), Definition("find_broken", f"{doc} Slow."))
    for title, expected in (("Add find_broken", doc), ("Add a limit to find_broken", None)):
        assert said(noted(title, definitions=definitions), title=title) == expected


def test_a_lesser_change_is_quoted_only_on_the_whole_and_is_the_one_cited():
    detail = noted("Fix the spinner", body="The spinner now stops, so that users can see errors.")
    whole = noted("Finish offline mode", body=GOOD)
    assert description_of([noted(), detail, whole], TITLE, NOBODY).change is whole


def test_nothing_of_or_about_a_hidden_person_is_quoted():
    mask = Mask([HIDDEN], [], {})
    theirs = PullRequest(7, TITLE, Account(4, HIDDEN.login), description=GOOD)
    assert said(noted(body=GOOD), mask=mask) == GOOD
    for hidden in (
        noted(body=GOOD, by=HIDDEN),
        noted(pull=theirs, by=Person("q", "Q. H.")),
        noted(body=GOOD.replace("travellers", HIDDEN.name)),
        noted(body=GOOD.replace("travellers", "Quinn `Harlow`")),
        noted(f'Revert "{TITLE}"', body=GOOD, kind=Kind.REVERT),
        noted(f'Revert "Revert "{TITLE}""', body=GOOD),
    ):
        assert said(hidden, mask=mask) is None


@pytest.mark.parametrize(
    ("before", "sentence"),
    [
        (f"{TITLE}\n\n", "The new offline mode keeps saved pages on the device."),
        ("", "Offline is a setting that keeps saved pages on the device."),
        ("This addresses #45. ", "There is a race condition when offline pages are saved twice."),
        ("", "This opens the door to reading saved pages on a plane."),
    ],
)
def test_a_definition_or_a_reason_is_found_after_a_repeated_subject_or_a_reference(
    before, sentence
):
    assert said(noted(body=before + sentence, kind=Kind.FIX)) == sentence


@pytest.mark.parametrize(
    ("body", "kind", "is_quoted"),
    [
        ("Saved pages cannot be opened offline by travellers abroad.", Kind.FEATURE, False),
        ("Saved pages cannot be opened offline by travellers abroad.", Kind.FIX, True),
        ("Saved pages could not be opened offline by travellers abroad.", Kind.FEATURE, True),
        ("Currently users need a network to read their saved pages.", Kind.FEATURE, False),
    ],
)
def test_the_old_behaviour_is_not_quoted_as_if_it_were_the_new(body, kind, is_quoted):
    assert said(noted(body=body, kind=kind)) == (body if is_quoted else None)


def test_a_commit_speaks_for_its_work_unless_it_is_a_detail_or_was_changed_again():
    first, tests = noted(body=GOOD, lines=10), noted("Test it", lines=90, on="2025-03-20")
    assert said(first, tests) == GOOD
    assert said(noted("Cache icons for offline tabs", body=GOOD, lines=10), tests) is None
    assert said(first, noted("Rename the mode to roaming", on="2025-03-20")) is None


def test_a_changelog_s_problem_is_not_quoted_without_its_remedy():
    problem = "Improvement: in offline mode, saved pages could vanish after a restart."
    assert said(noted(changelog=(f"{problem} They are now kept.",))) is None
    assert said(noted(changelog=(f"Improvement: {GOOD} They are now kept.",))) == GOOD


def test_a_pull_request_s_number_in_a_role_is_no_part_of_the_sentence():
    assert said(noted(changelog=(f"{GOOD[:-1]} (:pull:`939`)",))) == GOOD[:-1]


def test_a_link_to_a_pull_request_is_no_part_of_the_sentence():
    entry = f"{GOOD[:-1]} [939](https://forge.example/lumen/app/pull/939)"
    assert said(noted(changelog=(entry,))) == GOOD[:-1]


def test_a_link_in_restructured_text_leaves_no_markup():
    entry = "Show the depth of each berth on the chart (`#12 <https://example.org/issues/12>`_)."
    work = change("Add depths")
    work = replace(work, commit=replace(work.commit, changelog=(entry,)))
    found = description_of([work], "Add depths", Mask((), [work], {}))
    assert found.text == "Show the depth of each berth on the chart"


def test_an_entry_without_an_issue_leaves_no_dash():
    assert said(noted(changelog=(f":support:`-` {GOOD}",))) == GOOD


def test_a_role_s_target_is_no_part_of_the_sentence():
    entry = f"{GOOD[:-1]} in :meth:`Chart.close <sea.charts.Chart.close>`."
    assert said(noted(changelog=(entry,))).replace("`", "") == f"{GOOD[:-1]} in Chart.close."
