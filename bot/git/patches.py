"""The lines that commits changed."""

import codecs
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import chain

from bot.analysis.facts import Hunk
from bot.decoding import decode_bytes
from bot.git.diffs import DIFF_TREE, raise_unless_absence, replace_absent_blobs
from bot.git.objects import Git, as_lines, split_fields
from bot.git.process import GitError

_LINE_BYTES = 1000
_PATHS_AT_ONCE = 200  # they go on the command line
_PATCH = (
    *("-p", "-U0", "--no-prefix", "--irreversible-delete"),
    # So that no changed line can pass for a file's header.
    *("--output-indicator-new=>", "--output-indicator-old=<"),
)


def read_changed_lines(
    git: Git, shas: Sequence[str], wanted: Callable[[str], bool]
) -> Iterator[tuple[str, Hunk]]:
    """Yields a commit, and all that it changed in one of the wanted paths as one hunk."""
    if not shas:
        return
    try:
        yield from _read(git, shas, wanted)
    except GitError as error:
        raise_unless_absence(error)
        # Nothing is yielded before git has finished, so nothing is repeated.
        replace_absent_blobs(git, shas)
        yield from _read(git, shas, wanted)


def _read(
    git: Git, shas: Sequence[str], wanted: Callable[[str], bool]
) -> Iterator[tuple[str, Hunk]]:
    output = git.stream(*DIFF_TREE, "-M", *_PATCH, input=as_lines(shas))
    commits = {sha.encode() for sha in shas}
    sha, hunk = "", None
    for line in split_fields(output, _LINE_BYTES, b"\n"):
        if line.startswith((b"<", b">")):
            if hunk:
                side = hunk.new if line.startswith(b">") else hunk.old
                side.append(line[1:].decode(errors="replace").removesuffix("\r"))
        elif line.startswith(b"+++ ") or line in commits:
            if hunk:
                yield sha, hunk
            hunk = None
            if line in commits:
                sha = line.decode()
            elif wanted(path := unquoted(line[4:])):
                hunk = Hunk(path, "", [], [])
    if hunk:
        yield sha, hunk


def read_hunks(git: Git, files: Collection[tuple[str, str]]) -> Iterator[tuple[str, Hunk]]:
    """Each hunk in these files (a commit and a path), with its commit."""
    listed = list(files)
    for start in range(0, len(listed), _PATHS_AT_ONCE):
        yield from _read_hunks(git, listed[start : start + _PATHS_AT_ONCE])


def _read_hunks(git: Git, files: Sequence[tuple[str, str]]) -> Iterator[tuple[str, Hunk]]:
    wanted = set(files)
    shas = list(dict.fromkeys(sha for sha, _ in files))
    command = (*DIFF_TREE, *_PATCH, "--", *sorted({f":(literal){path}" for _, path in files}))
    try:
        output = git.stream(*command, input=as_lines(shas))
    except GitError as error:
        raise_unless_absence(error)
        replace_absent_blobs(git, shas)
        output = git.stream(*command, input=as_lines(shas))
    commits = {sha.encode() for sha in shas}
    sha = path = heading = ""
    sides: dict[bytes, list[str]] = {b"<": [], b">": []}
    for line in chain(split_fields(output, _LINE_BYTES, b"\n"), [b""]):
        if line[:1] in sides:
            sides[line[:1]].append(decode_bytes(line[1:]).removesuffix("\r"))
        elif not line.startswith(b"\\"):  # "\\ No newline at end of file" is inside a hunk
            if any(sides.values()) and (sha, path) in wanted:
                yield sha, Hunk(path, heading, sides[b"<"], sides[b">"])
            sides = {b"<": [], b">": []}
            if line in commits:
                sha = line.decode()
            elif line.startswith(b"@@ "):
                heading = decode_bytes(line.partition(b" @@ ")[2])
            elif line.startswith(b"+++ "):
                path = unquoted(line[4:])


def unquoted(name: bytes) -> str:
    name = name.removesuffix(b"\t")
    if name.startswith(b'"'):
        name = codecs.decode(name[1:-1], "unicode_escape", "replace").encode("latin-1", "replace")
    return decode_bytes(name)
