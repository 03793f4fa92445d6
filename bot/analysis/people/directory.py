"""Looking people up."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain

from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Identity
from bot.analysis.people.aliases import digest_of
from bot.analysis.people.lookalikes import Lookalikes
from bot.analysis.people.names import full_name_key, is_weak_name, name_parts, squeezed, words_of
from bot.analysis.people.resolve import UNNAMED, Member, Roster, opaque_slug
from bot.errors import InputError

_SUGGESTIONS = 5

Credited = tuple[Person, tuple[Person, ...], Person | None]  # author, co-authors, landed by


class UnknownPersonError(InputError):
    pass


class People:
    """One repository's people. `hidden` holds account ids, slugs and names in lower case."""

    def __init__(
        self,
        roster: Roster,
        hidden: frozenset[int | str] = frozenset(),
        *,
        tied_only: bool = False,
        off_branch: frozenset[int] = frozenset(),
    ) -> None:
        self._credits = roster.credits
        self._tied_only = tied_only
        self._off_branch = off_branch  # the signatures that only a range reaches
        self.members = _with_hidden(roster.members, hidden)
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

    def joined_by_name(self, signature_id: int) -> tuple[Person, ...]:
        """Those whom the signature credits on a likeness of names alone."""
        return tuple(self.everyone[at] for at in self._credits[signature_id].by_name)

    def signatures_of(self, person: Person) -> list[int]:
        """Those that credit them, as the author or as a co-author."""
        return self._signatures.get(person.slug, [])

    def authored_by(self, person: Person) -> list[int]:
        keys = self.signatures_of(person)
        return [key for key in keys if self.everyone[self._credits[key].author].slug == person.slug]

    @cached_property
    def contributors(self) -> tuple[Person, ...]:
        """People who wrote or co-wrote a commit on the default branch."""
        return tuple(p for p in self.everyone if self.is_on_branch(p) and not p.is_automation)

    @cached_property
    def lookalikes(self) -> Lookalikes:
        return Lookalikes(self._by_slug.items())

    def is_on_branch(self, person: Person) -> bool:
        return any(key not in self._off_branch for key in self.signatures_of(person))

    def member(self, person: Person) -> Member:
        return self._by_slug[person.slug]

    def by_slug(self, slug: str) -> Person | None:
        """Finds them too by a slug that they had before two spellings were joined."""
        if member := self._by_slug.get(slug.lower()):
            return member.person
        return self._by_former_slug.get(slug.lower()) if slug.startswith("~") else None

    def by_account(self, account_id: int) -> Person | None:
        return self._by_account.get(account_id)

    def by_login(self, login: str) -> Person | None:
        """Finds an earlier login too, unless someone else has it now."""
        return self.by_slug(login) or self._by_login.get(login.lower())

    def by_digest(self, digest: str) -> Person | None:
        return self._by_digest.get(digest)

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
        if "@" in bare and (owners := [m for m in self.members if wanted in _addresses(m)]):
            return [m for m in owners if not m.person.is_automation] or owners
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
                if not (self._tied_only and position in credit.by_name):
                    found[self.everyone[position].slug].append(signature_id)
        return dict(found)

    @cached_property
    def _by_account(self) -> dict[int, Person]:
        # A bot that signed with someone's address must not pass for them.
        ordered = sorted(self.members, key=lambda member: not member.person.is_automation)
        return {account: member.person for member in ordered for account in member.account_ids}

    @cached_property
    def _by_login(self) -> dict[str, Person]:
        ordered = sorted(self.members, key=lambda member: member.person.is_automation)
        return {login: member.person for member in reversed(ordered) for login in member.logins}

    @cached_property
    def _by_former_slug(self) -> dict[str, Person]:
        return {opaque_slug(identity): person for identity, person in self._by_identity.items()}

    @cached_property
    def _by_digest(self) -> dict[str, Person]:
        return {digest_of(identity): person for identity, person in self._by_identity.items()}

    @cached_property
    def _by_identity(self) -> dict[Identity, Person]:
        return {each.identity: m.person for m in self.members for each in m.spellings}


def own_names(member: Member) -> set[str]:
    """Their login and their names, without those that only others' trailers give them."""
    names = {each.identity.name for each in member.spellings if not each.is_hearsay}
    return {member.person.name, *names, *member.logins}


def _with_hidden(members: Sequence[Member], hidden: frozenset[int | str]) -> list[Member]:
    def is_hidden(member: Member) -> bool:
        # A name that they have since changed still means them.
        names = (name.casefold() for name in own_names(member) if full_name_key(name))
        known_as = chain(
            member.account_ids, (member.person.slug, member.person.name.casefold()), names
        )
        return member.person.is_hidden or bool(hidden and not hidden.isdisjoint(known_as))

    names = {frozenset(words_of(name)) for m in members if is_hidden(m) for name in own_names(m)}
    if not names:
        return list(members)
    members = [m if is_hidden(m) else _without_borrowed_name(m, names) for m in members]
    taken = {w for m in members if not is_hidden(m) for n in own_names(m) for w in words_of(n)}
    return [_hidden(member, taken) if is_hidden(member) else member for member in members]


def _without_borrowed_name(member: Member, hidden_names: set[frozenset[str]]) -> Member:
    """A trailer that puts a hidden person's name beside another address does not show it."""
    signed = [each.is_hearsay for each in member.spellings if each.identity.email]
    if signed and all(signed) and frozenset(words_of(member.person.name)) in hidden_names:
        return replace(member, person=replace(member.person, name=member.person.login or UNNAMED))
    return member


def words_to_mask(member: Member) -> set[str]:
    """What would be masked if they hid: their names, logins and mailboxes, such as "jo@"."""
    identities = [spelling.identity for spelling in member.spellings]
    names = {each.name.removeprefix("@") for each in identities if not is_weak_name(each.name)}
    mailboxes = {each.email.partition("@")[0] + "@" for each in identities if "@" in each.email}
    return {*names, *mailboxes, *member.logins}


def _hidden(member: Member, others_words: set[str]) -> Member:
    person = replace(
        member.person,
        is_hidden=True,
        words_to_mask=tuple(sorted(words_to_mask(member))),
        name_parts=tuple(sorted(name_parts(own_names(member)) - others_words)),
    )
    return replace(member, person=person)


def _names(member: Member) -> set[str]:
    return {member.person.name, *(spelling.identity.name for spelling in member.spellings)}


def _addresses(member: Member) -> set[str]:
    return {spelling.identity.email.casefold() for spelling in member.spellings}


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
