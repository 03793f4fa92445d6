"""From a repository's signatures to its people, and to whom each signature credits."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Container, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Identity
from bot.analysis.messages import Signature
from bot.analysis.people.addresses import organisation_of
from bot.analysis.people.aliases import Alias, Records, collect_aliases
from bot.analysis.people.automation import writes_its_own_commits
from bot.analysis.people.groups import Groups
from bot.analysis.people.merging import merge
from bot.analysis.people.names import full_name_key, is_weak_name
from bot.analysis.people.renames import former_names

UNNAMED = "Unnamed contributor"


class Spelling(Struct, frozen=True, array_like=True, gc=False):
    identity: Identity  # only a name, `@login`, where it comes from no commit's signer
    reason: str = ""  # why it joined; empty for the one that the others joined
    by_name: bool = False  # only a likeness of names joins it to the person
    is_hearsay: bool = False


class Member(Struct, frozen=True, array_like=True, gc=False):
    """A person, with what only the command line may show."""

    person: Person
    spellings: tuple[Spelling, ...]
    account_ids: tuple[int, ...]
    logins: tuple[str, ...]  # in lower case, earlier ones too
    organisations: tuple[str, ...]
    usual_name: str  # whatever they have changed it to, which one forged commit can do


class Credit(Struct, frozen=True, array_like=True, gc=False):
    """Positions in `Roster.members`."""

    author: int
    coauthors: tuple[int, ...] = ()
    landed_by: int | None = None
    by_name: tuple[int, ...] = ()  # those whom only a likeness of names ties to this signature


class Roster(Struct, frozen=True):
    members: tuple[Member, ...]
    credits: dict[int, Credit]  # by signature id


def resolve(records: Records) -> Roster:
    found = collect_aliases(records)
    groups = merge(found, records)
    index_of = {key: index for index, key in enumerate(found)}
    by_root: dict[int, list[int]] = defaultdict(list)
    for index in range(len(found)):
        by_root[groups.root(index)].append(index)
    links: dict[int, list[tuple[int, str]]] = defaultdict(list)
    for one, other, reason in groups.reasons:
        links[one].append((other, reason))
        links[other].append((one, reason))
    by_name = {at for indexes in by_root.values() for at in _joined_by_name(groups, indexes)}
    chosen: dict[int, str] = {}  # the names that the settings give, by group
    for name, terms in records.aliases.items():
        for at in groups.terms.find((name, *terms)) if "@" not in name else ():
            chosen.setdefault(groups.root(at), name)
    _note_changed_names(groups, index_of, records)
    members = _with_unique_slugs(
        [
            _member(groups.aliases, indexes, links, by_name, chosen.get(root), records)
            for root, indexes in by_root.items()
        ],
        records,
    )
    position_of_root = {root: position for position, root in enumerate(by_root)}
    position = {key: position_of_root[groups.root(index)] for index, key in enumerate(found)}
    tied = {key for index, key in enumerate(found) if index not in by_name}
    credits = {s.id: _credit(s.signature, position, tied, members) for s in records.sightings}
    return Roster(tuple(members), credits)


def _note_changed_names(
    groups: Groups, index_of: Mapping[Identity | str | int, int], records: Records
) -> None:
    """Nobody takes on a name that another of the repository's people signs with."""
    bearers: dict[str | None, set[int]] = defaultdict(set)
    for at, alias in enumerate(groups.aliases):
        if not alias.is_hearsay:
            bearers[full_name_key(alias.name)].add(groups.root(at))
    for former, current in former_names(records.sightings).items():
        name = groups.aliases[index_of[current]].name
        if bearers[full_name_key(name)] == {groups.root(index_of[former])}:
            groups.aliases[index_of[former]].later_name = name


def _joined_by_name(groups: Groups, indexes: Sequence[int]) -> list[int]:
    """The aliases that lack their person's account or, if there is none, their main address."""
    if groups.aliases[indexes[0]].automation:
        return []
    if groups.has_account(indexes[0]):
        return [at for at in indexes if not groups.before_names[at][1]]
    main = groups.before_names[max(indexes, key=lambda at: groups.aliases[at].weight)]
    return [at for at in indexes if groups.before_names[at] != main]


def _credit(
    signature: Signature,
    position: Mapping[Identity | str | int, int],
    tied: Container[Identity | str | int],
    members: Sequence[Member],
) -> Credit:
    author = position[signature.author]
    is_landed = members[author].person.is_automation
    named: list[Identity | str] = list(signature.coauthors)
    if is_landed and signature.landed_for:
        named.insert(0, signature.landed_for.lower())
    positions = dict.fromkeys(position[key] for key in (signature.author, *named))
    people = [at for at in positions if not members[at].person.is_automation] or [author]
    is_its_own = writes_its_own_commits(members[author].person.name) and not signature.landed_for
    if is_landed and people != [author] and is_its_own:
        people.insert(0, author)
    # A trailer cannot vouch for the author: anyone may get one into someone else's commit.
    sure = {position[key] for key in named if key in tied} - {author}
    sure |= {author} if signature.author in tied else set()
    by_name = tuple(at for at in people if at not in sure)
    return Credit(people[0], tuple(people[1:]), None if people[0] == author else author, by_name)


def _member(
    everyone: Sequence[Alias],
    indexes: Sequence[int],
    links: Mapping[int, list[tuple[int, str]]],
    by_name: Container[int],
    chosen_name: str | None,
    records: Records,
) -> Member:
    aliases = [everyone[index] for index in indexes]
    by_use = sorted(aliases, key=lambda alias: -alias.weight)
    ids = tuple(dict.fromkeys(a.account_id for a in by_use if a.account_id is not None))
    login = _login(aliases, ids[0] if ids else None, records)
    name = usual_name = aliases[0].automation or chosen_name or _name(aliases, login, {})
    renamed = {a.name: a.later_name for a in aliases if a.later_name and not a.is_named_by_mailmap}
    if renamed and not (aliases[0].automation or chosen_name):
        name = _name(aliases, login, renamed)
    person = Person(
        slug=login.lower() if login else opaque_slug(_spelled(aliases[0]), aliases[0].account_id),
        name=name,
        login=login,
        account_id=ids[0] if ids else None,
        is_automation=bool(aliases[0].automation),
    )
    is_hidden = bool(records.hidden) and any(alias.terms() & records.hidden for alias in aliases)
    is_hidden |= person.name.casefold() in records.hidden
    # Walking out from the most used alias gives each of the others the reason that ties it in.
    reasons = {max(indexes, key=lambda index: everyone[index].weight): ""}
    for index in (queue := list(reasons)):
        for other, reason in links.get(index, ()):
            if other not in reasons:
                reasons[other] = reason
                queue.append(other)
    return Member(
        replace(person, is_hidden=is_hidden),
        tuple(
            Spelling(_spelled(everyone[at]), reason, at in by_name, everyone[at].is_hearsay)
            for at, reason in reasons.items()
        ),
        ids,
        tuple(dict.fromkeys(alias.login.lower() for alias in aliases if alias.login)),
        tuple(dict.fromkeys(filter(None, (organisation_of(alias.email) for alias in by_use)))),
        usual_name,
    )


def _login(aliases: Sequence[Alias], account_id: int | None, records: Records) -> str | None:
    if account := records.accounts.get(account_id or 0):
        return account.login
    # After a rename, the login that appeared last is the one in use.
    logins = [a.login for a in aliases if a.login and a.account_id == account_id]
    return logins[-1] if logins else None


def _name(aliases: Sequence[Alias], login: str | None, renamed: Mapping[str, str]) -> str:
    aliases = [alias for alias in aliases if alias.raw and not alias.is_hearsay] or aliases
    use: Counter[str] = Counter()
    for alias in aliases:
        name = alias.name if alias.is_named_by_mailmap else renamed.get(alias.name, alias.name)
        # A name that is an address would show the address.
        use[name.lstrip("@").partition("@")[0].strip()] += alias.weight
    proper = {alias.name for alias in aliases if alias.is_named_by_mailmap}

    def merit(name: str) -> tuple[bool, bool, bool, int, str]:
        is_full = bool(full_name_key(name))
        is_careful = not name.islower() if is_full else not is_weak_name(name)
        return name in proper, is_full, is_careful, use[name], name

    name = max(use, key=merit)
    return (login if is_weak_name(name) else None) or name or UNNAMED


def _spelled(alias: Alias) -> Identity:
    return alias.raw or Identity(f"@{alias.login}", "")


def opaque_slug(identity: Identity, account_id: int | None = None) -> str:
    """The page address of someone without a login, made from their earliest spelling."""
    digest = hashlib.sha256(f"{identity.name}\n{identity.email}\n{account_id}".encode())
    return "~" + digest.hexdigest()[:12]  # no login has a tilde


def _with_unique_slugs(members: list[Member], records: Records) -> list[Member]:
    """A login that two members claim goes to the one that GitHub names, else to the later one."""

    def claim(position: int) -> tuple[bool, bool, int]:
        person = members[position].person
        return not person.is_automation, person.account_id in records.accounts, position

    taken: set[str] = set()
    for position in sorted(range(len(members)), key=claim, reverse=True):
        member = members[position]
        if member.person.slug in taken:
            slug = opaque_slug(member.spellings[0].identity, member.person.account_id)
            person = replace(member.person, slug=slug, login=None)
            members[position] = member = replace(member, person=person)
        taken.add(member.person.slug)
    return members
