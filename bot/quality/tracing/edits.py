"""How one file differs between two commits, and which of its edits are only cosmetic."""

import re
from collections.abc import Sequence
from functools import cache

from msgspec import Struct

from bot.git.objects import Git
from bot.git.process import GitError

SECONDS_FOR_A_FILE = 60
_MOST_BYTES = 2_000_000

# An unclosed string ends with its line, so that no text is scanned twice.
_STRING = r""""(?:\\.|[^"\\\n])*+"?|'(?:\\.|[^'\\\n])*+'?"""
_BLOCK = r"/\*.*?(?:\*/|\Z)"
_SLASHES = rf"(?<!:)//[^\n]*|{_BLOCK}"
_HASH = r"(?<![$\\])#[^\n]*"
_LONG_STRING = r"""(?:\"\"\".*?(?:\"\"\"|\Z)|'''.*?(?:'''|\Z))"""
# File endings, what a comment looks like there, and which strings may hide a comment's mark.
_SYNTAX = (
    (
        "c h cc cpp cxx hh hpp hxx inl cu cuh m mm java kt kts scala groovy gradle cs go rs swift"
        " dart zig sol proto fbs glsl hlsl wgsl metal scss less",
        _SLASHES,
        _STRING,
    ),
    ("js jsx mjs cjs ts tsx vue svelte", _SLASHES, rf"{_STRING}|`[^`]{{0,20000}}`"),
    ("php", rf"{_SLASHES}|#(?!\[)[^\n]*", _STRING),
    ("css", _BLOCK, _STRING),
    ("py pyi pyx bzl", rf"{_HASH}|^[ \t]*r?{_LONG_STRING}", rf"{_LONG_STRING}|{_STRING}"),
    ("rb rake sh bash zsh pl pm r jl ex exs gd ps1 tf nix cmake mk yml yaml toml", _HASH, _STRING),
    ("sql lua hs elm", r"--[^\n]*", _STRING),
    ("html xml", r"<!--.*?(?:-->|\Z)", "(?!)"),
)
_EITHER_QUOTE = (".py", ".pyi", ".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".vue")
_TRAILING_COMMA = re.compile(r",(?=[)\]}]|$)")


class UnreadableError(Exception):
    """The file is too big, or is no text."""


class Hunk(Struct, frozen=True):
    """One edit to a file. Lines count from one."""

    old_code: tuple[int, ...]  # those that it replaced, without blank lines and comments
    new: range
    is_cosmetic: bool


def read_hunks(git: Git, before: str, after: str | None, path: str) -> list[Hunk]:
    """Diffs two versions of a file, each named as `commit:path`. `after` is None for a deletion."""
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


def code_lines(path: str, lines: Sequence[str]) -> list[str]:
    """Each line of a whole file without its comments and spacing; empty if nothing is left."""
    text = "\n".join(lines)
    if syntax := _syntax_of(path.rpartition(".")[2].lower()[:8]):
        text = syntax.sub(lambda found: found["string"] or "\n" * found[0].count("\n"), text)
    if path.endswith(_EITHER_QUOTE):
        text = text.replace("'", '"')
    return ["".join(line.split()) for line in text.split("\n")] if lines else []


def same_code(before: Sequence[str], after: Sequence[str]) -> bool:
    """Whether two runs of code lines differ only in where they break."""
    old, new = "".join(before), "".join(after)
    if len(before) == len(after):
        return old == new
    return _TRAILING_COMMA.sub("", old) == _TRAILING_COMMA.sub("", new)


def _syntax_of(ending: str) -> re.Pattern[str] | None:
    for endings, comment, string in _SYNTAX:
        if ending in endings.split():
            return _compiled(comment, string)
    return None


@cache
def _compiled(comment: str, string: str) -> re.Pattern[str]:
    return re.compile(rf"{comment}|(?P<string>{string})", re.DOTALL | re.MULTILINE)
