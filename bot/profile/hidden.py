"""Keeps hidden people, and their work, out of what others wrote."""

import re
from collections.abc import Iterable, Mapping

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind

_SOMEONE = "someone"
_SHORTEST_BARE_LOGIN = 5


class Mask:
    def __init__(
        self, people: Iterable[Person], known: Iterable[Change], undone: Mapping[str, Change]
    ) -> None:
        """`undone` holds the reverts of the `known` changes."""
        names: set[str] = set()
        for person in people:
            if person.is_hidden:
                known_as = (person.name, person.login, *person.words_to_mask)
                names.update(map(_pattern, filter(None, known_as)))
        either = "|".join(sorted(names, key=lambda name: (-len(name), name)))
        self._names = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.I) if names else None
        visible = (change for change in known if not change.author.is_hidden) if names else ()
        self._harmless = {undone[change.sha].sha for change in visible if change.sha in undone}

    def text(self, text: str) -> str:
        return self._names.sub(_SOMEONE, text) if self._names else text

    def title(self, title: str, change: Change) -> str:
        # A revert quotes what it undid, which may be a hidden person's work.
        if self._names and change.kind is Kind.REVERT and change.sha not in self._harmless:
            return "Revert an earlier change"
        return self.text(title)


def _pattern(name: str) -> str:
    if name.endswith("@"):
        return re.escape(name) + r"(?:…|[\w.-]*\w)"
    # A short name, such as "Max", is also a word.
    return ("@?" if len(name) >= _SHORTEST_BARE_LOGIN else "@") + re.escape(name) + "(?!@)"
