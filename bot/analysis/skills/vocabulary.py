"""The skills that Byline knows, indexed by their signs."""

import re
import tomllib
from collections import defaultdict
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal

import msgspec

from bot.analysis.kinds.roles import role_of

Category = Literal["library", "field"]

_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z][a-z\d]*")
_ECOSYSTEM = re.compile(r"(?!node:)\w+:")


class Entry(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    imports: str = ""
    files: str = ""
    folders: str = ""
    words: str = ""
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
        self._folders = [sign for kind, sign in self._signs if kind == "folders"]
        self._beginnings = tuple(
            s[:-1] for kind, s in self._signs if kind == "words" and s[-1] == "*"
        )

    def of_library(self, library: str) -> set[str]:
        parts = _spelling(library).split("/")
        return self._named("imports", ["/".join(parts[: n + 1]) for n in range(len(parts))])

    def of_path(self, path: str) -> set[str]:
        """What a file's name, place or role shows for certain."""
        name = path.rpartition("/")[2].lower()
        endings = [f"*{name[at:]}" for at, letter in enumerate(name) if letter in "._"]
        return (
            self._named("files", [name, *endings])
            | self._named(
                "folders", [folder for folder in self._folders if path.startswith(folder)]
            )
            | self._named("roles", [role_of(path)])
        )

    def of_word(self, word: str) -> set[str]:
        if not word.startswith(self._beginnings):
            return self._named("words", [word])
        return self._named(
            "words", [word, *(f"{b}*" for b in self._beginnings if word.startswith(b))]
        )

    def _named(self, kind: str, signs: list[str]) -> set[str]:
        return {name for sign in signs for name in self._signs.get((kind, sign), ())}


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=1 << 14)
def hinted_by(text: str) -> frozenset[str]:
    """The skills that the words of a subject, or of one part of a path, suggest."""
    words = {*map(str.lower, _WORD.findall(text)), *re.findall(r"[a-z\d]+", text.lower())}
    return frozenset(name for word in words for name in vocabulary().of_word(word))


def _spelling(library: str) -> str:
    """Spell a library one way, since a manifest has a hyphen where an import has `_`."""
    return library.replace("-", "_")
