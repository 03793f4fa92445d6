"""Running `byline` in this process, as a person would at a shell."""

import json
import sys
from dataclasses import dataclass

import pytest

from bot.cli.main import main
from tests.support.repos import CLEAN_GIT, Repo


@dataclass
class Result:
    code: int
    out: str
    err: str


class CommandLine:
    def __init__(self, monkeypatch, capsys, folder):
        self._monkeypatch, self._capsys, self._folder = monkeypatch, capsys, folder
        self._caches = 0
        self.empty_cache()

    def empty_cache(self):
        self._caches += 1
        self.data_dir = self._folder / f"cache-{self._caches}"
        self._monkeypatch.setenv("BYLINE_DATA_DIR", str(self.data_dir))

    def run(self, *args):
        self._monkeypatch.setattr(sys, "argv", ["byline", *map(_argument, args)])
        with pytest.raises(SystemExit) as exit_:
            main()
        return Result(exit_.value.code, *self._capsys.readouterr())

    def output(self, *args):
        result = self.run(*args)
        assert result.code == 0, result.err
        return result.out

    def profile(self, repo, who, *options):
        options = ("--author", who, "--no-quality", "--format", "json", *options)
        return json.loads(self.output("profile", repo, *options))

    def summary(self, repo, *options):
        return json.loads(self.output("summary", repo, "--format", "json", *(options or ["--all"])))

    def commits(self, repo, *options):
        return [json.loads(line) for line in self.output("commits", repo, *options).splitlines()]

    def credits(self, repo):
        """Each person's name, commits and co-authored commits."""
        return sorted(
            (entry["person"]["name"], entry["totals"]["commits"], entry["totals"]["coauthored"])
            for entry in self.summary(repo)["contributors"]
        )


def line_counts(totals):
    return totals["lines_added"], totals["lines_deleted"], totals["lines_excluded"]


def _argument(value):
    return str(value.path if isinstance(value, Repo) else value)


@pytest.fixture
def cli(monkeypatch, capsys, tmp_path):
    for name, value in CLEAN_GIT.items():
        monkeypatch.setenv(name, value)
    for name in ("BYLINE_DEBUG", "BYLINE_LLM_URL", "BYLINE_LLM_MODEL"):
        monkeypatch.delenv(name, raising=False)
    return CommandLine(monkeypatch, capsys, tmp_path)


@pytest.fixture
def repo(tmp_path):
    return Repo(tmp_path / "engine")


@pytest.fixture
def clone(repo, tmp_path):
    """Clones `repo` with the given options, and returns the clone's path."""

    def make(*options):
        target = tmp_path / f"clone-{len(list(tmp_path.glob('clone-*')))}"
        repo.git("config", "uploadpack.allowFilter", "true")
        repo.git("clone", "-q", *options, repo.path.as_uri(), str(target))
        return target

    return make
