"""Which aliases are one person, and why. The surest evidence is weighed first."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping

from bot.analysis.facts import Identity
from bot.analysis.people.addresses import is_role_address, is_weak_address, organisation_of
from bot.analysis.people.aliases import Alias, Records, digest_of
from bot.analysis.people.clues import (
    join_former_logins,
    join_landed_logins,
    join_namesakes_on_a_commit,
    join_short_names_on_a_commit,
    join_trailers_of_one_author,
    join_variants_of_the_author,
    join_work_logins,
)
from bot.analysis.people.groups import Groups
from bot.analysis.people.handles import join_abbreviated_mailboxes, join_shared_handles
from bot.analysis.people.names import (
    full_name_key,
    in_any_order,
    is_handle,
    squeezed,
    without_aside,
    words_of,
)

_SHORTEST_RUN = 7  # `jodoe` could be anyone
_STRANGERS = 3  # so many unrelated names show that an address is shared
_CROWD = 10  # and after so many, no further name is looked at


def merge(found: Mapping[Identity | str | int, Alias], records: Records) -> Groups:
    aliases = list(found.values())
    groups = Groups(aliases, records)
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
    for name, terms in records.aliases.items():
        members = [at for at in groups.terms.find((name, *terms)) if not aliases[at].automation]
        groups.join_all(members, "aliases in the settings", stated=True)
    shared = _shared_addresses(aliases[index] for index in people)
    mapped = {_mailmap_key(alias) for alias in aliases if alias.is_mapped}
    for members in alike(lambda alias: _mailmap_key(alias) in mapped and _mailmap_key(alias)):
        groups.join_all(members, ".mailmap", stated=True)

    def join_by(reason: str, key: Callable[[Alias], Hashable]) -> None:
        for members in alike(key):
            groups.join_all(members, reason)

    join_by("same GitHub account", lambda alias: alias.account_id)
    join_by("same login", lambda alias: alias.login and alias.login.lower())
    if covered := dict(sorted(records.policy.covered)):
        # A stored hide holds, unless GitHub or the settings give the identity to another account.
        for at in (at for at in people if not groups.has_account(at)):
            if (raw := aliases[at].raw) and (account_id := covered.get(digest_of(raw))):
                groups.give_account(at, account_id)
        join_by("covered by a hide", lambda alias: alias.account_id)
    join_by("same name and address", lambda a: a.raw and (a.name.casefold(), a.email))
    join_by("same address", lambda alias: alias.email not in shared and alias.email)
    groups.before_names = [(groups.root(at), groups.has_account(at)) for at in range(len(aliases))]
    if not records.policy.doubts_trailers:  # The server asks GitHub whose a login is.
        join_former_logins(groups, people)
    join_by("same full name", lambda alias: full_name_key(alias.name))
    join_by("same full name", lambda alias: in_any_order(alias.name))
    join_by("same full name", _bare_full_name)
    join_namesakes_on_a_commit(groups, found, records)
    join_landed_logins(groups, found, records)
    full_names = {squeezed(aliases[at].name) for at in people if full_name_key(aliases[at].name)}
    join_by("same handle", lambda alias: squeezed(alias.login or "") or _handle(alias))
    join_by("same handle", _handle)
    join_by("same handle", _handle_before_number)
    join_by("same name and mailbox", _name_at_mailbox)
    join_by("same name and domain", _name_at_domain)
    for members in alike(_with_middle_initials):
        # "Jo M. Doe" is Jo Mae Doe, unless there is a Jo Mia Doe too.
        keys = {full_name_key(aliases[at].name) for at in members}
        if len(keys) == 2 and _with_middle_initials(aliases[members[0]]) in keys:
            groups.join_all(members, "same full name")
    join_by("spells the full name", lambda alias: _run_together(alias, full_names))
    backwards = {_backwards(aliases[at].name) for at in people}
    join_by("spells the full name", lambda a: _backwards(a.name) or _login_among(a, backwards))
    join_work_logins(groups, people)
    join_short_names_on_a_commit(groups, found, records)
    join_variants_of_the_author(groups, found, records)
    join_trailers_of_one_author(groups, found, records)
    join_shared_handles(groups, people, records.policy)
    join_abbreviated_mailboxes(groups, people, records.policy)
    return groups


def _mailmap_key(alias: Alias) -> tuple[str, str]:
    return alias.email, alias.name.casefold() if is_weak_address(alias.email) else ""


def _shared_addresses(aliases: Iterable[Alias]) -> set[str]:
    """Placeholders, and addresses that several unrelated names have used. One may change names."""
    names: dict[str, list[set[str]]] = {}
    for alias in aliases:
        known = names.setdefault(alias.email, [])
        if len(known) < _CROWD and full_name_key(alias.name):
            # "Jo Doe" and "Ann Roe" are related by an "Ann Doe", whichever was read first.
            words = set(words_of(alias.name))
            related = words.union(*(each for each in known if each & words))
            known[:] = [*filter(words.isdisjoint, known), related]
    return {
        email
        for email, strangers in names.items()
        if is_weak_address(email) or len(strangers) >= (2 if is_role_address(email) else _STRANGERS)
    }


def _bare_full_name(alias: Alias) -> str | None:
    """A mailmap adds an aside to tell namesakes apart, so there it stays."""
    return full_name_key(alias.name if alias.is_named_by_mailmap else without_aside(alias.name))


def _handle(alias: Alias) -> str | None:
    return squeezed(alias.name) if is_handle(alias.name, _mailbox(alias)) else None


def _handle_before_number(alias: Alias) -> str | None:
    """GitHub offers `handle-1` to someone whose handle is taken."""
    numbered = re.fullmatch("(.+)-[0-9]", alias.login or "")
    return squeezed(numbered[1]) if numbered else _handle(alias)


def _mailbox(alias: Alias) -> str:
    return "" if alias.login or is_weak_address(alias.email) else alias.email.partition("@")[0]


def _name_at_mailbox(alias: Alias) -> tuple[str, str, str] | None:
    words = (full_name_key(alias.name) or "").split()
    return (words[0], words[-1], _mailbox(alias)) if words and _mailbox(alias) else None


def _name_at_domain(alias: Alias) -> tuple[str, str] | None:
    """An uncommon single name that opens a mailbox, as in `tamsin.git@` at a private domain."""
    name, domain = squeezed(alias.name), organisation_of(alias.email)
    is_own = is_handle(name, "") and " " not in alias.name and _mailbox(alias).startswith(name)
    return (name, domain) if domain and is_own else None


def _with_middle_initials(alias: Alias) -> str | None:
    words = (full_name_key(alias.name) or "").split()
    initials = [word[0] for word in words[1:-1]]
    return " ".join((words[0], *initials, words[-1])) if initials else None


def _backwards(name: str) -> str | None:
    """`quistnora` for Nora Quist, unless the other order is somebody else's name."""
    words = (full_name_key(name) or "").split()
    is_one_person = len(words) == 2 and in_any_order(name) == in_any_order(" ".join(words[::-1]))
    return words[1] + words[0] if is_one_person else None


def _login_among(alias: Alias, spellings: Collection[str | None]) -> str | None:
    login = squeezed(alias.login or "")
    return login if login in spellings and len(login) >= _SHORTEST_RUN else None


def _run_together(alias: Alias, full_names: Collection[str]) -> str | None:
    """The full name that it has, or that its handle, login or address spells without spaces."""
    if full_name_key(alias.name):
        return squeezed(alias.name)
    spellings = map(squeezed, (alias.name, alias.login or "", _mailbox(alias)))
    return next((s for s in spellings if s in full_names and len(s) >= _SHORTEST_RUN), None)
