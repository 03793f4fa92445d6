"""Finding one person in several local clones. The server joins by account id alone."""

from collections.abc import Sequence

from bot.analysis.changes import Person
from bot.analysis.people.addresses import is_weak_address
from bot.analysis.people.directory import People, UnknownPersonError, listed
from bot.analysis.people.names import full_name_key, in_any_order, is_handle, squeezed
from bot.analysis.people.resolve import Member
from bot.errors import InputError


def find_across(directories: Sequence[People], names: Sequence[str]) -> list[Person | None]:
    """The person in each repository, or None. The first of `names` that anyone has decides."""
    misses = []
    for name in names:
        found: list[Person | None] = []
        for people in directories:
            try:
                found.append(people.find(name))
            except UnknownPersonError as miss:
                misses.append(miss)
                found.append(None)
        known = [people.member(p) for people, p in zip(directories, found, strict=True) if p]
        if known:
            _refuse_strangers(name, known)
            pairs = zip(directories, found, strict=True)
            return [person or _counterpart_among(people.members, known) for people, person in pairs]
    raise max(misses, key=lambda miss: len(str(miss)))  # the one with the most to suggest


def _refuse_strangers(name: str, known: Sequence[Member]) -> None:
    """Each repository has one match, but `root` here need not be `root` there."""
    joined, others = [known[0]], list(known[1:])
    while alike := [member for member in others if _counterpart_among([member], joined)]:
        joined.append(alike[0])
        others.remove(alike[0])
    if others:
        raise InputError(
            f"{name!r} may be different people in these repositories. Choose one by login or "
            f"address, or join them in a .mailmap:\n{listed([known[0], *others])}"
        )


def _counterpart_among(members: Sequence[Member], known: Sequence[Member]) -> Person | None:
    accounts = {account for member in known for account in member.account_ids}
    is_automation = known[0].person.is_automation
    candidates = [
        member
        for member in members
        if member.person.is_automation == is_automation
        and not (accounts and member.account_ids and accounts.isdisjoint(member.account_ids))
    ]
    for marks in (_accounts, _addresses, _names):
        theirs = set().union(*map(marks, known))
        alike = [member for member in candidates if marks(member) & theirs]
        if len(alike) == 1:
            return alike[0].person
    return None


def _accounts(member: Member) -> set[object]:
    return {*member.account_ids, *member.logins}


def _addresses(member: Member) -> set[object]:
    """A weak address counts only with the name beside it."""
    identities = (spelling.identity for spelling in member.spellings)
    return {
        (each.name.casefold() if is_weak_address(each.email.lower()) else "", each.email.lower())
        for each in identities
    }


def _names(member: Member) -> set[object]:
    found: set[object] = set()
    for identity in (spelling.identity for spelling in member.spellings):
        if full_name := full_name_key(identity.name):
            found |= {full_name, in_any_order(identity.name)}
        elif is_handle(identity.name, identity.email.partition("@")[0]):
            found.add(squeezed(identity.name))
    return found | set(map(squeezed, member.logins))
