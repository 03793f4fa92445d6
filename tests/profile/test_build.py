import re
from datetime import date

import msgspec
from msgspec.structs import replace

from bot.analysis.changes import Person, Repository
from bot.analysis.facts import Kind
from bot.analysis.period import Period
from bot.profile.build import build_profile
from bot.profile.inputs import Contribution
from bot.profile.spans import plain
from tests.support.made_up import (
    HIDDEN,
    MIRA,
    ORCHARD,
    ROBOT,
    TOMAS,
    YUKI,
    change,
    profile_of,
    review,
)

FIX, REVERT = Kind.FIX, Kind.REVERT


def test_one_commit_reads_well():
    only = change("Updating the means (#4)", body="Accuracy: .61 -> .74", pull=4)
    profile = profile_of(only)
    assert plain(profile.overview) == (
        "Mira Okafor’s work on acme/orchard in March 2025 consisted of “Updating the means”."
        " It came to 1 commit. They worked in Python."
    )
    assert [(span.ref.sha, span.ref.pull) for span in profile.overview if span.ref] == [
        (only.sha, 4)
    ]
    assert "0.61 -> 0.74" in profile.projects[0].result.text


def test_the_lead_says_whether_they_built_a_thing_or_mended_it():
    lead = plain(
        profile_of(
            change("Fix tide tables for leap years", FIX, ["sea.py"], lines=400),
            change("Fix the order of tide tables", FIX, ["sea.py"], on="2025-05-01"),
            change("Fix gaps in tide tables", FIX, ["sea.py"], on="2025-05-20"),
            change("Add a radar overlay", files=["radar.py"]),
            change("Fix a typo", Kind.DOCS, ["README.md"], lines=1),
        ).overview
    )
    assert "in March and May 2025 centred on a radar overlay and fixes to tide tables." in lead


def test_a_month_leads_with_what_matters_and_says_with_whom():
    profile = profile_of(
        change("Update the guide", Kind.DOCS, ["docs/guide.md"], lines=900),
        change("Fix the help message", FIX, ["cli/help.py"], lines=1),
        change("Fix crash on empty input", FIX, ["io/read.py"], lines=4),
        change("feat: add streaming mode", files=["+stream.py"], lines=300, coauthors=[TOMAS]),
        reviews_given=(review(MIRA, YUKI, 8),),
    )
    assert plain(profile.months[0].summary) == (
        "Contributed 1 feature and 2 fixes in 4 commits. The work included the streaming mode."
        " Wrote 1 commit with Tomas Lind and reviewed 1 pull request."
    )
    assert [one.title for one in profile.months[0].highlights][:2] == [
        "Add streaming mode",
        "Fix crash on empty input",
    ]


def test_a_thousand_commits_take_a_paragraph():
    changes = [
        change(
            f"Add the m{n} model graph", files=[f"+zoo/m{n}.py"], on=f"2025-{1 + n // 100:02}-05"
        )
        for n in range(1000)
    ]
    profile = profile_of(*changes)
    overview = plain(profile.overview)
    assert "consisted of “Model graph”. It came to 1,000 commits." in overview
    assert max(len(overview), *(len(plain(m.summary)) for m in profile.months)) < 600


def test_a_recurring_phrase_is_whole():
    titles = [f"Add m{n} Model Graph Sample for v{n}" for n in range(12)]
    profile = profile_of(*(change(t, files=[f"+zoo/m{n}.py"]) for n, t in enumerate(titles)))
    assert [(one.title, one.items) for one in profile.projects] == [("Model Graph Sample", 12)]


def test_the_opening_counts_other_work_and_only_the_months_of_their_commits():
    profile = profile_of(
        change("feat: add undo"),
        change("Update the guide", Kind.DOCS, ["docs/guide.md"]),
        change("Pin the compiler", Kind.BUILD, ["Makefile"]),
        coauthored=(change("Add redo", by=TOMAS, coauthors=[MIRA], on="2025-08-01"),),
    )
    assert plain(profile.overview).startswith(
        "Mira Okafor’s work on acme/orchard in March 2025 included “Add undo”. It came to 1"
        " feature and 2 other changes in 3 commits."
    )


def test_the_opening_names_only_the_repositories_of_their_commits():
    other = Repository("acme/harbor")
    helped = change("Add redo", by=TOMAS, coauthors=[MIRA], repository=other)
    own = Contribution(ORCHARD, MIRA, authored=(change("Add undo"),))
    profile = build_profile([own, Contribution(other, MIRA, coauthored=(helped,))], Period())
    assert "work on acme/orchard in March" in plain(profile.overview)


def test_a_month_does_not_repeat_its_list_as_prose():
    changes = [change(f"feat: add a {part}", files=[f"{part}.py"]) for part in ("lexer", "linker")]
    assert plain(profile_of(*changes).months[0].summary) == "Contributed 2 features in 2 commits."


def test_no_work_and_only_helping_are_said_plainly():
    assert plain(profile_of().overview) == "Mira Okafor has no work on record in this period."
    shared = change("Add undo", by=TOMAS, coauthors=[MIRA])
    profile = profile_of(coauthored=(shared,))
    assert (profile.totals.coauthored, profile.totals.lines, profile.totals.features) == (1, 0, 0)
    assert profile.projects == ()
    assert "co-authored “Add undo” with Tomas Lind" in plain(profile.overview)


def test_reverted_work_is_marked_until_it_lands_again():
    cache = change("Add a result cache")
    body = f"This reverts commit {cache.sha}."
    revert = change('Revert "Add a result cache"', REVERT, by=TOMAS, body=body, on="2025-03-11")
    month = profile_of(cache, reverts=(revert,)).months[0]
    assert month.items[0].reverted_by.sha == revert.sha
    assert month.highlights == ()
    again = change('Reland "Add a result cache"', on="2025-03-13")
    (item,) = profile_of(cache, again, reverts=(revert,)).months[0].items
    assert (item.reverted, len(item.commits)) == (False, 2)


def test_a_later_fix_does_not_hide_a_revert():
    cache = change("Add a result cache", files=["+cache.py"])
    revert = change("Undo", REVERT, by=TOMAS, body=f"Reverts {cache.sha}", on="2025-03-11")
    docs = change("Document the result cache", Kind.DOCS, ["README.md"], on="2025-03-12")
    (item,) = profile_of(cache, docs, reverts=(revert,)).months[0].items
    assert item.reverted


def test_a_commit_that_a_fork_shares_counts_once():
    fork = Repository("mira/orchard")
    shared = change("Add undo", coauthors=[TOMAS])
    own = change("Add redo", files=["ui/redo.ts"], on="2025-05-02", repository=fork)
    profile = build_profile(
        [
            Contribution(ORCHARD, MIRA, authored=(shared,), others=(TOMAS, YUKI)),
            Contribution(
                fork, MIRA, authored=(replace(shared, repository=fork), own), others=(TOMAS,)
            ),
        ],
        Period(),
    )
    assert (profile.totals.commits, profile.totals.features, profile.totals.lines) == (2, 2, 40)
    assert [(r.totals.commits, r.first_month, r.skills) for r in profile.repositories] == [
        (1, "2025-03", ("Python",)),
        (1, "2025-05", ("TypeScript",)),
    ]
    assert [(one.person, one.coauthored) for one in profile.network.closest] == [(TOMAS, 1)]
    assert profile.network.people == 2
    assert {one.commits[0].repository for one in profile.projects} == {ORCHARD.name, fork.name}


def test_the_network_is_closest_first_and_names_nobody_hidden():
    noor = Person("noor", "Noor Haddad")
    network = profile_of(
        change("Add undo", coauthors=[YUKI, HIDDEN]),
        reviews_received=(review(TOMAS, MIRA, 1),),
        shared_files=((noor, 40), (ROBOT, 90), (HIDDEN, 9)),
        organisations=(("acme.example", (TOMAS, HIDDEN)),),
        others=(TOMAS, YUKI, noor, HIDDEN, ROBOT),
    ).network
    assert [one.person for one in network.closest] == [YUKI, TOMAS, noor]
    assert (network.organisations[0].people, network.people) == (2, 4)


def test_a_file_that_everybody_touches_makes_no_network():
    crowd = tuple((Person(f"p{n}", f"Person {n}"), 1 + n % 2) for n in range(20))
    network = profile_of(
        change("Add undo", coauthors=[YUKI]), shared_files=(*crowd, (TOMAS, 3))
    ).network
    assert [one.person for one in network.closest] == [YUKI, TOMAS]


def test_nothing_names_a_hidden_person_their_work_or_an_address():
    secret = change("Add the lantern", by=HIDDEN, coauthors=[MIRA])
    own = change("Add the idea of @quietone and Quinn Harlow for jo@mail.example")
    revert = change("Undo", REVERT, by=HIDDEN, body=f"This reverts commit {own.sha}.")
    profile = profile_of(own, coauthored=(secret,), reverts=(revert,), others=(HIDDEN,))
    text = msgspec.json.encode(profile).decode()
    assert not re.search(f"lantern|quietone|Quinn|mail.example|{secret.sha}|{revert.sha}", text)
    assert profile.totals.coauthored == 1
    assert profile.months[0].items[0].reverted


def test_a_period_does_not_count_again_what_began_before_it():
    begun = change("Add a writer", pull=7, on="2025-02-27")
    ended = change("Add a button", pull=7, on="2025-03-02")
    work = Contribution(ORCHARD, MIRA, authored=(ended,), earlier=(begun,))
    profile = build_profile([work], Period(since=date(2025, 3, 1)))
    assert (profile.totals.commits, profile.totals.features) == (1, 0)
    assert plain(profile.months[0].summary).endswith(" Continued earlier work on “Add a writer”.")


def test_new_line_endings_show_no_language():
    endings = change("Use LF", Kind.CHORE, ["page.ts"], lines=900)
    endings = replace(endings, lines_deleted=900)
    assert "They worked in Python." in plain(profile_of(endings, change("Add undo")).overview)


def test_a_name_with_a_comma_is_one_name_in_a_list():
    partner = replace(TOMAS, name="Tomas Lind, Orchard")
    lead = plain(profile_of(change("Add undo", coauthors=[partner, YUKI])).overview)
    assert "with “Tomas Lind, Orchard” and Yuki" in lead
