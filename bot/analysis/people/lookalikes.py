"""People who are kept apart for want of evidence, but may be one person.

A likeness this faint joins nobody. It only keeps a sentence from stating that they are two.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from bot.analysis.people.addresses import is_role_address, is_weak_address, noreply_account
from bot.analysis.people.names import full_name_key, is_common, is_weak_name, squeezed, words_of
from bot.analysis.people.resolve import Member

_MOST_SPELLINGS = 20
_MOST_BEARERS = 50  # of one mark, which keeps the cost of a person constant
_LONGEST_HANDLE = 30
_SHORTEST_FAMILY_NAME = 5
_DIGITS = re.compile(r"\d+")


class Lookalikes:
    """An index of people by what they have been called."""

    def __init__(self, members: Iterable[tuple[str, Member]]) -> None:
        """Each member comes with their slug in the report, which several repositories may share."""
        self._bearers: defaultdict[str, list[str]] = defaultdict(list)
        self._wanted: defaultdict[str, set[str]] = defaultdict(set)
        for slug, member in members:
            if not (member.person.is_hidden or member.person.is_automation):
                own, wanted = _marks(member)
                self._wanted[slug] |= wanted
                for mark in own:
                    self._bearers[mark].append(slug)

    def of(self, slug: str) -> frozenset[str]:
        marks = self._wanted.get(slug, ())
        found = (islice(self._bearers.get(mark, ()), _MOST_BEARERS) for mark in marks)
        return frozenset().union(*found) - {slug}


def _marks(member: Member) -> tuple[set[str], set[str]]:
    """The marks that someone bears, and those that a lookalike would bear."""
    identities = [spelling.identity for spelling in member.spellings[:_MOST_SPELLINGS]]
    names = {each.name for each in identities if not is_weak_name(each.name)}
    full_names = [key.split() for key in set(map(full_name_key, names)) if key and " " in key]
    mailboxes = (_mailbox(each.email.lower()) for each in identities)
    spelled = {*mailboxes, *member.logins, *(name for name in names if not full_name_key(name))}
    handles = {_DIGITS.sub("", squeezed(word))[:_LONGEST_HANDLE] for word in spelled}
    handles -= {words[0] for words in full_names}
    same = {f"handle {handle}" for handle in handles if len(handle) > 3 and not is_common(handle)}
    same |= {f"name {words[0][:3]} {last}" for words in full_names for last in _last_names(words)}
    long = {f"given {words[0]}" for words in full_names}
    long |= {f"part {part}" for words in full_names for part in _parts_of_a_name(words)}
    # Someone's own domain may be their handle.
    long |= {f"part {squeezed(domain.partition('.')[0])}" for domain in member.organisations}
    short = set()
    if not full_names:
        given = {f"given {word}" for name in names for word in words_of(name)[:1]}
        short = given | {f"part {part}" for handle in handles for part in _parts_of(handle)}
        same |= given
    # A full name is compared with those who give none, and never with another through these.
    own = same | {f"long {mark}" for mark in long} | {f"short {mark}" for mark in short}
    return own, same | {f"short {mark}" for mark in long} | {f"long {mark}" for mark in short}


def _last_names(words: list[str]) -> list[str]:
    """Someone with two family names may sign with either."""
    return [words[-1], *(word for word in words[1:-1][-2:] if len(word) > 3)]


def _mailbox(email: str) -> str:
    if noreply_account(email) or is_weak_address(email) or is_role_address(email):
        return ""
    return email.partition("@")[0].partition("+")[0]


def _parts_of_a_name(words: list[str]) -> Iterator[str]:
    """What a handle that is made from this name may hold: `quist`, `nquis`, `qui nor`."""
    first, last = words[0], words[-1]
    if not is_common(last):
        yield last[:_SHORTEST_FAMILY_NAME]
    yield from (f"{first[0]}{last}"[:6], f"{last}{first[0]}", f"{first}{last[0]}")
    yield from (f"{first[:3]} {last[:3]}", f"{last[:3]} {first[:3]}")


def _parts_of(handle: str) -> Iterator[str]:
    yield from (handle, handle[:6])
    for at in range(len(handle) - _SHORTEST_FAMILY_NAME + 1):
        yield handle[at : at + _SHORTEST_FAMILY_NAME]
    for at in range(3, len(handle) - 1):
        yield f"{handle[:3]} {handle[at : at + 3]}"
