import pytest

from tests.support.repos import JO, Repo, lines


@pytest.fixture
def work(repo):
    """Mira's large feature, her small fix in pull request 7, her reverted 8, and Jo's 9."""
    repo.commit("Add a streaming parser (#6)", {"parser.py": lines(300, "#")}, date="2025-02-10")
    repo.small = repo.commit("Fix a typo (#7)", {"notes.md": lines(1)}, date="2025-03-10")
    gone = repo.commit("Add themes (#8)", {"theme.py": lines(9, "#")}, date="2025-03-11")
    repo.commit(f"Revert themes\n\nThis reverts commit {gone}.", author=JO, date="2025-03-12")
    repo.commit("Add a lexer (#9)", author=JO, date="2025-03-13")
    return repo


def test_a_pinned_commit_or_pull_request_is_the_first_highlight(cli, work):
    def first(*options):
        return cli.profile(work, "Mira Okafor", *options)["projects"][0]["commits"][0]

    for ref in (work.small[:8].upper(), "#7", "7", f"https://git.example/a/b/commit/{work.small}"):
        assert first("--pin", ref) == work.small
    assert first() != work.small


def test_a_merge_stands_for_the_work_that_it_brought(cli, work):
    work.git("checkout", "-qb", "side")
    brought = work.commit("Tidy the notes", {"notes.md": lines(2)})
    work.git("checkout", "-q", "-")
    work.git("-c", "user.name=Jo", "-c", "user.email=jo@lumen.example", "merge", "--no-ff", "side")
    projects = cli.profile(work, "Mira Okafor", "--pin", work.head)["projects"]
    assert brought in projects[0]["commits"]


def test_a_pin_that_cannot_hold_says_why(cli, work, tmp_path):
    other = Repo(tmp_path / "site")
    other.commit("Add a home page (#7)")
    for options, message in [
        (["--pin", "the parser"], "takes a commit's hash"),
        (["--pin", "#70"], "no such commit"),
        (["--pin", "#9"], "not Mira Okafor's work"),
        (["--pin", "#8"], "reverted"),
        (["--pin", "#6", "--since", "2025-03"], "from 2025-02-10, outside the period"),
        ([other, "--pin", "#7"], "ambiguous. Give one of: engine#7, site#7"),
    ]:
        result = cli.run("profile", work, *options, "--author", "Mira Okafor", "--no-quality")
        assert (result.code, result.out) == (2, "")
        assert message in result.err
    both = cli.profile(work, "Mira Okafor", other, "--pin", "engine#7")
    assert both["projects"][0]["commits"] == [work.small]
