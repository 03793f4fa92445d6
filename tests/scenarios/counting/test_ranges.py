"""`--range` and `--path` take the commits that git does."""

import csv
import json
import sqlite3

import pytest

from tests.support.on_github import Rendered
from tests.support.repos import ANN, JO, MIRA, Repo, lines

SAM = "Sam Reyes <7+sam@users.noreply.github.com>"


@pytest.fixture
def released(repo):
    """v1.0, then v1.0.1 on a branch of its own, then v1.1-rc1 and v1.1 on main."""
    repo.commit("Add the parser", {"core/parser.py": lines(30, "x =")}, date="2025-01-10")
    repo.git("tag", "v1.0")
    repo.commit("Add a `query` cache", {"core/cache.py": lines(20, "x =")}, date="2025-02-03")
    fix = repo.commit(
        "Fix a crash on empty input", {"core/parser.py": lines(32, "x =")}, date="2025-02-05"
    )
    repo.git("checkout", "-q", "-b", "stable", "v1.0")
    repo.git("cherry-pick", "-x", fix, GIT_COMMITTER_DATE="2025-02-06T12:00:00Z")
    repo.commit("Fix the old installer", {"setup.sh": lines(2)}, author=SAM, date="2025-02-07")
    repo.git("tag", "v1.0.1")
    repo.git("checkout", "-q", "main")
    repo.commit(
        f"feat!: read settings from TOML\n\nBREAKING CHANGE: INI files are\nno longer read.\n"
        f"Co-authored-by: {ANN}",
        {"core/settings.py": lines(9, "#"), "docs/settings.md": lines(4)},
        author=JO,
        date="2024-12-20",  # written before v1.0
        committed="2025-03-01",
    )
    repo.git("tag", "v1.1-rc1")
    repo.commit("docs: explain the cache", {"docs/cache.md": lines(5)}, date="2025-03-04")
    repo.git("tag", "v1.1")
    return repo


def shas(cli, repo, *options):
    return sorted(row["sha"] for row in cli.commits(repo, *options))


def by_git(repo, *arguments):
    return sorted(repo.git("rev-list", "--no-merges", *arguments).split())


def titles(items):
    return [item["title"] for item in items]


@pytest.mark.parametrize(
    ("asked", "meant"),
    [
        ("v1.0", "v1.0"),
        ("v1.0.1", "v1.0..v1.0.1"),
        ("v1.1-rc1", "v1.0.1..v1.1-rc1"),
        ("v1.1", "v1.0.1..v1.1"),
        ("v1.1..stable", "v1.1..stable"),
        ("v1.1~2..", "v1.1~2..HEAD"),
    ],
)
def test_a_range_holds_what_git_lists(cli, released, asked, meant):
    assert shas(cli, released, "--range", asked) == by_git(released, meant)
    assert cli.summary(released, "--range", asked)["totals"]["commits"] == len(
        by_git(released, meant)
    )


def test_a_release_branch_counts_nowhere_else_until_it_is_merged(cli, released):
    def outputs():
        return cli.summary(released), cli.profile(released, "mira@lumen.example")

    before = outputs()
    assert cli.profile(released, "sam", "--range", "v1.0.1")["totals"]["commits"] == 1
    released.git("tag", "bookmark")
    released.git("commit", "-q", "--amend", "--no-edit")  # so that no answer is a cached one
    released.git("reset", "-q", "--hard", "bookmark")
    assert outputs() == before
    assert "Sam" not in cli.output("people", released)

    released.git("merge", "-q", "--no-edit", "stable")
    warm = outputs()
    assert ("Sam Reyes", 1, 0) in cli.credits(released)
    cli.empty_cache()
    assert outputs() == warm


def test_the_summary_of_a_release_is_its_notes(cli, released):
    released.git("remote", "add", "origin", "https://github.com/lumen/engine")
    notes = cli.output("summary", released, "--range", "v1.1", "--format", "md")
    sections = dict(part.split("\n", 1) for part in notes.split("\n## ")[1:])
    assert notes.startswith("# lumen/engine: v1.0.1..v1.1\n")
    assert list(sections) == ["Breaking changes", "Features", "Fixes", "Thanks"]
    assert "“INI files are no longer read.”" in sections["Breaking changes"]
    assert notes.count("TOML") == 1
    assert "Add a `query` cache" in sections["Features"]
    assert "Explain the cache" in notes
    assert (notes.count("also in"), "· also in v1.0.1\n" in sections["Fixes"]) == (1, True)
    assert "\nReleased 4 March 2025 · [All commits](" in notes
    thanks = Rendered(sections["Thanks"]).text
    assert thanks.strip().splitlines()[:3] == [
        "Authors: Mira Okafor",
        "First-time authors: Jo Doe",
        "First-time co-authors: Ann Talbot",
    ]
    patch = cli.output("summary", released, "--range", "v1.0.1", "--format", "md")
    assert "**First-time authors:** Sam Reyes (@sam)" in patch


@pytest.mark.parametrize("format", ["text", "md", "html", "json", "svg"])
def test_every_format_says_what_it_is_of(cli, released, format):
    options = ("--range", "v1.1", "--path", "core", "--format", format)
    summary = cli.output("summary", released, *options)
    for text in (summary, cli.output("profile", released, "--author", "Jo Doe", *options)):
        assert all(words in text for words in ("v1.0.1", "v1.1", "core"))
        assert "whole history" not in text
    assert "released in v1.1" not in " ".join(summary.split())
    assert format == "svg" or "INI files are no longer read." in " ".join(summary.split())


def test_reverts_count_as_they_stood_at_the_release(cli, repo):
    def features(tag):
        return titles(cli.summary(repo, "--range", tag)["shipped"])

    repo.commit("Add the parser")
    repo.git("tag", "v1.0")
    undo = repo.commit("Add an undo stack", author=JO, date="2025-04-01")
    repo.git("tag", "v1.1")
    repo.git("revert", "--no-edit", undo, GIT_COMMITTER_DATE="2025-05-01T12:00:00Z")
    colours = repo.commit("Add coloured output", date="2025-05-02")
    repo.git("revert", "--no-edit", colours, GIT_COMMITTER_DATE="2025-05-03T12:00:00Z")
    repo.git("tag", "v1.2")
    repo.commit("Add coloured output", date="2025-06-01")
    repo.git("tag", "v1.3")
    assert features("v1.1") == ["Add an undo stack"]
    assert features("v1.2") == []
    assert any("undo stack" in t for t in titles(cli.summary(repo, "--range", "v1.2")["other"]))
    assert features("v1.3") == ["Reapply “Add coloured output”"]


def test_work_that_went_out_and_came_back_in_one_release_is_told_once(cli, repo):
    repo.commit("Add the parser")
    repo.git("tag", "v1.0")
    undo = repo.commit("Add an undo stack", {"undo.py": lines(9, "#")}, date="2025-04-01")
    for day in (2, 3):
        repo.git("revert", "--no-edit", undo, GIT_COMMITTER_DATE=f"2025-04-0{day}T12:00:00Z")
        undo = "HEAD"
    notes = cli.output("summary", repo, "--range", "v1.0..", "--format", "md")
    assert notes.count("undo stack") == 1


def test_a_pull_request_that_took_two_months_is_listed_once(cli, released):
    released.git("checkout", "-q", "-b", "prompts")
    released.commit("Fix the empty prompt", {"core/prompt.py": lines(9, "#")}, date="2025-04-28")
    for size, subject in enumerate(("Explain prompts", "Shorten the text"), 2):
        released.commit(subject, {"docs/prompt.md": lines(size)}, date="2025-06-02")
    released.git("checkout", "-q", "main")
    released.git("merge", "-q", "--no-ff", "-m", "Fix the empty prompt (#12)", "prompts")
    notes = cli.output("summary", released, "--range", "v1.1..", "--format", "md")
    assert notes.count("Fix the empty prompt") == 1


def test_an_empty_range_says_so(cli, released):
    assert "No commits in this range" in cli.output("summary", released, "--range", "v1.1..")


def test_a_fix_that_names_only_a_bot_is_in_the_notes(cli, released):
    bot = "mender[bot] <9+mender[bot]@users.noreply.github.com>"
    released.commit(
        "fix: stop a leak in the cache", {"core/cache.py": lines(21, "x =")}, author=bot
    )
    released.commit("fix(deps): update lumen to v2", {"Cargo.lock": lines(2)}, author=bot)
    notes = cli.output("summary", released, "--range", "v1.1..", "--format", "md")
    assert "## Features and fixes by automation\n\n- Stop a leak in the cache" in notes
    assert "lumen to v2" not in notes


@pytest.mark.parametrize("format", ["text", "md"])
def test_an_area_says_what_each_of_its_many_people_did_and_when(cli, repo, format):
    for number in range(41):
        files = {f"core/part{number}.py": lines(5, "#")}
        author = f"Dev{number} <dev{number}@lumen.example>"
        repo.commit(f"feat: add part {number}", files, author=author, date="2025-02-03")
    text = " ".join(cli.output("summary", repo, "--path", "core", "--format", format).split())
    people = text.partition("Contributors")[2]
    assert "Statistics" in people
    assert (people.count("1 feature; Feb 2025"), people.count("Contributed ")) == (41, 41)


def test_a_hidden_person_is_in_no_release_notes(cli, released):
    released.commit("Tune the bot", {".github/byline.yml": "hidden: [Jo Doe, Sam Reyes]\n"})
    for asked in ("v1.1", "v1.0.1"):
        for format in ("md", "json", "html", "csv", "text"):
            text = cli.output("summary", released, "--range", asked, "--format", format)
            assert not [w for w in ("Jo Doe", "Reyes", "TOML", "INI f", "installer") if w in text]


def test_one_release_reads_only_its_own_diffs(cli, released):
    cli.summary(released, "--range", "v1.1", "--path", "docs")
    [cache] = cli.data_dir.glob("cache/*.db")
    db = sqlite3.connect(cache)
    read = sorted(sha for (sha,) in db.execute("SELECT sha FROM commits WHERE files NOT NULL"))
    db.close()
    assert read == by_git(released, "v1.0.1..v1.1", "--", "docs")


def test_a_path_keeps_only_its_commits_and_their_lines_in_it(cli, released):
    released.commit("Add a corer", {"corer.py": lines(7, "#")}, author=ANN, date="2025-03-10")
    assert shas(cli, released, "--path", "./core/") == by_git(released, "main", "--", "core")
    cli.summary(released)  # The answer is the same once every diff has been read.
    assert cli.summary(released, "--path", "core")["totals"]["lines_added"] == 30 + 20 + 2 + 9
    both = ("--path", "docs", "--path", "corer.py")
    assert cli.summary(released, *both)["totals"]["lines_added"] == 4 + 5 + 7
    assert cli.profile(released, JO, "--path", "docs")["totals"]["lines_added"] == 4
    table = cli.output("summary", released, "--path", "core", "--format", "csv")
    rows = {row["name"]: row for row in csv.DictReader(table.splitlines())}
    assert list(rows["Mira Okafor"].items())[-3:] == [
        ("organisation", "lumen.example"),
        ("first_day", "2025-01-10"),
        ("last_day", "2025-02-05"),
    ]


def test_a_path_claims_no_break_and_no_releases_of_the_whole(cli, released):
    released.commit("Tune the parser", {"core/parser.py": lines(40, "x =")}, date="2025-05-20")
    released.commit("docs: add a guide", {"docs/guide.md": lines(5)}, date="2025-08-01")
    released.git("tag", "v1.2")
    lead = cli.summary(released, "--path", "docs", "--since", "2025-04")["summary"]
    assert "1 commit" in lead and "break" not in lead and "release" not in lead


def test_a_repository_without_the_path_is_named(cli, released, tmp_path):
    other = Repo(tmp_path / "docks")
    other.commit("Add berths", {"source/berths.py": lines(5, "#")}, date="2025-02-01")
    [warning] = cli.summary(released, other, "--path", "core")["warnings"]
    assert "docks" in warning and "touches those paths" in warning


def test_quality_is_measured_on_whole_commits_whatever_was_asked_first(cli, released):
    def quality(*options):
        options = ("--author", JO, "--format", "json", *options)
        return json.loads(cli.output("profile", released, *options))["quality"]

    assert quality("--path", "docs") == quality("--range", "v1.1") == quality()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--range", "v1.0.2"], "The nearest tags are v1.0, v1.0.1, v1.1"),
        (["--range", "1.0..v1.1"], "no tag, branch or commit '1.0'. The nearest tags are v1.0,"),
        (["--range", "main"], "give its start too, as in A..main"),
        (["--range", "v1.0...v1.1"], "two dots"),
        (["--range", "v1.1..v1.0"], "Write v1.0..v1.1"),
        (["--range", ""], "is not a range"),
        (["--range=--all..v1.1"], "no tag, branch or commit '--all'"),
        (["--range", "v1.1", "--since", "2025"], "--range"),
        (["--path", "cor"], "no commit touches that"),
        (["--path", "*.py"], "without wildcards"),
        (["--path", "../core"], "from the repository's root"),
        (["--path", ""], "from the repository's root"),
    ],
)
def test_wrong_input_names_its_cause(cli, released, arguments, message):
    result = cli.run("summary", released, *arguments)
    assert result.code == 2
    assert message in result.err


def test_a_pin_outside_the_range_is_refused(cli, released):
    first = released.git("rev-parse", "v1.0")
    result = cli.run("profile", released, "--author", MIRA, "--range", "v1.1", "--pin", first)
    assert "outside the range" in result.err
