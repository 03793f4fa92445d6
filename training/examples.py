"""Labelled commits, read from clones and from files of harvested rows."""

import gzip
import re
from collections.abc import Iterator
from pathlib import Path

import msgspec

from bot.analysis.facts import Commit, FileChange, Kind
from bot.analysis.kinds.names import kind_named
from bot.analysis.subjects import parse
from bot.errors import InputError
from bot.git.checkout import LocalRepository
from bot.git.diffs import read_diffs
from bot.git.log import read_commits
from bot.git.objects import Git
from bot.git.process import GitError
from training.sources import Source, Split, labels, sources

CLONES_HELP = "where each clone is, such as 'clones/{owner}/{name}'"

_RECENT_COMMITS = 3000
_AUTOMATION = re.compile(r"\[bot\]|dependabot|renovate|jekyllbot|weblate|github.actions", re.I)
_BULLET = re.compile(r"\s*(?:[*-] )?")
# The words of the people-labelled sets.
_KIND_OF_ACTIVITY = {
    "corrective": Kind.FIX,
    "adaptive": Kind.FEATURE,
    "perfective": Kind.CHORE,
    "not_corrective": Kind.CHORE,
}


class Example(msgspec.Struct, frozen=True):
    repository: str
    subject: str
    body: str
    files: tuple[FileChange, ...]
    label: Kind


class _File(msgspec.Struct):
    path: str
    added: int
    deleted: int


class _Row(msgspec.Struct):
    repo: str
    message: str
    label: str
    files: list[_File] = []


def natural_examples(clones: str, split: Split) -> Iterator[Example]:
    for repository, kinds in labels(split).items():
        git = _open(clones, repository)
        try:
            commits = list(read_commits(git, kinds))
        except GitError as error:
            raise InputError(f"The clone of {repository} lacks a commit: {error}") from None
        for commit, kind in zip(_with_files(git, commits), kinds.values(), strict=True):
            yield Example(repository, commit.subject, commit.body, commit.files, kind)


def declared_examples(clones: str, split: Split) -> Iterator[Example]:
    """Commits whose author named their kind, with every such mark taken out of the message."""
    for source in sources(split):
        if source.declared:
            git = _open(clones, source.repository)
            for commit in _with_files(git, _sample_declared(git, source)):
                kind, subject = _declaration(commit.subject)
                if kind:
                    yield Example(
                        source.repository, subject, _unmarked(commit.body), commit.files, kind
                    )


def file_examples(path: Path) -> Iterator[Example]:
    try:
        with gzip.open(path) as file:
            rows = msgspec.json.Decoder(_Row).decode_lines(file.read())
    except (OSError, EOFError, msgspec.DecodeError) as error:
        raise InputError(f"{path} is not gzipped JSON lines of commits: {error}") from None
    for row in rows:
        kind = _KIND_OF_ACTIVITY.get(row.label) or kind_named(row.label)
        if kind is None:
            raise InputError(f"{path} has the label {row.label!r}, which names no kind.")
        subject, _, body = row.message.partition("\n")
        files = tuple(FileChange(file.path, file.added, file.deleted) for file in row.files)
        yield Example(row.repo, subject, body.strip(), files, kind)


def _declaration(subject: str) -> tuple[Kind | None, str]:
    read = parse(subject)
    return read.kind, read.unmarked


def _open(clones: str, repository: str) -> Git:
    owner, name = repository.split("/")
    path = clones.replace("{owner}", owner).replace("{name}", name)
    return LocalRepository(Path(path)).checkout().git


def _sample_declared(git: Git, source: Source) -> list[Commit]:
    """The lowest shas, which is as good as a random draw and needs no seed."""
    try:
        recent = git.run("rev-list", "--no-merges", f"-{_RECENT_COMMITS}", source.tip, "--")
    except GitError as error:
        raise InputError(f"The clone of {source.repository} lacks a commit: {error}") from None
    by_subject: dict[str, Commit] = {}
    for commit in read_commits(git, sorted(recent.decode().split())):
        kind, rest = _declaration(commit.subject)
        if kind not in (None, Kind.REVERT) and rest and not _AUTOMATION.search(commit.author.name):
            by_subject.setdefault(commit.subject, commit)
    return list(by_subject.values())[: source.declared]


def _with_files(git: Git, commits: list[Commit]) -> list[Commit]:
    diffs = read_diffs(git, [each.sha for each in commits])
    return [msgspec.structs.replace(commit, files=diffs[commit.sha].files) for commit in commits]


def _unmarked(body: str) -> str:
    """A squashed commit repeats its prefixes in its body, which would give the label away."""
    lines = []
    for line in body.split("\n"):
        text = _BULLET.sub("", line, count=1)
        kind, rest = _declaration(text)
        lines.append(line.removesuffix(text) + rest if kind else line)
    return "\n".join(lines)
