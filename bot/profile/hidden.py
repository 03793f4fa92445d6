"""Keeps hidden people, and their work, out of what others wrote."""

import re
from collections.abc import Collection, Iterable

from bot.analysis.changes import Change, Person

_SOMEONE = "someone"
_SHORTEST_BARE_LOGIN = 5


class Mask:
    def __init__(self, people: Iterable[Person], reverts_of_hidden: Collection[str] = ()) -> None:
        """`reverts_of_hidden` are the shas of reverts, whose subjects quote what they undid."""
        self._reverts = reverts_of_hidden
        names: set[str] = set()
        for person in people:
            if person.is_hidden:
                for name in filter(None, (person.name, person.login)):
                    # A short name, such as "Max", is also a word.
                    mark = "@?" if len(name) >= _SHORTEST_BARE_LOGIN else "@"
                    names.add(mark + re.escape(name))
        either = "|".join(sorted(names, key=lambda name: (-len(name), name)))
        self._names = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.I) if names else None

    def text(self, text: str) -> str:
        return self._names.sub(_SOMEONE, text) if self._names else text

    def title(self, title: str, change: Change) -> str:
        return "Revert an earlier change" if change.sha in self._reverts else self.text(title)
