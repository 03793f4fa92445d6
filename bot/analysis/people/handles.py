"""Joining by a handle, which its owner may use as a name, as a login and as a mailbox."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product, starmap

from bot.analysis.people.addresses import is_role_address, is_weak_address, own_domain
from bot.analysis.people.aliases import Alias, Policy
from bot.analysis.people.groups import Groups
from bot.analysis.people.names import (
    abbreviations,
    first_name,
    full_name_key,
    is_common,
    is_shortened,
    is_variant,
    squeezed,
    telling_words,
    words_of,
)

_SHORTEST = 4
_MOST_BEARERS = 3  # A word that more people use is nobody's own.
_MOST_ALIASES = 20


def join_shared_handles(groups: Groups, people: Sequence[int], policy: Policy) -> None:
    """Joins those with a handle in common, unless their full names tell them apart."""
    signers = _Signers(groups, people, policy)
    bearers: defaultdict[str, list[int]] = defaultdict(list)
    for at in signers.positions:
        for handle in _handles_of(groups.aliases[at]):
            bearers[handle].append(at)
    first_names = {first_name(name) for names in signers.full_names.values() for name in names}
    for handle, those in sorted(bearers.items()):
        roots = set(map(groups.root, those))
        if handle in first_names or not 1 < len(roots) <= _MOST_BEARERS:
            continue
        named = filter(None, (signers.full_names[root] for root in roots))
        if all(starmap(_may_be_one, combinations(named, 2))):
            for pair in combinations(those[:_MOST_ALIASES], 2):
                if _is_theirs(handle, *(groups.aliases[at] for at in pair)):
                    signers.join(*pair, "same handle")


def join_abbreviated_mailboxes(groups: Groups, people: Sequence[int], policy: Policy) -> None:
    """Someone who signs as `Nora <noraq@…>` is the one Nora whose full name that abbreviates."""
    signers = _Signers(groups, people, policy)
    bearers: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
    for root, names in signers.full_names.items():
        for name in names:
            for form in abbreviations(name):
                bearers[first_name(name), form].add(root)
    for at in signers.positions:
        alias = groups.aliases[at]
        name, handle = squeezed(alias.name), squeezed(alias.login or _own_mailbox(alias))
        roots = bearers.get((name, handle), ())
        if len(roots) == 1 and not (signers.full_names[groups.root(at)] or is_common(name)):
            signers.join(min(roots), at, "same name and mailbox")


class _Signers:
    """The aliases that signed a commit themselves, so that no trailer can sway a join."""

    def __init__(self, groups: Groups, people: Sequence[int], policy: Policy) -> None:
        self._groups, self._is_wary = groups, policy.doubts_trailers
        self.positions = [at for at in people if (a := groups.aliases[at]).raw and not a.is_hearsay]
        self.full_names: defaultdict[int, set[str]] = defaultdict(set)  # by root
        for at in self.positions:
            if name := full_name_key(groups.aliases[at].name):
                self.full_names[groups.root(at)].add(name)

    def join(self, first: int, second: int, reason: str) -> None:
        groups = self._groups
        roots = groups.root(first), groups.root(second)
        # Anyone can register a mailbox's word as a login, and would then speak for its owner.
        is_a_stranger = any(self.full_names[at] and not groups.has_account(at) for at in roots)
        if self._is_wary and is_a_stranger and any(map(groups.has_account, roots)):
            return
        groups.join(first, second, reason)
        if (root := groups.root(first)) == groups.root(second):
            self.full_names[root] = self.full_names[roots[0]] | self.full_names[roots[1]]


def _may_be_one(ours: set[str], theirs: set[str]) -> bool:
    pairs = product(sorted(ours)[:_MOST_ALIASES], sorted(theirs)[:_MOST_ALIASES])
    return any(
        one == other or is_variant(one, other) or is_shortened(one, other) for one, other in pairs
    )


def _handles_of(alias: Alias) -> set[str]:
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
