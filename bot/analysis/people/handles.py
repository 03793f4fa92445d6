"""Joining by a handle, which its owner may use as a name, as a login and as a mailbox."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from bot.analysis.people.addresses import is_role_address, is_weak_address, own_domain
from bot.analysis.people.aliases import Alias
from bot.analysis.people.groups import Groups
from bot.analysis.people.names import (
    abbreviations,
    first_name,
    full_name_key,
    is_common,
    squeezed,
    telling_words,
    words_of,
)

_SHORTEST = 4
_MOST_BEARERS = 3  # A word that more people use is nobody's own.
_MOST_ALIASES = 20


def join_shared_handles(groups: Groups, people: Sequence[int]) -> None:
    """Joins those with a handle in common, unless their full names tell them apart."""
    full_names: defaultdict[int, set[str]] = defaultdict(set)
    bearers: defaultdict[str, list[int]] = defaultdict(list)
    for at in people:
        alias = groups.aliases[at]
        if name := full_name_key(alias.name):
            full_names[groups.root(at)].add(name)
        for handle in handles_of(alias):
            bearers[handle].append(at)
    first_names = {first_name(name) for names in full_names.values() for name in names}
    for handle, those in sorted(bearers.items()):
        roots = set(map(groups.root, those))
        if handle in first_names or not 1 < len(roots) <= _MOST_BEARERS:
            continue
        words = [set(" ".join(full_names[root]).split()) for root in roots if full_names[root]]
        if words and not set.intersection(*words):
            continue
        names = set().union(*(full_names[root] for root in roots))
        for pair in combinations(those[:_MOST_ALIASES], 2):
            if _is_theirs(handle, *(groups.aliases[at] for at in pair)):
                groups.join_all(pair, "same handle")
                if groups.root(pair[0]) == groups.root(pair[1]):
                    full_names[groups.root(pair[0])] |= names


def join_abbreviated_mailboxes(groups: Groups, people: Sequence[int]) -> None:
    """Someone who signs as `Nora <noraq@…>` is the one Nora whose full name that abbreviates."""
    bearers: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for at in people:
        if name := full_name_key(groups.aliases[at].name):
            for form in abbreviations(name):
                bearers[first_name(name), form].add(groups.root(at))
    named = set().union(*bearers.values())
    for at in people:
        alias = groups.aliases[at]
        roots = bearers.get(
            (squeezed(alias.name), squeezed(alias.login or _own_mailbox(alias))), ()
        )
        if len(roots) == 1 and groups.root(at) not in named and not is_common(squeezed(alias.name)):
            groups.join(min(roots), at, "same name and mailbox")


def handles_of(alias: Alias) -> set[str]:
    """Its login, its mailbox and a name that is no full name, where few others would have them."""
    name = "" if full_name_key(alias.name) else alias.name
    words = map(squeezed, (name, alias.login or "", _own_mailbox(alias)))
    return {word for word in words if len(word) >= _SHORTEST and not is_common(word)}


def _own_mailbox(alias: Alias) -> str:
    if domain := own_domain(alias.email):
        return domain
    if alias.login or is_weak_address(alias.email) or is_role_address(alias.email):
        return ""
    return alias.email.partition("@")[0].partition("+")[0]


def _is_theirs(handle: str, one: Alias, other: Alias) -> bool:
    """Whether a word is these two's handle, and not a rare first name or a mailbox like `oss@`."""
    pair = (one, other)
    if any(squeezed(alias.login or "") == handle for alias in pair):
        return True
    mailboxes = [squeezed(alias.login or _own_mailbox(alias)) for alias in pair]
    if handle not in mailboxes:
        return False
    if all(handle in mailbox for mailbox in mailboxes) and words_of(one.name) == words_of(
        other.name
    ):
        return True
    if any(squeezed(alias.name) == handle and not alias.name.istitle() for alias in pair):
        return True
    words = telling_words(one.name) | telling_words(other.name)
    return mailboxes[0] == mailboxes[1] and any(word in handle for word in words - {handle})
