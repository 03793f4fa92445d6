"""Which aliases are one person, and why. The surest evidence is weighed first."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from bot.analysis.facts import Identity
from bot.analysis.people.addresses import is_weak_address, organisation_of
from bot.analysis.people.aliases import Alias, Evidence, matches
from bot.analysis.people.names import full_name_key, is_weak_name, squeezed, words_of

_STRANGERS_ON_A_SHARED_ADDRESS = 3
_SHORTEST_HANDLE = 5


class Groups:
    """A union-find over aliases that refuses to join two accounts or people kept apart."""

    def __init__(self, aliases: Sequence[Alias], keep_apart: Sequence[Sequence[str]]) -> None:
        self.aliases = aliases
        self.reasons: list[tuple[int, int, str]] = []
        self._parent = list(range(len(aliases)))
        self._ids = [set() if a.account_id is None else {a.account_id} for a in aliases]
        self._logins = [{alias.login.lower()} if alias.login else set() for alias in aliases]
        self._sides = [
            {
                (group, side)
                for group, terms in enumerate(keep_apart)
                for side, term in enumerate(terms)
                if matches(alias, (term,))
            }
            for alias in aliases
        ]

    def root(self, index: int) -> int:
        while (parent := self._parent[index]) != index:
            self._parent[index] = index = self._parent[parent]
        return index

    def has_account(self, index: int) -> bool:
        root = self.root(index)
        return bool(self._ids[root] or self._logins[root])

    def join(self, first: int, second: int, reason: str, *, stated: bool = False) -> None:
        """`stated` is the repository's own word, which holds even across two accounts."""
        one, other = sorted((self.root(first), self.root(second)))
        if one == other or self._kept_apart(one, other):
            return
        if not stated and self._are_two_accounts(one, other):
            return
        self._parent[other] = one
        self._ids[one] |= self._ids[other]
        self._logins[one] |= self._logins[other]
        self._sides[one] |= self._sides[other]
        self.reasons.append((second, first, reason))

    def join_all(self, members: Sequence[int], reason: str, *, stated: bool = False) -> None:
        known = [member for member in members if self.has_account(member)]
        roots = list(dict.fromkeys(map(self.root, known)))
        if not stated and any(self._are_two_accounts(roots[0], root) for root in roots[1:]):
            # Two accounts share this value, so it cannot say which of them anyone else is.
            members = [member for member in members if not self.has_account(member)]
        for member in members[1:]:
            self.join(members[0], member, reason, stated=stated)

    def _are_two_accounts(self, one: int, other: int) -> bool:
        if self._ids[one] and self._ids[other]:
            return self._ids[one].isdisjoint(self._ids[other])
        ours, theirs = self._logins[one], self._logins[other]
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    def _kept_apart(self, one: int, other: int) -> bool:
        ours, theirs = self._sides[one], self._sides[other]
        return any(
            group == their_group and side != their_side
            for group, side in ours - theirs
            for their_group, their_side in theirs - ours
        )


def merge(found: Mapping[Identity | str | int, Alias], evidence: Evidence) -> Groups:
    aliases = list(found.values())
    groups = Groups(aliases, evidence.keep_apart)
    people = [index for index, alias in enumerate(aliases) if not alias.automation]
    bots = [index for index, alias in enumerate(aliases) if alias.automation]

    def alike(key: Callable[[Alias], Hashable], among: Iterable[int] = people) -> list[list[int]]:
        by_key: dict[Hashable, list[int]] = defaultdict(list)
        for index in among:
            if value := key(aliases[index]):
                by_key[value].append(index)
        return [members for members in by_key.values() if len(members) > 1]

    for members in alike(lambda alias: (alias.automation or "").casefold(), bots):
        groups.join_all(members, "same automation", stated=True)
    for name, terms in evidence.aliases.items():
        members = [index for index in people if matches(aliases[index], (name, *terms))]
        groups.join_all(members, "aliases in the settings", stated=True)
    shared = _shared_addresses(aliases[index] for index in people)
    mapped = {_mailmap_key(alias) for alias in aliases if alias.is_mapped}
    for members in alike(lambda alias: _mailmap_key(alias) in mapped and _mailmap_key(alias)):
        groups.join_all(members, ".mailmap", stated=True)
    rules: list[tuple[str, Callable[[Alias], Hashable]]] = [
        ("same GitHub account", lambda alias: alias.account_id),
        ("same login", lambda alias: alias.login and alias.login.lower()),
        ("same name and address", lambda alias: alias.raw and (alias.name.casefold(), alias.email)),
        ("same address", lambda alias: alias.email not in shared and alias.email),
        ("same full name", lambda alias: full_name_key(alias.name)),
    ]
    for reason, key in rules:
        for members in alike(key):
            groups.join_all(members, reason)
    _join_landed_logins(groups, found, evidence)
    logins = {squeezed(aliases[index].login or "") for index in people}
    for members in alike(lambda alias: _handle(alias) in logins and _handle(alias)):
        groups.join_all(members, "name is the login")
    for members in alike(_handle_at_organisation):
        groups.join_all(members, "same mailbox in one organisation")
    return groups


def _mailmap_key(alias: Alias) -> tuple[str, str]:
    return alias.email, alias.name.casefold() if is_weak_address(alias.email) else ""


def _shared_addresses(aliases: Iterable[Alias]) -> set[str]:
    """Placeholders, and addresses that several people with unrelated names have used."""
    names: dict[str, list[set[str]]] = {}
    for alias in aliases:
        known = names.setdefault(alias.email, [])
        words = set(words_of(alias.name))
        if full_name_key(alias.name) and all(words.isdisjoint(other) for other in known):
            known.append(words)
    return {
        email
        for email, strangers in names.items()
        if len(strangers) >= _STRANGERS_ON_A_SHARED_ADDRESS or is_weak_address(email)
    }


def _handle(alias: Alias) -> str | None:
    """A login, or a one-word name that could be one. `Alex` is only a first name."""
    if alias.login:
        return squeezed(alias.login)
    name = alias.name
    if " " in name or is_weak_name(name) or len(name) < _SHORTEST_HANDLE:
        return None
    is_own_mailbox = squeezed(alias.email.partition("@")[0]) == squeezed(name)
    return None if name.isalpha() and name.istitle() and not is_own_mailbox else squeezed(name)


def _handle_at_organisation(alias: Alias) -> tuple[str, str] | None:
    """`mira@build7.lumen.example` is `mira@lumen.example`, on one of her machines."""
    organisation = organisation_of(alias.email)
    if organisation is None or is_weak_address(alias.email):
        return None
    return alias.email.partition("@")[0], organisation


def _join_landed_logins(
    groups: Groups, found: Mapping[Identity | str | int, Alias], evidence: Evidence
) -> None:
    """A merge bot names a login and lists that person's address as the only co-author."""
    position = {key: index for index, key in enumerate(found)}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for sighting in sorted(evidence.sightings, key=lambda seen: seen.id):
        login = (sighting.signature.landed_for or "").lower()
        if login not in found or not found[sighting.signature.author].automation:
            continue
        named = [position[who] for who in sighting.signature.coauthors if not found[who].automation]
        if len(named) == 1:
            votes[position[login]][groups.root(named[0])] += 1 << (sighting.weight - 1)
    for login_at, ballots in sorted(votes.items()):
        for candidate, count in ballots.most_common():
            is_usual = count > 1 and count * 2 > ballots.total()
            if is_usual or _resemble(groups.aliases[login_at], groups.aliases[candidate]):
                groups.join(candidate, login_at, "a merge bot names both")


def _resemble(login: Alias, identity: Alias) -> bool:
    handle = squeezed(login.login or "")
    words = (*words_of(identity.name), squeezed(identity.email.partition("@")[0]))
    return any(word == handle or (len(word) > 3 and word in handle) for word in words)
