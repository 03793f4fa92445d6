"""Keeps hidden people, and their work, out of what others wrote."""

import re
from collections.abc import Iterable, Mapping

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind
from bot.analysis.kinds.declared import declared_kind
from bot.analysis.people.names import possible_name_parts
from bot.analysis.subjects import unquote_reverts, without_pull_number
from bot.profile.sanitize import INVISIBLE

_SOMEONE = "someone"
_REAPPLY = "Reapply an earlier change"
_SHORTEST_BARE_LOGIN = 5


class Mask:
    """Puts "someone" for hidden people's names in any text, at a cost linear in its length."""

    def __init__(
        self, people: Iterable[Person], known: Iterable[Change], undone: Mapping[str, Change]
    ) -> None:
        """`undone` holds the reverts of the `known` changes."""
        names: set[str] = set()
        self._parts: set[str] = set()
        for person in people:
            if person.is_hidden:
                known_as = (person.name, person.login, *person.words_to_mask)
                names.update(map(_pattern, filter(None, known_as)))
                self._parts.update(person.name_parts)
        either = "|".join(sorted(names, key=lambda name: (-len(name), name)))
        self._names = re.compile(rf"(?<!\w)(?:{either})(?!\w)", re.I) if names else None
        visible = [change for change in known if not change.author.is_hidden] if names else []
        self._harmless = {undone[change.sha].sha for change in visible if change.sha in undone}
        self._visible = {change.sha for change in visible}
        self._subjects = {without_pull_number(change.commit.subject) for change in visible}

    def text(self, text: str) -> str:
        if not self._names:
            return text
        visible = INVISIBLE.sub("", text)
        rest = self._names.sub(_SOMEONE, visible)
        kept, start = [], 0
        for found, word in possible_name_parts(rest):
            if word in self._parts:
                kept.append(rest[start : found.start()])
                start = found.end()
        masked = _SOMEONE.join([*kept, rest[start:]])
        return text if masked == visible else masked

    def title(self, title: str, change: Change) -> str:
        link = change.commit.link
        # However it is worded, a reland repeats the title of work that may be a hidden person's.
        if self._names and link and not self._visible.issuperset(link.restores):
            return _REAPPLY
        is_revert, is_harmless = change.kind is Kind.REVERT, change.sha in self._harmless
        return self._stand_in(change.commit.subject, is_revert, is_harmless) or self.text(title)

    def pull_title(self, title: str) -> str:
        is_revert = declared_kind(title) is Kind.REVERT
        return self._stand_in(title, is_revert, is_harmless=False) or self.text(title)

    def _stand_in(self, subject: str, is_revert: bool, is_harmless: bool) -> str | None:
        """A revert quotes what it undid, which may be a hidden person's work. So does its own."""
        if not self._names:
            return None
        quoted, reverts = unquote_reverts(subject)
        may_quote = reverts > 1 and without_pull_number(quoted) not in self._subjects
        if is_revert and (may_quote or not is_harmless):
            return "Revert an earlier change"
        return _REAPPLY if may_quote else None


def _pattern(name: str) -> str:
    if name.endswith("@"):
        return re.escape(name) + r"(?:…|[\w.-]*\w)"
    # A short name, such as "Max", is also a word.
    return ("@?" if len(name) >= _SHORTEST_BARE_LOGIN else "@") + re.escape(name) + "(?!@)"
