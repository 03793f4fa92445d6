"""From a repository's signatures to its people, and to whom each signature credits."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Identity
from bot.analysis.messages import Signature
from bot.analysis.people.addresses import organisation_of
from bot.analysis.people.aliases import Alias, Evidence, collect_aliases, matches
from bot.analysis.people.merging import merge
from bot.analysis.people.names import full_name_key, is_weak_name


class Spelling(Struct, frozen=True, array_like=True, gc=False):
    identity: Identity  # only a name, `@login`, where it comes from no commit's signer
    reason: str = ""  # why it joined; empty for the one that the others joined


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A person, with what only the command line may show."""

    person: Person
    spellings: tuple[Spelling, ...]
    account_ids: tuple[int, ...]
    logins: tuple[str, ...]  # in lower case, earlier ones too
    organisations: tuple[str, ...]


class Credit(Struct, frozen=True, array_like=True, gc=False):
    """Positions in `Roster.members`."""

    author: int
    coauthors: tuple[int, ...] = ()
    landed_by: int | None = None


class Roster(Struct, frozen=True):
    members: tuple[Member, ...]
    credits: dict[int, Credit]  # by signature id


def resolve(evidence: Evidence) -> Roster:
    found = collect_aliases(evidence)
    groups = merge(found, evidence)
    by_root: dict[int, list[int]] = defaultdict(list)
    for index in range(len(found)):
        by_root[groups.root(index)].append(index)
    links: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for one, other, reason in groups.reasons:
        links[one].append((other, reason))
        links[other].append((one, reason))
    members = _with_unique_slugs(
        [_member(groups.aliases, indexes, links, evidence) for indexes in by_root.values()],
        evidence,
    )
    position_of_root = {root: position for position, root in enumerate(by_root)}
    position = {key: position_of_root[groups.root(index)] for index, key in enumerate(found)}
    credits = {seen.id: _credit(seen.signature, position, members) for seen in evidence.sightings}
    return Roster(tuple(members), credits)


def _credit(
    signature: Signature, position: Mapping[Identity | str | int, int], members: Sequence[Member]
) -> Credit:
    author = position[signature.author]
    is_landed = members[author].person.is_automation
    named = [position[identity] for identity in signature.coauthors]
    if is_landed and signature.landed_for:
        named.insert(0, position[signature.landed_for.lower()])
    people = [at for at in dict.fromkeys(named) if not members[at].person.is_automation]
    if is_landed and people:
        return Credit(people[0], tuple(people[1:]), landed_by=author)
    return Credit(author, tuple(at for at in people if at != author))


def _member(
    everyone: Sequence[Alias],
    indexes: Sequence[int],
    links: Mapping[int, list[tuple[int, str]]],
    evidence: Evidence,
) -> Member:
    aliases = [everyone[index] for index in indexes]
    by_use = sorted(aliases, key=lambda alias: -alias.weight)
    ids = tuple(dict.fromkeys(a.account_id for a in by_use if a.account_id is not None))
    login = _login(aliases, ids[0] if ids else None, evidence)
    person = Person(
        slug=login.lower() if login else _opaque_slug(aliases[0]),
        name=_name(aliases, login, evidence),
        login=login,
        account_id=ids[0] if ids else None,
        is_automation=bool(aliases[0].automation),
    )
    is_hidden = any(matches(alias, evidence.hidden) for alias in aliases)
    is_hidden |= person.name.casefold() in map(str.casefold, evidence.hidden)
    # Walking out from the most used alias gives each of the others the reason that ties it in.
    reasons = {max(indexes, key=lambda index: everyone[index].weight): ""}
    for index in (queue := list(reasons)):
        for other, reason in links.get(index, ()):
            if other not in reasons:
                reasons[other] = reason
                queue.append(other)
    return Member(
        replace(person, is_hidden=is_hidden),
        tuple(Spelling(_spelled(everyone[index]), reason) for index, reason in reasons.items()),
        ids,
        tuple(dict.fromkeys(alias.login.lower() for alias in aliases if alias.login)),
        tuple(dict.fromkeys(filter(None, (organisation_of(alias.email) for alias in by_use)))),
    )


def _login(aliases: Sequence[Alias], account_id: int | None, evidence: Evidence) -> str | None:
    if account := evidence.accounts.get(account_id or 0):
        return account.login
    # After a rename, the login that appeared last is the one in use.
    logins = [a.login for a in aliases if a.login and a.account_id == account_id]
    return logins[-1] if logins else None


def _name(aliases: Sequence[Alias], login: str | None, evidence: Evidence) -> str:
    if automation := aliases[0].automation:
        return automation
    for name, terms in evidence.aliases.items():
        if "@" not in name and any(matches(alias, (name, *terms)) for alias in aliases):
            return name
    use: Counter[str] = Counter()
    for alias in aliases:
        # A name that is an address would show the address.
        use[alias.name.partition("@")[0].strip() if "@" in alias.name else alias.name] += (
            alias.weight
        )
    proper = {alias.name for alias in aliases if alias.is_named_by_mailmap}

    def merit(name: str) -> tuple[bool, bool, bool, int, str]:
        is_full = bool(full_name_key(name))
        is_careful = not name.islower() if is_full else not is_weak_name(name)
        return name in proper, is_full, is_careful, use[name], name

    name = max(use, key=merit)
    return (login if is_weak_name(name) else None) or name or "Unnamed contributor"


def _spelled(alias: Alias) -> Identity:
    return alias.raw or Identity(f"@{alias.login}", "")


def _opaque_slug(alias: Alias) -> str:
    identity = _spelled(alias)
    digest = hashlib.sha256(f"{identity.name}\n{identity.email}\n{alias.account_id}".encode())
    return "~" + digest.hexdigest()[:12]  # no login has a tilde


def _with_unique_slugs(members: list[Member], evidence: Evidence) -> list[Member]:
    """A login that two members claim goes to the one that GitHub names, else to the later one."""

    def claim(position: int) -> tuple[bool, bool, int]:
        person = members[position].person
        return not person.is_automation, person.account_id in evidence.accounts, position

    taken: set[str] = set()
    for position in sorted(range(len(members)), key=claim, reverse=True):
        member = members[position]
        if member.person.slug in taken:
            alias = Alias(member.spellings[0].identity, account_id=member.person.account_id)
            person = replace(member.person, slug=_opaque_slug(alias), login=None)
            members[position] = member = replace(member, person=person)
        taken.add(member.person.slug)
    return members
