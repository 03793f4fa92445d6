"""A file's language under GitHub's name for it, from the file's name or its first bytes."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from bot.analysis.files.shared_endings import NO_LANGUAGE, SIGNS, language_by_signs

# Names that take any ending, as in `Dockerfile.gpu`.
_STEMS = ("Dockerfile", "Containerfile", "Makefile", "Jenkinsfile")
_ALIASES = {
    "cpp": "C++",
    "csharp": "C#",
    "fsharp": "F#",
    "objc": "Objective-C",
    "coq": "Rocq Prover",
}
_SOURCES_BESIDE_HEADERS = {
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".cu"), "C++"),
    **dict.fromkeys((".m", ".mm"), "Objective-C"),
    ".c": "C",
}
# What may come before the interpreter in a `#!` line: `env`, its options and its variables.
_LAUNCHER = re.compile(r"(?:.*/)?env|-.*|\w+=.*")
_SHARED_WITH_XML = (".ts", ".tsx", ".rs", ".mm", ".res", ".gml", ".mojo", ".typ", ".sw")
# Qt keeps translations in `.ts` files. TypeScript is too common to read all of those.
_MAYBE_TRANSLATION = re.compile(
    r"(?i:translat|i18n|l10n|\b(?:lang|language|locale)s?/)|_[a-z]{2}(?:_[A-Z]{2})?\.ts$"
)
_XML = re.compile(r"\s*<(?:\?xml\s|!DOCTYPE TS>|TS[\s>])")


class _Table(NamedTuple):
    by_key: dict[str, str]  # by ending, whole name or "!interpreter"
    by_name: dict[str, str]  # by the language's name in lower case, with hyphens for spaces


def language_of(path: str, header_language: str = "C") -> str | None:
    """The likeliest language of a file whose content is unknown, or tells nothing."""
    if path.endswith(".h"):
        return header_language
    language = language_by_name(path)
    return None if language == NO_LANGUAGE else language


def language_by_name(path: str) -> str | None:
    """`NO_LANGUAGE` for prose and data, and None for a name that the table lacks."""
    name, known = path.rpartition("/")[2], _table().by_key
    if name in known and name[0] != "!":
        return known[name]
    stem, dot, endings = name.partition(".")
    while dot:  # the longest ending first, as in `.blade.php`
        if language := known.get(dot + endings.lower()):
            return language
        _, dot, endings = endings.partition(".")
    return known[stem] if stem in _STEMS else None


def language_by_content(path: str, head: str) -> str | None:
    """What the start of a file says of its language, where its name leaves that open."""
    ending, named = ending_of(path), language_by_name(path)
    is_open = named is None or ending in SIGNS
    if is_open and head.startswith("#!") and (language := _language_of_script(head)):
        return language
    if (is_open or ending in _SHARED_WITH_XML) and _XML.match(head):
        return NO_LANGUAGE
    if named is None and head.startswith("<?php"):
        return "PHP"
    if named == "PHP" and head.startswith("<?hh"):
        return "Hack"
    return language_by_signs(ending, head) if is_open else None


def needs_content(path: str) -> bool:
    """Whether a file's name is too little to guess its language from."""
    ending = ending_of(path)
    if ending == ".ts":
        return bool(_MAYBE_TRANSLATION.search(path))
    return ending in SIGNS or language_by_name(path) is None


def declared_language(name: str) -> str | None:
    """The language that `linguist-language=NAME` means. An unknown name stands as it is."""
    key, table = name.lower(), _table()
    language = table.by_name.get(key) or _ALIASES.get(key) or table.by_key.get(f".{key}", name)
    return None if language == NO_LANGUAGE else language


def ending_of(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return dot and dot + ending.lower()


def header_language_of(paths: Iterable[str]) -> str:
    """The language of `.h` files that show none: that of most of the sources in their tree."""
    sources = Counter(_SOURCES_BESIDE_HEADERS.get(path[path.rfind(".") :]) for path in paths)
    return max(("C", "C++", "Objective-C"), key=lambda language: sources[language])


def tells_header_language(path: str) -> bool:
    return path.endswith(tuple(_SOURCES_BESIDE_HEADERS))


def _language_of_script(head: str) -> str | None:
    words = head[2:200].partition("\n")[0].split()
    program = next((word for word in words if not _LAUNCHER.fullmatch(word)), "")
    key, known = "!" + program.rpartition("/")[2], _table().by_key
    return known.get(key) or known.get(key.rstrip("0123456789.-"))


@cache
def _table() -> _Table:
    sections = tomllib.loads((files(__package__) / "languages.toml").read_text("utf-8"))
    table = _Table({}, {})
    for section, languages in sections.items():
        for name, keys in languages.items():
            language = name if section == "code" else NO_LANGUAGE
            table.by_name[name.lower().replace(" ", "-")] = language
            table.by_key.update(dict.fromkeys(keys.split(), language))
    return table
