import threading

import pytest

from bot.git.diffs import read_diffs
from bot.git.log import read_graph
from bot.git.process import GitError
from bot.git.sources import open_source
from bot.indexing import head_start as module
from bot.indexing.clones import open_clone
from bot.indexing.head_start import head_start
from tests.support.repos import Repo


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """A repository that takes three batches, and its commits, newest first."""
    repo = Repo(tmp_path_factory.mktemp("orchard"))
    return repo, [repo.commit(f"Add part {number}") for number in range(45)][::-1]


@pytest.fixture
def source(history, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "cores", lambda: 2)
    return open_source(str(history[0].path), tmp_path)


class Watched:
    """`read_diffs`, whose first call lasts until there is a second."""

    def __init__(self, first_fails=False):
        self.calls, self.first_fails = [], first_fails
        self.begun, self.overtaken = threading.Event(), threading.Event()

    def __call__(self, git, shas):
        self.calls.append(list(shas))
        if self.begun.is_set():
            self.overtaken.set()
        else:
            self.begun.set()
            assert self.overtaken.wait(60)
            if self.first_fails:
                git.run("cat-file", "-p", "absent")
        return read_diffs(git, shas)


def test_each_commit_is_read_once_and_the_newest_before_anyone_asks(history, source, tmp_path):
    shas, git, watched = history[1], source.checkout.git, Watched()
    with head_start(watched, source, tmp_path) as read:
        assert watched.begun.wait(60)
        found = read(git, shas[10:30]) | read(git, shas[:10]) | read(git, shas[30:])
        assert watched.calls == [shas[:20], shas[20:30], [], shas[30:]]
        assert found == read_diffs(git, shas) == read(git, shas)


def test_the_graph_that_was_read_early_is_the_graph(history, source, tmp_path):
    git, tip = source.checkout.git, source.checkout.tip
    with head_start(read_diffs, source, tmp_path):
        assert list(read_graph(git, tip, since=history[1][2])) == history[1][:2]
        early = read_graph(git, tip)
    assert list(early) == history[1]
    assert early == read_graph(git, tip)


def test_an_early_failure_reaches_whoever_asks(history, source, tmp_path):
    watched = Watched(first_fails=True)
    with head_start(watched, source, tmp_path) as read:
        assert watched.begun.wait(60)
        with pytest.raises(GitError, match="cat-file"):
            read(source.checkout.git, history[1])


def test_another_clone_of_the_same_commits_is_read_for_itself(history, source, tmp_path):
    repo, shas = history
    repo.git("clone", "-q", "--depth=1", repo.path.as_uri(), str(tmp_path / "shallow"))
    shallow, watched = open_source(str(tmp_path / "shallow"), tmp_path), Watched()
    with head_start(watched, source, tmp_path) as read:
        assert watched.begun.wait(60)
        assert read(shallow.checkout.git, shas[:1])[shas[0]].files == ()


def test_a_history_that_was_read_before_gets_no_head_start(history, source, tmp_path):
    open_clone(str(history[0].path), tmp_path)
    with head_start(read_diffs, source, tmp_path) as read:
        assert read is read_diffs
