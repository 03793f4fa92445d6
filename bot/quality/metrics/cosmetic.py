"""Telling a change to code from a change to its layout or its comments."""

import re
from collections.abc import Sequence
from functools import cache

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
