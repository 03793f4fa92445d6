"""Reading what a commit says of itself in its files: changelog entries and new definitions.

Patches are costly, so only the few files that can hold such words are read. Which those are
depends on the commit alone, never on the settings or on what is already stored.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice

from bot.analysis import changelog
from bot.analysis.definitions import has_definitions, new_definitions
from bot.analysis.facts import Definition, FileChange, Kind, Notes
from bot.analysis.files.rules import built_in_rule
from bot.analysis.kinds.roles import Role, role_of
from bot.git.objects import Git
from bot.git.patches import read_hunks

# Raise it when notes are read in a new way, so that all are read again.
VERSION = 1
MOST_DEFINITIONS = 20
SOURCE_BYTES = 256 * 1024

_FEWEST_LINES = 3  # of a definition with its docs
_ADDS_A_NAME = re.compile(
    r"(?:^|: |\b(?i:add(?:s|ed|ing)?|new|implement|introduce|expose|support for) )"
    r"(?:`|[\w.:{},]{0,60}(?:[a-z]_[a-z]|[a-z][A-Z][a-z]|\w\(\)|\w::\w))"
)

Described = tuple[str, str, Kind, Sequence[FileChange]]  # sha, subject, kind and files


def read_notes(git: Git, commits: Sequence[Described]) -> dict[str, Notes]:
    """The notes of those commits that have any."""
    entries, definitions = _entries(git, commits), _definitions(git, commits)
    return {
        sha: Notes(entries.get(sha, ()), definitions.get(sha, ()))
        for sha in entries.keys() | definitions.keys()
    }


def _entries(git: Git, commits: Sequence[Described]) -> dict[str, tuple[str, ...]]:
    wanted: dict[tuple[str, str], FileChange] = {}
    for sha, _, _, files in commits:
        logs = [file for file in files if file.status != "R" and changelog.is_changelog(file)]
        if len(logs) <= changelog.MOST_ENTRIES:
            wanted |= {(sha, file.path): file for file in logs}
    found: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for sha, hunk in read_hunks(git, wanted):
        is_fragment = changelog.is_a_fragment(wanted[sha, hunk.path])
        entries = changelog.entries_in(hunk.new, is_fragment=is_fragment)
        # An entry that replaces another is a correction of other work's words.
        corrected = len(changelog.entries_in(hunk.old, is_fragment=False))
        found[sha] |= dict.fromkeys(entries[corrected:])
    return {sha: tuple(e) for sha, e in found.items() if 0 < len(e) <= changelog.MOST_ENTRIES}


def _definitions(git: Git, commits: Sequence[Described]) -> dict[str, tuple[Definition, ...]]:
    wanted = [
        (sha, subject, file)
        for sha, subject, kind, files in commits
        if kind is Kind.FEATURE
        for file in _source_files(subject, files)
    ]
    specs = [spec for sha, _, file in wanted for spec in _specs(sha, file)]
    blobs = (blob for _, blob in git.read_blobs(specs, SOURCE_BYTES))
    found: defaultdict[str, list[Definition]] = defaultdict(list)
    for sha, subject, file in wanted:
        versions = [next(blobs) for _ in _specs(sha, file)]
        texts = [blob.decode(errors="replace") for blob in versions if blob is not None]
        if len(texts) == len(versions):
            found[sha] += islice(new_definitions(file.path, *texts), MOST_DEFINITIONS)
            found[sha].sort(key=lambda definition: definition.name not in subject)
    return {sha: tuple(each[:MOST_DEFINITIONS]) for sha, each in found.items() if each}


def _source_files(subject: str, files: Sequence[FileChange]) -> list[FileChange]:
    """The largest new one; or the two that grew most, where the subject adds a name from code."""
    statuses, most = ("AM", 2) if _ADDS_A_NAME.search(subject) else ("A", 1)
    grown = [f for f in files if f.status in statuses and f.added - f.deleted >= _FEWEST_LINES]
    grown.sort(key=lambda file: file.deleted - file.added)
    sources = (
        file
        for file in grown
        if has_definitions(file.path)
        and not (file.is_link or built_in_rule(file.path, {}))
        and role_of(file.path) is Role.CODE
    )
    return list(islice(sources, most))


def _specs(sha: str, file: FileChange) -> list[str]:
    """The file as the commit left it, and then as it was before."""
    return [f"{sha}:{file.path}", *([f"{sha}^:{file.path}"] if file.status == "M" else [])]
