"""Looking people up."""

import difflib
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Identity
from bot.analysis.people.names import is_weak_name, squeezed, words_of
from bot.analysis.people.resolve import Member, Roster
from bot.errors import InputError

_SUGGESTIONS = 5

Credited = tuple[Person, tuple[Person, ...], Person | None]  # author, co-authors, landed by


class UnknownPersonError(InputError):
    pass


class People:
    def __init__(self, roster: Roster, hidden_accounts: frozenset[int | str] = frozenset()) -> None:
        self._credits = roster.credits
        self.members = [
            _hidden(member)
            if member.person.is_hidden or not hidden_accounts.isdisjoint(_known_as(member))
            else member
            for member in roster.members
        ]
        self.everyone = tuple(member.person for member in self.members)
        self._by_slug = {member.person.slug: member for member in self.members}

    def credited(self, signature_id: int) -> Credited | None:
        """None for a signature that was stored after these people were resolved."""
        credit = self._credits.get(signature_id)
        if credit is None:
            return None
        everyone = self.everyone
        landed_by = None if credit.landed_by is None else everyone[credit.landed_by]
        return everyone[credit.author], tuple(everyone[at] for at in credit.coauthors), landed_by

    def signatures_of(self, person: Person) -> list[int]:
        """Those that credit them, as the author or as a co-author."""
        return self._signatures.get(person.slug, [])

    @cached_property
    def contributors(self) -> tuple[Person, ...]:
        """People who wrote or co-wrote a commit."""
        credited = self._signatures
        return tuple(p for p in self.everyone if p.slug in credited and not p.is_automation)

    def member(self, person: Person) -> Member:
        return self._by_slug[person.slug]

    def by_slug(self, slug: str) -> Person | None:
        member = self._by_slug.get(slug.lower())
        return member.person if member else None

    def by_account(self, account_id: int) -> Person | None:
        return self._by_account.get(account_id)

    def by_login(self, login: str) -> Person | None:
        """Finds an earlier login too, unless someone else has it now."""
        login = login.lower()
        return self.by_slug(login) or _people_first(m for m in self.members if login in m.logins)

    def of(self, identity: Identity) -> Person | None:
        return self._by_identity.get(identity)

    def find(self, who: str) -> Person:
        """The one person that a login, a name or an address means."""
        who = " ".join(who.split())
        candidates = self.matching(who)
        if len(candidates) == 1:
            return candidates[0].person
        if candidates:
            raise InputError(
                f"{who!r} matches {len(candidates)} people. Choose one by login or address:\n"
                + listed(candidates)
            )
        nearest = self._nearest(who)
        hint = f" The nearest are:\n{listed(nearest)}" if nearest else ""
        raise UnknownPersonError(f"No contributor matches {who!r}.{hint}")

    def matching(self, who: str) -> list[Member]:
        wanted = who.casefold()
        bare = wanted.removeprefix("@")
        if (member := self._by_slug.get(bare)) and bare != wanted:
            return [member]
        exact = [m for m in self.members if bare in m.logins or wanted in _terms(m)]
        if member and member not in exact:
            exact.append(member)
        if not exact and (loose := squeezed(who)):
            exact = [m for m in self.members if loose in map(squeezed, _names(m))]
        return [m for m in exact if not m.person.is_automation] or exact

    def _nearest(self, who: str) -> list[Member]:
        shown = [member for member in self.members if not member.person.is_hidden]
        words = set(words_of(who.partition("@")[0] or who))
        by_term = {term.partition("@")[0]: m for m in shown for term in (*_terms(m), *m.logins)}
        close = difflib.get_close_matches(" ".join(sorted(words)), by_term, _SUGGESTIONS, 0.7)
        close += difflib.get_close_matches(who.casefold(), by_term, _SUGGESTIONS, 0.7)
        partial = [m for m in shown if words and any(words <= set(words_of(n)) for n in _names(m))]
        return list(dict.fromkeys((*partial, *(by_term[term] for term in close))))[:_SUGGESTIONS]

    @cached_property
    def _signatures(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = defaultdict(list)
        for signature_id, credit in self._credits.items():
            for position in (credit.author, *credit.coauthors):
                found[self.everyone[position].slug].append(signature_id)
        return dict(found)

    @cached_property
    def _by_account(self) -> dict[int, Person]:
        # A bot that signed with someone's address must not pass for them.
        ordered = sorted(self.members, key=lambda member: not member.person.is_automation)
        return {account: member.person for member in ordered for account in member.account_ids}

    @cached_property
    def _by_identity(self) -> dict[Identity, Person]:
        return {each.identity: m.person for m in self.members for each in m.spellings}


def _known_as(member: Member) -> tuple[int | str, ...]:
    return (*member.account_ids, member.person.slug, member.person.name.casefold())


def _hidden(member: Member) -> Member:
    identities = [spelling.identity for spelling in member.spellings]
    names = {each.name.removeprefix("@") for each in identities if not is_weak_name(each.name)}
    mailboxes = {each.email.partition("@")[0] + "@" for each in identities if "@" in each.email}
    masked = tuple(sorted({*names, *mailboxes, *member.logins}))
    return replace(member, person=replace(member.person, is_hidden=True, words_to_mask=masked))


def _people_first(members: Iterable[Member]) -> Person | None:
    return min((m.person for m in members), key=lambda person: person.is_automation, default=None)


def _names(member: Member) -> set[str]:
    return {member.person.name, *(spelling.identity.name for spelling in member.spellings)}


def _terms(member: Member) -> list[str]:
    identities = [spelling.identity for spelling in member.spellings]
    spelled = ((each.name, each.email, f"{each.name} <{each.email}>") for each in identities)
    terms = (member.person.name, *(term for each in spelled for term in each))
    return [term.casefold() for term in terms if term]


def listed(members: Iterable[Member]) -> str:
    def line(member: Member) -> str:
        login = f" (@{member.person.login})" if member.person.login else ""
        email = member.spellings[0].identity.email
        return f"  {member.person.name}{login}" + (f" <{email}>" if email else "")

    return "\n".join(map(line, members))
