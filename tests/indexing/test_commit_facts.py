import pytest

from bot.git.diffs import SWEEPING_FILES
from bot.git.objects import Git
from bot.indexing.commit_facts import FOR_A_SUMMARY, FOR_THE_NETWORK, read_new
from tests.support.repos import JO, lines


def test_shared_paths_are_the_same_whether_or_not_lines_are_counted(repo):
    half = SWEEPING_FILES // 2
    repo.commit("Start", {f"old/{n}.py": f"number = {n}\n" for n in range(half)})
    repo.git("mv", "old", "new")
    repo.commit("Move just few enough", {"new/0.py": "number = 0\n"})
    repo.git("mv", "new", "newer")
    repo.commit("Move too many", {"extra.py": "pass\n"})
    git, shas = Git(repo.path / ".git"), repo.git("rev-list", "--reverse", "HEAD").split()
    alone, with_lines = (
        [sorted(facts.paths) for facts in read_new(git, shas, stages)]
        for stages in (FOR_THE_NETWORK, FOR_THE_NETWORK | FOR_A_SUMMARY)
    )
    assert alone == with_lines
    assert list(map(len, alone)) == [half, SWEEPING_FILES, 0]


C = "// Adds.\nint add(int *a) {\n  return 1;\n}\n"
RUST = "fn add() {\n    1\n}\nmod tests {\n    const A: u8 = 1;\n}\n"


@pytest.mark.parametrize(
    ("path", "before", "after", "kind"),
    [
        ("a.c", C, C.replace("Adds", "Sums"), "docs"),
        ("a.c", C, C.replace("// Adds.\n", ""), "docs"),
        ("a.c", C, C.replace("return 1", "return 2"), "fix"),
        ("a.c", C, C.replace("  return", "  *a = 0;\n  return"), "fix"),
        ("a.c", C, C.replace("  return", "  // return"), "fix"),
        ("a.c", C, C.replace("  return 1;", "  /*\n  return 1;\n  */"), "fix"),
        ("a.c", "int a = 2\n  * 1000;\n", "int a = 2\n  * 1024;\n", "fix"),
        ("a.sh", "ls\r\n", "ls\n", "fix"),
        ("a.rs", RUST, RUST + "pub fn sub() {}\n", "fix"),
        (
            "a.rs",
            RUST.replace("tests", "latest"),
            RUST.replace("tests", "latest").replace("= 1", "= 2"),
            "fix",
        ),
        ("a.go", "package a\n", "//go:build linux\npackage a\n", "fix"),
        ("a.py", "a = 1\n", "# The first.\na = 1\n", "docs"),
        ("a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", "fix"),
        ("a.rs", RUST, RUST.replace("= 1", "= 2"), "test"),
        ("a.rs", RUST, RUST.replace("    1", "    2"), "fix"),
    ],
)
def test_a_fix_to_nothing_but_comments_or_tests_is_no_fix(repo, path, before, after, kind):
    repo.commit("Start", {path: before})
    sha = repo.commit("fix: wrong sum", {path: after})
    [facts] = read_new(Git(repo.path / ".git"), [sha], FOR_A_SUMMARY)
    assert facts.columns["kind"] == kind


def test_an_import_that_was_only_moved_or_is_in_a_test_earns_no_skill(cli, repo):
    repo.commit("Start", {"a.py": "import numpy\nimport os\n"}, author=JO)
    files = {"a.py": "import os\nimport redis\n" + lines(30), "b.py": "import numpy\n"}
    repo.commit("Add a cache", files | {"tests/test_a.py": "import torch\n"})
    skills = cli.profile(repo, "Mira Okafor")["skills"]
    assert [skill["name"] for skill in skills if skill["category"] == "library"] == ["Redis"]


def test_a_documentation_site_s_pages_show_no_language(cli, repo):
    repo.commit("Add a parser", {"a.py": lines(30)})
    repo.commit("Update the pages", {"docs/index.html": lines(900)})
    assert "HTML" not in [skill["name"] for skill in cli.profile(repo, "Mira Okafor")["skills"]]


@pytest.mark.parametrize(
    ("path", "is_quoted"),
    [("CHANGELOG-2.x.md", False), ("RELEASE_NOTES.md", False), ("news/7.md", True)],
)
def test_a_new_changelog_s_preamble_is_no_entry(cli, repo, path, is_quoted):
    words = "Every change to the tide charts is now recorded for sailors."
    repo.commit("Add tide charts", {"tides.py": lines(30, "x ="), path: f"{words}\n"})
    assert (cli.summary(repo)["projects"][0]["description"] == words) is is_quoted
