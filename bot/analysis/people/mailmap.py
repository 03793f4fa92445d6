"""Git's `.mailmap`, applied on top of stored identities."""

import re

from bot.analysis.facts import Identity

_ENTRY = re.compile(r"([^<>]*)<([^<>]*)>(?:([^<>]*)<([^<>]*)>)?")


class Mailmap:
    def __init__(self, text: str) -> None:
        self._entries: dict[tuple[str, str | None], tuple[str, str]] = {}
        for line in text.split("\n"):
            entry = _ENTRY.match(line.strip())
            if not entry or line.lstrip().startswith("#"):
                continue
            name, email, old_name, old_email = (
                part and " ".join(part.split()) for part in entry.groups()
            )
            if old_email is None:
                email, old_email = "", email
            key = (old_email.lower(), old_name.casefold() if old_name else None)
            earlier_name, earlier_email = self._entries.get(key, ("", ""))
            self._entries[key] = (name or earlier_name, email or earlier_email)

    def proper(self, identity: Identity) -> tuple[str, str]:
        """The proper name and address; each is empty where the file gives none."""
        email = identity.email.lower()
        by_name = self._entries.get((email, identity.name.casefold()))
        return by_name or self._entries.get((email, None), ("", ""))
