"""How one file differs between two commits, and which of its edits are only cosmetic."""

from msgspec import Struct

from bot.git.objects import Git
from bot.git.process import GitError
from bot.quality.metrics.cosmetic import code_lines, same_code

SECONDS_FOR_A_FILE = 60
_MOST_BYTES = 2_000_000


class UnreadableError(Exception):
    """The file is too big, or is no text."""


class Hunk(Struct, frozen=True):
    """Lines count from one."""

    old_code: tuple[int, ...]  # those that it replaced, without blank lines and comments
    new: range
    is_cosmetic: bool


def read_hunks(git: Git, before: str, after: str | None, path: str) -> list[Hunk]:
    """Each side is named as `commit:path`. `after` is None where the file was deleted."""
    old: list[str] = []
    new: list[str] = []
    spans: list[tuple[range, range]] = []
    old_start = new_start = 0
    for row in (*_whole_diff(git, before, after), " "):
        if row.startswith("-"):
            old.append(row[1:])
        elif row.startswith("+"):
            new.append(row[1:])
        elif row.startswith(" "):
            if len(old) > old_start or len(new) > new_start:
                spans.append((range(old_start, len(old)), range(new_start, len(new))))
            old.append(row[1:])
            new.append(row[1:])
            old_start, new_start = len(old), len(new)
    old, new = code_lines(path, old), code_lines(path, new)
    return [
        Hunk(
            tuple(index + 1 for index in removed if old[index]),
            range(added.start + 1, added.stop + 1),
            same_code([old[index] for index in removed], [new[index] for index in added]),
        )
        for removed, added in spans
    ]


def _whole_diff(git: Git, before: str, after: str | None) -> list[str]:
    """Every line of both sides, marked as in a patch, since a comment may begin anywhere."""
    if after is None:
        _, content = next(git.read_blobs([before], _MOST_BYTES))
        if content is None:
            raise _failure(git, [before])
        return [f"-{line}" for line in content.decode("latin-1").split("\n")]
    patch = b""
    for chunk in git.stream(
        "diff", "-w", f"-U{_MOST_BYTES}", before, after, "--", timeout=SECONDS_FOR_A_FILE
    ):
        patch += chunk
        if len(patch) > _MOST_BYTES:
            raise UnreadableError
    header, _, body = patch.partition(b"\n@@ ")
    if b"\nBinary files " in header:
        raise _failure(git, [before, after])
    return body.decode("latin-1").split("\n")[1:]


def _failure(git: Git, specs: list[str]) -> Exception:
    if len(git.sizes(specs)) < len(specs):
        return GitError("The clone lacks a file's content.", "missing blob")
    return UnreadableError()
