"""The skills that Byline knows, indexed by their signs."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.facts import Kind
from bot.analysis.kinds.roles import Role, role_of

Category = Literal["library", "field"]
# Fields that come with all other work. Only commits of their own kind are evidence of them.
KIND_OF_GENERIC = {
    "Testing": Kind.TEST,
    "Documentation": Kind.DOCS,
    "Continuous integration": Kind.BUILD,
    "Build systems": Kind.BUILD,
}

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z][a-z\d]*")
_LETTERS_AND_DIGITS = re.compile(r"[a-z\d]+")
_ECOSYSTEM = re.compile(r"(?!node:)\w{1,20}:")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    imports: str = ""
    files: str = ""
    folders: str = ""
    words: str = ""
    terms: str = ""
    roles: str = ""
    field: str | None = None


class Vocabulary:
    def __init__(self, text: str) -> None:
        tables = msgspec.convert(tomllib.loads(text), dict[Category, dict[str, Entry]])
        self.entries = {name: entry for table in tables.values() for name, entry in table.items()}
        self.categories = {name: category for category, table in tables.items() for name in table}
        self._signs: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for name, entry in self.entries.items():
            ecosystem = ""
            for library in entry.imports.split():
                if prefix := _ECOSYSTEM.match(library):
                    ecosystem, library = prefix[0], library[prefix.end() :]
                self._signs["imports", _spelling(ecosystem + library)].add(name)
            for kind in ("files", "folders", "words", "roles"):
                for sign in getattr(entry, kind).split():
                    self._signs[kind, sign].add(name)
            for sign in entry.terms.split():
                self._signs["words", sign].add(name)
                self._signs["terms", sign].add(name)
        self._folders = tuple(sign for kind, sign in self._signs if kind == "folders")
        self._endings = tuple(s[1:] for kind, s in self._signs if kind == "files" and s[0] == "*")
        self._beginnings = tuple(
            s[:-1] for kind, s in self._signs if kind == "words" and s[-1] == "*"
        )

    def of_library(self, library: str) -> set[str]:
        parts = _spelling(library).split("/")
        return self._named("imports", ["/".join(parts[: n + 1]) for n in range(len(parts))])

    def of_path(self, path: str) -> set[str]:
        """What a file's name, place or role shows for certain."""
        name = path.rpartition("/")[2].lower()
        found = self._named("roles", [role_of(path)])
        found.update(self._signs.get(("files", name), ()))
        if name.endswith(self._endings):
            found |= self._named(
                "files", [f"*{end}" for end in self._endings if name.endswith(end)]
            )
        if path.startswith(self._folders):
            found |= self._named("folders", [one for one in self._folders if path.startswith(one)])
        return found

    def of_word(self, word: str, kind: str = "words") -> set[str]:
        if not word.startswith(self._beginnings):
            return self._signs.get((kind, word)) or set()
        return self._named(kind, [word, *(f"{b}*" for b in self._beginnings if word.startswith(b))])

    def is_generic(self, skill: str) -> bool:
        """Whether nearly every project needs it: testing, docs, builds, CI, and their tools."""
        return skill in KIND_OF_GENERIC or self.entries[skill].field in KIND_OF_GENERIC

    def is_named(self, skill: str, project: str) -> bool:
        """Whether a library is the project itself, by its name or by what is imported."""
        if self.categories[skill] != "library":
            return False
        first = _ECOSYSTEM.sub("", self.entries[skill].imports.partition(" ")[0])
        names = (skill, first, skill.removeprefix("Hugging Face ").removeprefix("Apache "))
        return _letters(project) in map(_letters, filter(None, names))

    def is_shadowed(self, skill: str, packages: set[str]) -> bool:
        """Whether importing a Python library gives one of the repository's own `packages`."""
        entry = self.entries[skill]
        first = entry.imports.partition(" ")[0]
        is_only_imported = self.categories[skill] == "library" and not entry.files
        return is_only_imported and first.startswith("py:") and first[3:] in packages

    def _named(self, kind: str, signs: list[str]) -> set[str]:
        return {name for sign in signs for name in self._signs.get((kind, sign), ())}


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1 << 14)
def shown_by(path: str) -> tuple[frozenset[str], frozenset[str]]:
    """The skills that a file shows for certain, and those that its path's words suggest."""
    certain = frozenset(vocabulary().of_path(path))
    if role_of(path) is Role.DOCS:
        return certain, frozenset()
    return certain, frozenset().union(*[hinted_by(part) for part in path.split("/")])


@lru_cache(maxsize=1 << 15)
def hinted_by(token: str, kind: str = "words") -> frozenset[str]:
    """The skills that one word of a subject, or one part of a path, suggests."""
    lowered, known = token.lower(), vocabulary()
    if token.isalpha() and token[1:].islower():
        return frozenset(known.of_word(lowered, kind))
    if "://" in token:
        return frozenset()
    words = {*map(str.lower, _WORD.findall(token)), *_LETTERS_AND_DIGITS.findall(lowered)}
    if "-" in token:  # "fine-tuning"
        words.update(_LETTERS_AND_DIGITS.findall(lowered.replace("-", "")))
    return frozenset().union(*[known.of_word(word, kind) for word in words])


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))


def _spelling(library: str) -> str:
    """Spell a library one way, since a manifest has a hyphen where an import has `_`."""
    return library.replace("-", "_")
