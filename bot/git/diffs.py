"""Which files each commit changed, and by how many lines: git's `--numstat -M`."""

import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from msgspec import Struct

from bot.analysis.facts import FileChange
from bot.decoding import decode_bytes
from bot.git.contents import is_worth_reading, with_content
from bot.git.objects import Git, as_lines, chunks_of, split_fields
from bot.git.process import GitError, GitTimeoutError

FILES_IN_A_COMMIT = 100_000
# A commit across more files than this is a sweep, and says nothing about who works with whom.
SWEEPING_FILES = 100
PATH_BYTES = 4096
DIFF_TREE = ("diff-tree", "--stdin", "-r", "--root", "--always")

_LINK_MODES = (b"120000", b"160000")
_FILE_MODES = (b"100644", b"100755", b"100664", b"120000")
# Signs that the machine or the clone is at fault, so the commit must not be written off.
_NOT_AN_ABSENCE = ("corrupt", "inflate", "No space", "Out of memory", "not a git repository")


class Diff(Struct, gc=False):
    sha: str
    files: tuple[FileChange, ...] = ()
    absent: tuple[str, ...] | None = None  # None if the counts are whole; else what is missing
    to_read: tuple[tuple[int, str, str], ...] = ()  # a place in `files`, its old and new blob


def read_diffs(git: Git, shas: Sequence[str]) -> dict[str, Diff]:
    """One diff for each commit, even where the clone lacks some of what it needs."""
    # Git would credit a shallow clone's oldest commits with every line before them.
    diffs = [Diff(sha, absent=()) for sha in shas if sha in git.shallow]
    pending = [sha for sha in shas if sha not in git.shallow]
    patched: set[str] = set()
    reach = 1
    while pending:
        whole = _read_until_failure(git, pending)
        diffs += whole
        pending = pending[len(whole) :]
        if pending and pending[0] in patched:
            diffs.append(Diff(pending.pop(0), absent=()))
        elif pending:
            # One absent blob is cheap to find. Many mean a partial clone, so look further.
            patched.update(pending[:reach])
            replace_absent_blobs(git, pending[:reach])
            reach *= 4
    _read_content(git, diffs)
    return {diff.sha: diff for diff in diffs}


def _read_content(git: Git, diffs: Sequence[Diff]) -> None:
    wanted = [(diff.files[place], old, new) for diff in diffs for place, old, new in diff.to_read]
    judged = iter(with_content(git, wanted))
    for diff in diffs:
        files = list(diff.files)
        for place, _, _ in diff.to_read:
            files[place] = next(judged)
        diff.files, diff.to_read = tuple(files), ()


def read_paths(git: Git, shas: Sequence[str], most: int = SWEEPING_FILES) -> dict[str, list[str]]:
    """The paths of each commit that changed at most `most`. Needs no blobs, so it is cheap."""
    paths: dict[str, list[str]] = {sha: [] for sha in shas}
    readable = [sha for sha in shas if sha not in git.shallow]
    if not readable:
        return paths
    with tempfile.TemporaryFile() as output:
        try:
            git.run(*DIFF_TREE, "--name-status", "-z", input=as_lines(readable), output=output)
        except GitError as error:
            raise_unless_absence(error)
        fields = split_fields(chunks_of(output), PATH_BYTES)
        current: list[str] = []
        for field in fields:
            if len(field) > 1:
                current = paths[field.decode()]
            elif (path := next(fields, None)) is not None and len(current) <= most:
                current.append(decode_bytes(path))
    return {sha: changed if len(changed) <= most else [] for sha, changed in paths.items()}


def replace_absent_blobs(git: Git, shas: Sequence[str]) -> None:
    blobs: set[str] = set()
    with suppress(GitError):  # without its trees, a commit stays unknown
        fields = split_fields(git.stream(*DIFF_TREE, "-z", input=as_lines(shas)), PATH_BYTES)
        for field in fields:
            if field.startswith(b":"):
                next(fields)
                blobs.update(filter(None, _blobs_of(field)))
    git.replace_absent(blobs)


def _read_until_failure(git: Git, shas: Sequence[str]) -> list[Diff]:
    failed = False
    with tempfile.TemporaryFile() as output:
        try:
            git.run(
                *(*DIFF_TREE, "-M", "--raw", "--numstat", "-z"), input=as_lines(shas), output=output
            )
        except GitError as error:
            raise_unless_absence(error)
            failed = True
        diffs = list(parse_diffs(split_fields(chunks_of(output), PATH_BYTES), git.absent))
    # Git skips a commit that it cannot read, and may have printed half of the one it died on.
    whole = 0
    while whole < len(diffs) and diffs[whole].sha == shas[whole]:
        whole += 1
    if failed and whole == len(diffs) and diffs and diffs[-1].absent == ():
        whole -= 1
    return diffs[:whole]


def parse_diffs(fields: Iterable[bytes], absent: frozenset[str]) -> Iterator[Diff]:
    """Reads `diff-tree --raw --numstat -z`. A diff that breaks off has an empty `absent`."""
    stream = iter(fields)
    field = next(stream, None)
    while field is not None:
        sha = field.decode()
        headers: list[tuple[bytes, bytes, bytes | None]] = []
        missing: set[str] = set()
        listed = 0
        while (field := next(stream, None)) is not None and field.startswith(b":"):
            old_path = next(stream, b"") if b"R" in field[-4:] else None
            path = next(stream, b"")
            listed += 1
            if listed <= FILES_IN_A_COMMIT:
                headers.append((field, path, old_path))
            if absent:
                missing.update(absent.intersection(field.decode().split(" ")))
        files: list[FileChange] = []
        to_read = []
        counted = added_past_limit = deleted_past_limit = 0
        while field is not None and counted < listed:
            added_text, deleted_text, inline_path = field.split(b"\t", 2)
            if not inline_path:  # a rename: its two paths follow
                next(stream, None), next(stream, None)
            added, deleted = (0, 0) if added_text == b"-" else (int(added_text), int(deleted_text))
            if counted < FILES_IN_A_COMMIT:
                files.append(_file_change(*headers[counted], added, deleted))
                if is_worth_reading(files[-1]):
                    to_read.append((counted, *_blobs_of(headers[counted][0])))
            else:
                added_past_limit += added
                deleted_past_limit += deleted
            counted += 1
            field = next(stream, None)
        if counted > FILES_IN_A_COMMIT:
            files.append(FileChange("", added_past_limit, deleted_past_limit))
        if counted < listed:
            yield Diff(sha, absent=())
        else:
            yield Diff(sha, tuple(files), tuple(sorted(missing)) or None, tuple(to_read))


def _file_change(
    header: bytes, path: bytes, old_path: bytes | None, added: int, deleted: int
) -> FileChange:
    # A header is ":OLD_MODE NEW_MODE OLD_ID NEW_ID STATUS".
    status = "R" if old_path is not None else chr(header[-1])
    mode = header[1:7] if status == "D" else header[8:14]
    renamed_from = None if old_path is None else decode_bytes(old_path)
    return FileChange(decode_bytes(path), added, deleted, status, renamed_from, mode in _LINK_MODES)


def _blobs_of(header: bytes) -> tuple[str, str]:
    """The ids of the old and the new blob. One is empty where there is no file."""
    old_mode, new_mode, old_id, new_id, _ = header[1:].split(b" ")
    return old_id.decode() * (old_mode in _FILE_MODES), new_id.decode() * (new_mode in _FILE_MODES)


def raise_unless_absence(error: GitError) -> None:
    """Raise the error again, unless git failed only because the clone lacks an object."""
    is_ours = isinstance(error, GitTimeoutError) or not error.stderr
    if is_ours or any(sign in error.stderr for sign in _NOT_AN_ABSENCE):
        raise error
