"""Sets of aliases that grow by joining, within the limits that no evidence overrides."""

from collections.abc import Sequence

from bot.analysis.people.aliases import Alias, matches


class Groups:
    """A union-find over aliases that refuses to join two accounts or people kept apart."""

    def __init__(self, aliases: Sequence[Alias], keep_apart: Sequence[Sequence[str]]) -> None:
        self.aliases = aliases
        self.reasons: list[tuple[int, int, str]] = []
        self._joined: set[int] = set()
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

    def is_alone(self, index: int) -> bool:
        return index not in self._joined

    def has_account_id(self, index: int) -> bool:
        return bool(self._ids[self.root(index)])

    def join(self, first: int, second: int, reason: str, *, stated: bool = False) -> None:
        """`stated` is the repository's own word, which holds even across two accounts."""
        one, other = sorted((self.root(first), self.root(second)))
        if one == other or self._kept_apart(one, other):
            return
        if not stated and self._are_two_accounts(one, other):
            return
        self._parent[other] = one
        self._joined |= {first, second}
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
