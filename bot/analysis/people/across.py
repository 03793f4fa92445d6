"""Finding one person in several local clones. The server joins by account id alone."""

from collections.abc import Sequence

from bot.analysis.changes import Person
from bot.analysis.people.addresses import is_weak_address
from bot.analysis.people.directory import People, UnknownPersonError
from bot.analysis.people.names import full_name_key
from bot.analysis.people.resolve import Member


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
            pairs = zip(directories, found, strict=True)
            return [person or _counterpart(people, known) for people, person in pairs]
    raise max(misses, key=lambda miss: len(str(miss)))  # the one with the most to suggest


def _counterpart(people: People, known: Sequence[Member]) -> Person | None:
    accounts = {account for member in known for account in member.account_ids}
    candidates = [
        member
        for member in people.members
        if not member.person.is_automation
        and not (accounts and member.account_ids and accounts.isdisjoint(member.account_ids))
    ]
    for marks in (_accounts, _addresses, _full_names):
        theirs = set().union(*map(marks, known))
        alike = [member for member in candidates if marks(member) & theirs]
        if len(alike) == 1:
            return alike[0].person
    return None


def _accounts(member: Member) -> set[object]:
    return {*member.account_ids, *member.logins}


def _addresses(member: Member) -> set[object]:
    emails = (spelling.identity.email.lower() for spelling in member.spellings)
    return {email for email in emails if not is_weak_address(email)}


def _full_names(member: Member) -> set[object]:
    return {key for each in member.spellings if (key := full_name_key(each.identity.name))}
