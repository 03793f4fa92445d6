"""What the changed lines of a small edit say of its kind, where its words and paths cannot."""

import re
from collections.abc import Sequence

from bot.analysis.facts import FileChange, Hunk, Kind
from bot.analysis.kinds.roles import Role, role_of

# Reading patches is costly, and a longer edit that leaves the code alone mostly says so.
MOST_LINES = 30
_MOST_FILES = 4

# A comment that instructs a tool is code.
_SLASHES = (
    r"(?!.*(?:go:|\+build|\+kube|#cgo|#include|@ts-|<reference|[@#]__))"
    r"(?://|/\*(?!.*\*/\s*\S)|\*(?:/$|$| (?!.*[;{}]$)))"
)
_COMMENTS = {
    "c h cc cpp cxx hpp hh cu cuh m mm cs java kt scala groovy swift go rs dart zig "
    "js jsx mjs cjs ts tsx mts": _SLASHES,
    # In PHP a doc comment gives the types that users' tools check.
    "php": r"//|/\*\*$|\*/$|\*(?: (?!@|.*[;{}]$)|$)",
    "py pyi rb ex exs sh r jl pl": r"#(?![!{]|' @|define|include"
    r"| ?(?:type|frozen_string_literal|.*coding):)",
    "lua hs": "--",
}
_COMMENT_BY_ENDING = {
    ending: re.compile(rf"^(?:{start}|$)")
    for endings, start in _COMMENTS.items()
    for ending in endings.split()
}
_TESTS_IN_A_SOURCE = re.compile(r"(?:pub )?mod (?:\w+_)?tests? \{")
_BESIDE_THE_PRODUCT = (Role.CODE, Role.TEST, Role.DOCS, Role.CI, Role.SETTINGS)


def files_to_read(files: Sequence[FileChange]) -> list[FileChange]:
    """A small edit's source files, if they are all of the product that it changed."""
    code = [file for file in files if role_of(file.path) is Role.CODE]
    is_small = len(code) <= _MOST_FILES and sum(f.added + f.deleted for f in code) <= MOST_LINES
    is_known = all(f.status == "M" and _ending(f.path) in _COMMENT_BY_ENDING for f in code)
    # With a changelog entry, its author thought it worth telling users.
    is_all = all(role_of(file.path) in _BESIDE_THE_PRODUCT for file in files)
    return code if is_small and is_known and is_all else []


def kind_of_edit(files: Sequence[FileChange], hunks: Sequence[Hunk]) -> Kind | None:
    """The kind of an edit to nothing but comments, or the tests inside a source file."""
    if {file.path for file in files} != {hunk.path for hunk in hunks}:
        return None  # Git took a file for binary.
    changed = list(filter(_changes_code, hunks))
    if changed:
        return Kind.TEST if all(map(_is_in_tests, changed)) else None
    return Kind.DOCS


def _changes_code(hunk: Hunk) -> bool:
    if hunk.old == hunk.new:
        return True  # They differ in their endings, or past what is read of a line.
    # A new `/*` or `*/` may comment out the lines beside it.
    old, new = ("\n".join(side) for side in (hunk.old, hunk.new))
    is_opened = old.count("/*") - old.count("*/") != new.count("/*") - new.count("*/")
    return is_opened or _code(hunk.path, hunk.old) != _code(hunk.path, hunk.new)


def _is_in_tests(hunk: Hunk) -> bool:
    is_indented = all(not line[:1].strip() for line in (*hunk.old, *hunk.new))
    return is_indented and bool(_TESTS_IN_A_SOURCE.match(hunk.heading))


def _code(path: str, lines: Sequence[str]) -> list[str]:
    comment = _COMMENT_BY_ENDING[_ending(path)]
    return [line.rstrip() for line in lines if not comment.match(line.strip())]


def _ending(path: str) -> str:
    return path.rpartition(".")[2]
