"""Which commit last gave real meaning to the lines that a fix changed."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from itertools import groupby

from msgspec import Struct

from bot.analysis.facts import FileChange
from bot.git.diffs import raise_unless_absence
from bot.git.objects import Git, as_lines
from bot.git.patches import unquoted
from bot.git.process import GitError, GitTimeoutError
from bot.quality.scores import Skip
from bot.quality.tracing.edits import SECONDS_FOR_A_FILE, Hunk, UnreadableError, read_hunks
from bot.quality.tracing.origins import Origin

_MOST_BLAMES = 6
_MOST_RANGES = 1000
# Git sees a move only in a run of some length, so a line's neighbours are blamed with it.
_NEIGHBOURS = 3
_ENTRY = re.compile(rb"([0-9a-f]{40,64}) (\d+) (\d+) (\d+)")


class _Suspect(Struct):
    """Some lines of one file, as the commit that blame gave them to left them."""

    origin: Origin
    path: str
    previous: tuple[str, str] | None  # the commit and the path before it
    lines: set[int]


def horizon(git: Git, sha: str, before: int) -> str | None:
    """The newest first-parent ancestor that was committed before the given time."""
    if before <= 0:
        return None
    found = git.run("rev-list", "--first-parent", "-1", f"--min-age={before}", sha)
    return found.decode().strip() or None


def trace_file(
    git: Git,
    fix: str,
    parent: str,
    file: FileChange,
    ignored: frozenset[str] = frozenset(),
    since: str | None = None,
) -> Origin | Skip | None:
    """The latest commit behind the code that `fix` changed or removed in one file.

    Blame stops at the commit `since`, which makes it much cheaper; older origins give None.
    """
    path = file.old_path or file.path
    after = None if file.status == "D" else f"{fix}:{file.path}"
    try:
        hunks = read_hunks(git, f"{parent}:{path}", after, path)
        lines = {line for hunk in hunks if not hunk.is_cosmetic for line in hunk.old_code}
        return _latest_origin(git, parent, path, lines, ignored, since)
    except (UnreadableError, GitTimeoutError):
        return Skip.UNREADABLE
    except GitError as error:
        raise_unless_absence(error)
        return Skip.ABSENT


def _latest_origin(
    git: Git, start: str, path: str, lines: set[int], ignored: frozenset[str], since: str | None
) -> Origin | Skip | None:
    suspects = _blame(git, start, path, lines, ignored, since)
    blames = 1
    while suspects:
        suspect = max(suspects, key=lambda suspect: suspect.origin)
        suspects.remove(suspect)
        sha = suspect.origin.sha
        if sha in git.shallow:
            return Skip.SHALLOW  # it is blamed for all that came before it
        if sha in ignored or _is_merge(git, sha):
            continue
        if suspect.previous is None or blames == _MOST_BLAMES:
            return suspect.origin
        parent, old_path = suspect.previous
        hunks = read_hunks(git, f"{parent}:{old_path}", f"{sha}:{suspect.path}", suspect.path)
        earlier = _before_reformatting(suspect.lines, hunks)
        if earlier is None:
            return suspect.origin
        suspects += _blame(git, parent, old_path, earlier, ignored, since)
        blames += 1
    return None


def _before_reformatting(lines: set[int], hunks: list[Hunk]) -> set[int] | None:
    """Where these lines stood before a commit, if it changed only their layout or comments."""
    cosmetic = [hunk for hunk in hunks if hunk.is_cosmetic and not lines.isdisjoint(hunk.new)]
    if not lines <= {line for hunk in cosmetic for line in hunk.new}:
        return None
    return {line for hunk in cosmetic for line in hunk.old_code}


def _is_merge(git: Git, sha: str) -> bool:
    return len(git.run("rev-parse", f"{sha}^@").split()) > 1


def _blame(
    git: Git, start: str, path: str, lines: set[int], ignored: frozenset[str], since: str | None
) -> list[_Suspect]:
    if not lines or start == since:
        return []
    around = {line + step for line in lines for step in range(-_NEIGHBOURS, _NEIGHBOURS + 1)}
    ranges = [f"-L{first},{last}" for first, last in _ranges(line for line in around if line > 0)]
    if len(ranges) > _MOST_RANGES:
        raise UnreadableError
    with tempfile.NamedTemporaryFile() as skipped:
        skipped.write(as_lines(ignored))
        skipped.flush()
        output = git.run(
            *("blame", "--incremental", "--root", "-w", "-M", "-C", *ranges),
            f"--ignore-revs-file={skipped.name}",
            *(start, *([f"^{since}"] if since else ()), "--", path),
            timeout=SECONDS_FOR_A_FILE,
        )
    return _parse(output, lines)


def _parse(output: bytes, wanted: set[int]) -> list[_Suspect]:
    """Each entry ends with a file name. Only a commit's first one describes it."""
    described: dict[bytes, dict[bytes, bytes]] = {}
    suspects: dict[tuple[bytes, bytes], _Suspect] = {}
    rows = iter(output.split(b"\n"))
    for row in rows:
        if not (entry := _ENTRY.fullmatch(row)):
            continue
        fields: dict[bytes, bytes] = {}
        while b"filename" not in fields:
            name, _, value = next(rows).partition(b" ")
            fields[name] = value
        commit = described.setdefault(entry[1], fields)
        then, now, length = map(int, entry.groups()[1:])
        lines = {then + step for step in range(length) if now + step in wanted}
        if b"boundary" in commit or not lines:
            continue
        parent, _, old_path = fields.get(b"previous", b"").partition(b" ")
        times = (min(int(commit[key]), 2**62) for key in (b"committer-time", b"author-time"))
        fresh = _Suspect(
            Origin(next(times), next(times), entry[1].decode()),
            unquoted(fields[b"filename"]),
            (parent.decode(), unquoted(old_path)) if parent else None,
            set(),
        )
        suspect = suspects.setdefault((entry[1], fields[b"filename"]), fresh)
        suspect.lines |= lines
    return list(suspects.values())


def _ranges(lines: Iterable[int]) -> Iterator[tuple[int, int]]:
    for _, run in groupby(enumerate(sorted(lines)), lambda pair: pair[1] - pair[0]):
        numbers = [line for _, line in run]
        yield numbers[0], numbers[-1]
