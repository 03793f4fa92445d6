import pytest

from bot.git.checkout import LocalRepository
from bot.git.diffs import read_diffs
from bot.quality.scores import Skip
from bot.quality.tracing.blame import horizon, trace_file
from bot.quality.tracing.origins import Origin, latest, traced_files
from tests.support.repos import Repo

CODE = """\
def total(prices, discount):
    subtotal = sum(price.amount for price in prices)
    reduced = apply_discount(subtotal, discount, rounding="down")
    return reduced + shipping_for(prices)
"""
FIXED = CODE.replace("down", "even")


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "shop")


def traces(repo, ignored=(), since=None):
    git = LocalRepository(repo.path).checkout().git
    fix, parent = repo.git("rev-parse", "HEAD", "HEAD^").split()
    files = traced_files(read_diffs(git, [fix])[fix].files)
    return [trace_file(git, fix, parent, file, frozenset(ignored), since) for file in files]


def origin(repo, **options):
    found = traces(repo, **options)
    assert all(trace is None or isinstance(trace, Origin) for trace in found)
    return (newest := latest(found)) and newest.sha


def test_the_latest_of_the_changed_lines_is_kept(repo):
    repo.commit("Add totals", {"a.py": CODE, "b.py": "RATE = 1\n"})
    later = repo.commit("Raise the rate", {"b.py": "RATE = 2\n"})
    repo.commit("Add a line that the fix leaves", {"a.py": CODE + "LIMIT = 3\n"})
    repo.commit("Fix", {"a.py": FIXED + "LIMIT = 3\n", "b.py": "RATE = 3\n"})
    assert origin(repo) == later


@pytest.mark.parametrize(
    "restyled",
    [
        CODE.replace("    ", "\t"),
        CODE.replace("\n", "\r\n"),
        CODE.replace('"down")', '"down")  # as the law asks'),
        CODE.replace('"down"', "'down'"),
        CODE.replace("(subtotal, ", "(\n        subtotal,\n        ").replace('")', '",\n    )'),
    ],
)
def test_a_restyling_is_passed_over(repo, restyled):
    first = repo.commit("Add totals", {"a.py": CODE})
    repo.commit("Restyle", {"a.py": restyled})
    repo.commit("Fix", {"a.py": restyled.replace("down", "even")})
    assert origin(repo) == first


def test_comments_and_blank_lines_in_the_fix_lead_nowhere(repo):
    code = 'int rate = 1;\n{}const char *url = "http://{}";\n'
    first = repo.commit("Add", {"a.c": code.format("", "a")})
    repo.commit("Explain", {"a.c": code.format("/*\n  where it lives\n*/\n\n// old\n", "a")})
    repo.commit("Fix", {"a.c": code.format("/*\n  its address\n*/\n", "b")})
    assert origin(repo) == first


def test_renames_and_moves_are_passed_over(repo):
    rest = "".join(f"SETTING_{number} = {number}\n" for number in range(30))
    first = repo.commit("Add totals", {"a.py": CODE + rest})
    repo.commit("Rename", {"a.py": None, "b c\té.py": CODE + rest})
    repo.commit("Reorder", {"b c\té.py": rest + CODE})
    repo.commit("Split", {"b c\té.py": rest, "-totals*.py": CODE})
    repo.commit("Fix", {"-totals*.py": FIXED})
    assert origin(repo) == first


def test_ignored_commits_are_passed_over(repo):
    first = repo.commit("Add totals", {"a.py": CODE})
    sweep = repo.commit("Rename a variable", {"a.py": CODE.replace("subtotal", "net")})
    repo.commit("Fix", {"a.py": FIXED.replace("subtotal", "net")})
    assert origin(repo) == sweep
    assert origin(repo, ignored=[sweep, "f" * 40]) == first


def test_a_fix_that_only_adds_code_has_no_origin_even_if_it_edits_a_test(repo):
    repo.commit("Add totals", {"a.py": CODE, "tests/test_a.py": "check(1)\n"})
    repo.commit("Fix", {"a.py": CODE + "guard()\n", "tests/test_a.py": "check(2)\n"})
    assert origin(repo) is None


def test_a_fix_that_deletes_a_file_is_traced(repo):
    first = repo.commit("Add totals", {"a.py": CODE})
    repo.commit("Fix", {"a.py": None})
    assert origin(repo) == first


def test_a_horizon_hides_only_older_origins(repo):
    root = repo.commit("Start", date="2025-01-01")
    first = repo.commit("Add totals", {"a.py": CODE}, date="2025-02-01")
    fix = repo.commit("Fix", {"a.py": FIXED}, date="2025-03-01")
    git = LocalRepository(repo.path).checkout().git
    assert horizon(git, fix, 1_737_000_000) == root
    assert origin(repo, since=root) == first
    assert origin(repo, since=first) is None


def test_the_end_of_a_shallow_clone_is_not_blamed(repo, tmp_path):
    repo.commit("Add totals", {"a.py": CODE})
    repo.commit("Something else")
    repo.commit("Fix", {"a.py": FIXED})
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), str(tmp_path / "short"))
    assert traces(Repo(tmp_path / "short")) == [Skip.SHALLOW]


def test_a_huge_file_is_skipped(repo):
    table = "x = 1\n" * 400_000
    repo.commit("Add", {"a.py": CODE + table})
    repo.commit("Fix", {"a.py": FIXED + table})
    assert traces(repo) == [Skip.UNREADABLE]
