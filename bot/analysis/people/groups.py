"""Groups of aliases that are one person each, and the joins that are refused."""

from collections.abc import Sequence
from typing import TypeVar

from bot.analysis.people.aliases import Alias, Records, TermIndex
from bot.analysis.people.names import full_name_key, words_of

Value = TypeVar("Value")


class Groups:
    """A union-find over aliases, the earliest first.

    It refuses to join two accounts, people whom the settings keep apart, and on the server
    anything that would let one person take over, or hide, another's work.
    """

    def __init__(self, aliases: Sequence[Alias], records: Records) -> None:
        self.aliases = aliases
        self.terms = TermIndex(aliases if records.aliases or records.keep_apart else ())
        self.reasons: list[tuple[int, int, str]] = []
        # For each alias, its group before names were compared, and whether that had an account.
        self.before_names: list[tuple[int, bool]] = []
        self._hidden_accounts = records.policy.hidden_accounts
        self._joined: set[int] = set()
        self._parent = list(range(len(aliases)))
        self._ids = [set() if a.account_id is None else {a.account_id} for a in aliases]
        self._logins = [{alias.login.lower()} if alias.login else set() for alias in aliases]
        self._has_author = [bool(alias.raw) and not alias.is_hearsay for alias in aliases]
        self._first_named = [
            at if self._has_author[at] and full_name_key(alias.name) else len(aliases)
            for at, alias in enumerate(aliases)
        ]
        self._sides: list[set[tuple[int, int]]] = [set() for _ in aliases]
        for group, terms in enumerate(records.keep_apart):
            for side, term in enumerate(terms):
                for at in self.terms.find((term,)):
                    self._sides[at].add((group, side))

    def root(self, index: int) -> int:
        while (parent := self._parent[index]) != index:
            self._parent[index] = index = self._parent[parent]
        return index

    def has_account(self, index: int) -> bool:
        root = self.root(index)
        return bool(self._ids[root] or self._logins[root])

    def has_account_id(self, index: int) -> bool:
        return bool(self._ids[self.root(index)])

    def has_author(self, index: int) -> bool:
        return self._has_author[self.root(index)]

    def is_alone(self, index: int) -> bool:
        return index not in self._joined

    def give_account(self, index: int, account_id: int) -> None:
        self.aliases[index].account_id = account_id
        self._ids[self.root(index)].add(account_id)

    def join(self, first: int, second: int, reason: str, *, stated: bool = False) -> None:
        """`stated` is the repository's own word, which holds even across two accounts."""
        one, other = sorted((self.root(first), self.root(second)))
        if one == other or self._kept_apart(one, other):
            return
        if not stated and (self._are_two_accounts(one, other) or self._is_unsafe(first, second)):
            return
        self._parent[other] = one
        self._joined |= {first, second}
        self._ids[one] = _union(self._ids[one], self._ids[other])
        self._logins[one] = _union(self._logins[one], self._logins[other])
        self._sides[one] |= self._sides[other]
        self._has_author[one] |= self._has_author[other]
        self._first_named[one] = min(self._first_named[one], self._first_named[other])
        self.reasons.append((second, first, reason))

    def join_all(self, members: Sequence[int], reason: str, *, stated: bool = False) -> None:
        # The others join the first, so that has to be one whose word counts.
        members = sorted(members, key=self._doubt)
        known = [at for at in members if self.has_account(at) and not self._doubt(at)]
        roots = list(dict.fromkeys(map(self.root, known)))
        if not stated and any(self._are_two_accounts(roots[0], root) for root in roots[1:]):
            # Two accounts share this value, so it cannot say which of them anyone else is.
            members = [member for member in members if not self.has_account(member)]
        for member in members[1:]:
            self.join(members[0], member, reason, stated=stated)

    def _doubt(self, index: int) -> int:
        return 1 + self.has_account(index) if self.aliases[index].is_hearsay else 0

    def _is_unsafe(self, first: int, second: int) -> bool:
        one, other = self.root(first), self.root(second)
        if self._ids[one] & self._ids[other] or self._logins[one] & self._logins[other]:
            return False
        if self._trailer_would_give(first, second) or self._trailer_would_give(second, first):
            return True
        # A hide takes in no stranger whose name the account has merely put on a later commit.
        is_hidden = any(self._hidden_accounts & self._ids[root] for root in (one, other))
        named = self._first_named[one], self._first_named[other]
        if not is_hidden or len(self.aliases) in named or self._share_address(first, second):
            return False
        ours, theirs = (words_of(self.aliases[at].name) for at in named)
        return set(ours).isdisjoint(theirs)

    def _trailer_would_give(self, spelled: int, other: int) -> bool:
        """A third person's trailer may join one person, but may not bring a second with it."""
        if not self.aliases[spelled].is_hearsay:
            return False
        is_somebody = self.has_author(other) or self.has_account(other)
        if self.has_account(spelled):
            return is_somebody or not self._share_address(spelled, other)
        return is_somebody and self.has_author(spelled)

    def _share_address(self, first: int, second: int) -> bool:
        return self.aliases[first].email == self.aliases[second].email != ""

    def _are_two_accounts(self, one: int, other: int) -> bool:
        if self._ids[one] and self._ids[other]:
            return self._ids[one].isdisjoint(self._ids[other])
        ours, theirs = self._logins[one], self._logins[other]
        return bool(ours and theirs) and ours.isdisjoint(theirs)

    def _kept_apart(self, one: int, other: int) -> bool:
        ours, theirs = self._sides[one], self._sides[other]
        if not (ours and theirs):
            return False
        return not {group for group, _ in ours - theirs}.isdisjoint(g for g, _ in theirs - ours)


def _union(one: set[Value], other: set[Value]) -> set[Value]:
    """Adds the smaller set to the larger, so that many joins stay cheap."""
    smaller, larger = sorted((one, other), key=len)
    larger |= smaller
    return larger
