import re

import msgspec
import pytest
from msgspec.structs import replace

from bot.analysis.facts import Kind
from tests.support.made_up import HIDDEN, change, profile_of, summary_of

PURPOSE = "The radar overlay allows pilots to find nearby vessels in fog."


def test_a_highlight_has_its_authors_words_and_its_releases():
    radar = change("Add a radar overlay", files=["+sweep.py"], lines=300, body=PURPOSE)
    body = "Drawing time drops from 90 ms to 20 ms."
    faster = change("Batch the echoes", Kind.PERFORMANCE, ["sweep.py"], body=body, on="2025-05-01")
    [project] = profile_of(
        replace(radar, release="v1.9"), replace(faster, release="v1.10")
    ).projects
    assert (project.description.text, project.description.ref.sha) == (PURPOSE, radar.sha)
    assert (project.result.text, project.result.ref.sha) == (body, faster.sha)
    assert project.releases == ("v1.9", "v1.10")


def test_no_word_of_a_project_names_a_hidden_person_or_their_work():
    secret = change("Fix the Quinn Harlow lantern", Kind.FIX, ["sea.py"], by=HIDDEN, body=PURPOSE)
    own = [
        replace(
            change(title, Kind.FIX, ["sea.py"], body=f"Quinn Harlow saw that {title} was needed."),
            release="quietone-1.0",
        )
        for title in ("Fix berths for Quinn Harlow", "Add the Quinn Harlow buoy")
    ]
    for report in (summary_of(secret, *own), profile_of(*own, others=(HIDDEN,))):
        text = msgspec.json.encode(report).decode()
        assert report.projects
        assert not re.search(f"lantern|fog|quietone|Quinn|Harlow|{secret.sha}", text, re.I)


def lead_of(*changes):
    return "".join(span.text for span in profile_of(*changes).overview)


def test_a_lead_gives_a_theme_its_article():
    titles = ["Fix the tide loader for leap years", "Fix rounding in the tide loader"]
    titles.append("Fix a crash in the tide loader")
    fixes = [change(title, Kind.FIX, on=f"2025-0{n}-10") for n, title in enumerate(titles, 3)]
    assert "fixes to the tide loader." in lead_of(*fixes)


def test_an_and_within_a_quoted_title_needs_no_comma():
    both = change("Dim echoes and buoys", files=["map.py"], lines=90)
    assert "“Dim echoes and buoys” and “Add sonar”." in lead_of(both, change("Add sonar"))


@pytest.mark.parametrize(
    ("role", "name"),
    [
        (":py:meth: `Map.draw`", "Map.draw"),
        ("{meth}`Map.draw`", "Map.draw"),
        (":meth:`~a.Map.draw`", "draw"),
        ("`{draw}`", "{draw}"),  # code that only looks like a role
    ],
)
def test_a_quotation_loses_its_roles_however_they_are_written(role, name):
    body = f"The {role} method allows pilots to find nearby vessels in fog."
    [project] = profile_of(change("Add a radar overlay", body=body)).projects
    assert project.description.text.startswith(f"The {name} method allows")


def test_a_documentation_site_is_no_evidence_of_a_skill():
    def skills(folder):
        page = change("Add a page", files=[f"+{folder}/a.tsx"], lines=200, imports=["js:react"])
        return {skill.name for skill in profile_of(page).skills}

    assert {"React", "Front-end development"} <= skills("app") - skills("website")


def test_a_quoted_changelog_entry_loses_the_names_after_it():
    entry = "The radar overlay shows nearby vessels even in thick fog."
    radar = change("Add a radar overlay")
    radar = replace(
        radar, commit=replace(radar.commit, changelog=(f"{entry} (Mira Okafor, Jo Li)",))
    )
    assert profile_of(radar).projects[0].description.text == entry


def test_a_feature_is_not_dated_by_the_release_of_what_prepared_it():
    first = replace(change("Label the units", Kind.CHORE, body="Refs #7"), release="v1.0")
    feature = replace(change("Add a radar overlay", body="Fixes #7"), release="v1.1")
    [project] = profile_of(first, feature).projects
    assert (len(project.commits), project.releases) == (2, ("v1.1",))


def test_a_pull_request_that_lay_idle_is_one_project_and_is_not_counted_twice():
    first = change("Add a radar overlay", pull=4, on="2025-01-10")
    last = change("Add a legend", files=["legend.py"], pull=4, on="2025-06-10")
    assert len(profile_of(first, last).projects) == 1
    assert "It came to 2 commits." in lead_of(first, last)


def test_a_shared_word_does_not_stand_for_the_work_in_a_lead():
    main = change("Enable gamma on macOS", lines=90)
    later = change("Enable drem on macOS", lines=5, on="2025-03-12")
    assert "“Enable gamma on macOS”" in lead_of(main, later)


def test_a_changelog_that_names_advisories_is_no_security_fix():
    notes = change("Notes for June", Kind.CHORE, ["CHANGELOG.md"], body="Covers CVE-2025-1234.")
    assert "security" not in lead_of(notes)


def test_two_changes_are_headed_by_the_main_one_s_title():
    titles = ["Fix tide tables for leap years", "Fix the order of tide tables"]
    fixes = [change(title, Kind.FIX, on=f"2025-0{n}-10") for n, title in enumerate(titles, 3)]
    [project] = profile_of(*fixes).projects
    assert (project.title, project.items) == (titles[0], 2)


def test_a_verb_at_the_end_of_a_shared_phrase_names_no_theme():
    titles = [
        f"Fix {place} so a null TideTable maps to zero" for place in ("ports", "bays", "seas")
    ]
    fixes = [change(title, Kind.FIX, on=f"2025-0{n}-10") for n, title in enumerate(titles, 3)]
    assert "TideTable maps" not in [project.title for project in profile_of(*fixes).projects]


def test_a_title_is_not_dated_by_a_related_change_s_release():
    feature = change("Add tide charts", files=["+tide_charts.py"], lines=300)
    later = change("Fix tide charts", Kind.FIX, ["tide_charts.py"], on="2025-04-20")
    [project] = profile_of(feature, replace(later, release="v2.0")).projects
    assert project.releases == ()


def test_a_theme_was_first_released_by_its_backport():
    titles = [f"Fix tide tables for {place}" for place in ("ports", "bays", "seas")]
    fixes = [change(title, Kind.FIX, on=f"2025-0{n}-10") for n, title in enumerate(titles, 3)]
    tagged = [
        replace(f, release=tag) for f, tag in zip(fixes, ("v10.0", "v10.0", "v9.2"), strict=True)
    ]
    assert profile_of(*tagged).projects[0].releases == ("v9.2", "v10.0")


@pytest.mark.parametrize(
    ("subject", "kind", "is_security"),
    [
        ("fix: stop reading past the buffer", Kind.FIX, True),
        ("chore: drop a development dependency", Kind.CHORE, False),
        ("chore: bump rope for CVE-2025-12345", Kind.CHORE, True),
    ],
)
def test_upkeep_that_mentions_an_advisory_is_no_security_fix(subject, kind, is_security):
    work = change(subject, kind, body="See CVE-2025-12345.")
    assert ("a security fix" in lead_of(work)) is is_security


@pytest.mark.parametrize("subject", ["orchard@3.1.0", "Changes for release 3.1.0", "3.1.0 is done"])
def test_making_a_release_is_no_highlight_beside_work(subject):
    work = change(subject, Kind.REFACTOR, ["bundle.js"], lines=900), change("Add tide charts")
    assert [project.title for project in profile_of(*work).projects] == ["Add tide charts"]


def test_one_title_is_not_said_to_be_all_of_several_commits():
    steps = [change(title, pull=7) for title in ("Move the tide hook", "Check the moon's phase")]
    assert "centred on" in lead_of(*steps)


@pytest.mark.parametrize(("lines", "has_result"), [(10, False), (200, True)])
def test_what_a_small_step_gained_is_not_the_result_of_the_whole(lines, has_result):
    body = "Drawing time drops from 90 ms to 80 ms."
    radar = change("Add a radar overlay", lines=300, pull=4)
    step = change("Share the buffers", Kind.PERFORMANCE, lines=lines, body=body, pull=4)
    assert bool(profile_of(radar, step).projects[0].result) is has_result


@pytest.mark.parametrize(
    ("subject", "words"),
    [("fix: tide loader hangs on exit", "the fix “"), ("fix: keep the quiet mode", "of “Keep")],
)
def test_a_lead_calls_a_title_a_fix_only_where_it_would_read_as_a_fault(subject, words):
    assert words in lead_of(change(subject, Kind.FIX))


def test_a_theme_keeps_the_verb_that_all_of_its_titles_have():
    titles = [f"Optimize the tide loader for {place}" for place in ("ports", "bays", "seas")]
    work = [change(t, Kind.REFACTOR, on=f"2025-0{n}-10") for n, t in enumerate(titles, 3)]
    assert profile_of(*work).projects[0].title == "Optimize tide loader"
