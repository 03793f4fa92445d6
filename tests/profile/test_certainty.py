import pytest
from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Kind, PullRequest
from bot.profile.spans import plain
from bot.render.highlights import facts
from tests.support.made_up import MIRA, ROBOT, TOMAS, change, profile_of, summary_of

FIX = Kind.FIX
TESTED = ["sea.py", "tests/test_sea.py"]


def leads(*work):
    return plain(profile_of(*work).overview), plain(summary_of(*work).overview)


@pytest.mark.parametrize(
    ("work", "said"),
    [
        (change("Add tide charts", files=TESTED), "1 feature"),
        (change("feat: tide charts", lines=2), "1 feature"),
        (change("Tide charts", pull=PullRequest(4, labels=("enhancement",))), "1 feature"),
        (change("Crash at low tide", FIX), "1 fix"),
        (change("fix: sort the tides", FIX, TESTED), "1 fix"),
    ],
)
def test_a_lead_counts_work_whose_kind_is_borne_out(work, said):
    assert all(f" {said} in 1 commit" in lead for lead in leads(work))


@pytest.mark.parametrize(
    "work",
    [
        change("Add tide charts"),
        change("Add a helper for tides", files=TESTED),
        change("Tide charts", files=TESTED),
        change("Avoid a second prompt", FIX, TESTED),
        change("Fix a compiler warning", FIX),
    ],
)
def test_a_lead_leaves_a_guessed_kind_to_the_totals(work):
    own, summary = leads(work)
    assert "It came to 1 commit." in own
    assert "had 1 commit by" in summary
    totals = profile_of(work).totals
    assert totals.features + totals.bugs == 1


def test_one_guess_in_eight_is_borne():
    sure = [change(f"Fix the sail{n}", FIX, [f"sail{n}.py"]) for n in range(7)]
    guessed = change("Sort the tides", FIX)
    assert "8 fixes in 8 commits" in leads(*sure, guessed)[0]
    assert "It came to 7 commits." in leads(*sure[:6], guessed)[0]


def test_work_that_says_it_fixes_but_is_no_fix_puts_the_count_in_doubt():
    work = change("Fix the keel", FIX), change("Fix a format error", Kind.CHORE, ["print.py"])
    assert "It came to 2 commits." in leads(*work)[0]


def test_steps_that_are_each_declared_a_feature_are_not_counted_as_several():
    titles = ("feat: add a codec registry", "feat: wire codecs into the reader")
    steps = [change(title, files=[f"part{n}.py"]) for n, title in enumerate(titles)]
    assert "It came to 2 commits." in leads(*steps)[0]


def test_a_theme_of_guessed_fixes_is_called_changes():
    titles = ("Sort the tide tables", "Trim the tide tables", "Round the tide tables")
    work = [change(t, FIX, ["sea.py"], on=f"2025-0{3 + n}-01") for n, t in enumerate(titles)]
    profile = profile_of(*work)
    assert "changes involving tide tables" in plain(profile.overview)
    assert facts(profile.projects[0])[0] == "3 changes"


def test_upkeep_that_may_be_a_feature_puts_the_count_in_doubt():
    missed = change("Handle value classes", Kind.REFACTOR, ["gen.py", "CHANGELOG.md"])
    missed = replace(missed, commit=replace(missed.commit, changelog=("Value classes work.",)))
    assert "It came to 2 commits." in leads(change("feat: add tide charts"), missed)[0]


def test_an_empty_commit_is_neither_counted_in_a_lead_nor_a_highlight():
    work = change("feat: add tide charts"), change("feat: a radar overlay", files=[])
    assert "It came to 2 commits." in leads(*work)[0]
    assert [project.title for project in profile_of(*work).projects] == ["Add tide charts"]


@pytest.mark.parametrize(("paths", "is_counted"), [(TESTED, True), (["sea.py"], False)])
def test_in_a_large_count_new_tests_bear_out_a_fix(paths, is_counted):
    fixes = [
        change(f"fix: remove the invalid prompt{n}", FIX, paths, on=f"2025-0{n}-10")
        for n in range(1, 9)
    ]
    assert ("8 fixes in 8 commits" in plain(profile_of(*fixes).overview)) is is_counted


@pytest.mark.parametrize("name", ["Orchard Inc.", "--global"])
def test_a_name_that_may_be_no_second_person_s_puts_the_count_of_people_in_doubt(name):
    work = change("Add undo"), change("Add redo", by=replace(TOMAS, name=name))
    assert "by about 2 people" in plain(summary_of(*work).overview)


def test_bare_handles_among_co_authors_are_not_listed_as_different_people():
    handles = [Person(slug, slug) for slug in ("quillon", "inesv")]
    lead = leads(change("Add undo", coauthors=[TOMAS, *handles]))[0]
    assert "wrote 1 commit with people including Tomas Lind." in lead


def test_a_bot_s_commit_is_not_said_to_be_co_authored_with_a_person():
    helped = tuple(change("Bump rope", by=who, coauthors=[MIRA]) for who in (TOMAS, ROBOT))
    assert "co-authored 2 commits." in plain(profile_of(coauthored=helped).overview)


def test_a_placeholder_is_no_co_author_in_a_lead():
    assert "wrote" not in leads(change("Add undo", coauthors=[Person("~1", "Test")]))[0]


def test_a_co_author_who_may_be_the_author_is_not_named():
    handle = Person("mokafor", "mokafor", "mokafor")
    profile = profile_of(change("Add undo", coauthors=[handle]), lookalikes=(handle,))
    assert "wrote" not in plain(profile.overview)


@pytest.mark.parametrize(("body", "labels"), [("Fixes #3", []), ("It was wrong.", ["fix"])])
def test_closing_an_issue_does_not_bear_out_a_fix(body, labels):
    [project] = profile_of(change("Keep the tide's source", FIX, TESTED, body=body)).projects
    assert facts(project) == labels


def test_a_prefix_alone_does_not_bear_out_a_small_count_of_fixes():
    assert "1 fix" not in leads(change("fix: sort the tides", FIX))[0]


def test_a_lead_gives_no_totals_where_most_commits_continue_earlier_work():
    begun = change("feat: add tide charts", on="2025-02-27", pull=4)
    steps = [change(f"Draw chart{n}", Kind.CHORE, pull=4) for n in range(3)]
    month = summary_of(*steps, change("Fix the keel", FIX, ["keel.py"]), earlier=(begun,))
    assert "had 4 commits" in plain(month.overview)


def test_a_pair_that_signs_as_one_is_no_further_person():
    pair = Person("pair", "Mira Okafor and Tomas Lind")
    month = summary_of(change("Add undo"), change("Add redo", by=pair))
    assert "by about 2 people" in plain(month.overview)


def test_a_copied_library_does_not_decide_the_language_that_someone_worked_in():
    own = [change(f"Draw chart{n}", files=[f"chart{n}.py"], lines=900) for n in range(8)]
    copied = [change(f"Copy rope {n}", files=["rope/knot.go"], lines=90_000) for n in range(2)]
    assert "worked in Python and Go." in leads(*own, *copied)[0]


def test_a_corrected_word_shows_no_second_language():
    work = change("Draw charts", files=["chart.go"], lines=9), change("Mend a word", lines=2)
    assert "They worked in Go." in leads(*work)[0]


def test_a_co_author_is_not_listed_again_under_a_short_name():
    short = Person("~2", "Tom Lind")
    work = change("Add undo", coauthors=[TOMAS]), change("Add redo", coauthors=[TOMAS, short])
    assert "wrote 2 commits with people including Tomas Lind." in leads(*work)[0]
