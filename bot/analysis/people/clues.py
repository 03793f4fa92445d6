"""Merges that take more than one shared value: how names and logins occur together."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, product, starmap

from bot.analysis.facts import Identity
from bot.analysis.people.addresses import is_role_address, is_weak_address, organisation_of
from bot.analysis.people.aliases import Alias, Records
from bot.analysis.people.groups import Groups
from bot.analysis.people.names import (
    full_name_key,
    is_in_handle,
    is_shortened,
    is_variant,
    is_weak_name,
    squeezed,
    telling_words,
    words_of,
)

_MOST_SIGNERS = 10  # in a larger crowd, two may well share a first name


def join_namesakes_on_a_commit(
    groups: Groups, found: Mapping[Identity | str | int, Alias], records: Records
) -> None:
    """Squashing lists each address that someone used, so even a first name will do."""
    position = {key: index for index, key in enumerate(found)}
    for sighting in sorted(records.sightings, key=lambda seen: seen.id):
        signature = sighting.signature
        first_named: dict[str, Identity] = {}
        for identity in (signature.author, *signature.coauthors) if signature.coauthors else ():
            alias = found[identity]
            if not (alias.automation or is_weak_name(alias.name)):
                namesake = first_named.setdefault(alias.name.casefold(), identity)
                if namesake is signature.author or not records.policy.doubts_trailers:
                    groups.join(position[namesake], position[identity], "same name on one commit")


def join_short_names_on_a_commit(
    groups: Groups, found: Mapping[Identity | str | int, Alias], records: Records
) -> None:
    """Someone who never gives a full name, with the one fellow signer who looks like them."""
    position = {key: index for index, key in enumerate(found)}
    spellings: dict[int, list[Alias]] = defaultdict(list)
    for at, alias in enumerate(groups.aliases):
        if not (alias.is_hearsay and (groups.has_account(at) or groups.has_author(at))):
            spellings[groups.root(at)].append(alias)

    @cache
    def is_short(root: int) -> bool:
        return not any(full_name_key(alias.name) for alias in spellings[root])

    @cache
    def first_names(root: int) -> set[str]:
        names = (alias.name for alias in spellings[root] if not is_weak_name(alias.name))
        return {(full_name_key(name) or squeezed(name)).partition(" ")[0] for name in names}

    @cache
    def mailboxes(root: int) -> set[str]:
        addresses = (alias.email for alias in spellings[root] if not alias.login)
        own = (each for each in addresses if not (is_weak_address(each) or is_role_address(each)))
        return {address.partition("@")[0] for address in own}

    @cache
    def name_words(root: int) -> set[str]:
        names = (alias.name for alias in spellings[root] if not is_weak_name(alias.name))
        return {word for name in names for word in words_of(name) if len(word) > 2}

    @cache
    def likeness(short: int, other: int) -> str | None:
        if first_names(short) & first_names(other):
            return "same name on one commit"
        # Strangers share a mailbox that holds no name, such as `hi@` on domains of their own.
        shared = " ".join(map(squeezed, mailboxes(short) & mailboxes(other)))
        if shared and any(word in shared for word in name_words(short) | name_words(other)):
            return "same mailbox on one commit"
        return None

    claims: dict[int, dict[int, str]] = defaultdict(dict)
    for signature in (seen.signature for seen in records.sightings if seen.signature.coauthors):
        identities = (signature.author, *signature.coauthors)
        signers = {groups.root(position[who]) for who in identities if not found[who].automation}
        author = groups.root(position[signature.author])
        for short in filter(is_short, signers) if len(signers) <= _MOST_SIGNERS else ():
            for other in signers - {short}:
                is_trusted = author in (short, other) or not records.policy.doubts_trailers
                if is_trusted and (reason := likeness(short, other)):
                    claims[short][other] = reason
    for short, candidates in sorted(claims.items()):
        if len(candidates) == 1:
            [(other, reason)] = candidates.items()
            groups.join(other, short, reason)


def join_variants_of_the_author(
    groups: Groups, found: Mapping[Identity | str | int, Alias], records: Records
) -> None:
    """A squash lists its author's other spellings as co-authors: `nquist` for Nora Quist."""
    position = {key: index for index, key in enumerate(found)}
    full_names: dict[int, set[str]] = defaultdict(set)
    for at, alias in enumerate(groups.aliases):
        if full_name_key(alias.name):
            full_names[groups.root(at)].add(alias.name)

    def are_alike(one: Identity, other: Identity) -> bool:
        # Someone who gives a full name elsewhere is judged by that: `nquist` may be Nils Quist.
        ours, theirs = (
            sorted(full_names[groups.root(position[who])])[:_MOST_SIGNERS]
            or (found[who].name, found[who].login or "")
            for who in (one, other)
        )
        return any(starmap(is_variant, product(ours, theirs)))

    claims: dict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
    for seen in sorted(records.sightings, key=lambda seen: seen.id):
        author, coauthors = seen.signature.author, seen.signature.coauthors
        if found[author].automation or len(coauthors) > _MOST_SIGNERS:
            continue
        for who in coauthors:
            ours, theirs = groups.root(position[author]), groups.root(position[who])
            if ours != theirs and not found[who].automation and are_alike(author, who):
                short, other = (theirs, ours) if full_names[ours] else (ours, theirs)
                claims[short][other] = position[author], position[who]
    for _, candidates in sorted(claims.items()):
        if len(candidates) == 1:
            [pair] = candidates.values()
            groups.join(*pair, "a variant of the name on one commit")


def join_trailers_of_one_author(
    groups: Groups, found: Mapping[Identity | str | int, Alias], records: Records
) -> None:
    """A co-author who wrote no commit and signs only one person's is often that person.

    So a faint likeness will do, such as a family name in a login.
    """
    position = {key: index for index, key in enumerate(found)}
    authors = {groups.root(position[seen.signature.author]) for seen in records.sightings}
    partners: dict[int, dict[int, list[tuple[Identity, Identity]]]] = defaultdict(dict)
    for seen in sorted(records.sightings, key=lambda seen: seen.id):
        author = seen.signature.author
        for who in seen.signature.coauthors:
            if (root := groups.root(position[who])) not in authors and not found[who].automation:
                partners[root].setdefault(groups.root(position[author]), []).append((author, who))
    claims: dict[Identity, dict[int, Identity]] = defaultdict(dict)
    for root, by_author in partners.items():
        for author, who in chain(*by_author.values()) if len(by_author) == 1 else ():
            if not found[author].automation and _look_related(found[author], found[who]):
                claims[author][root] = who
    for author, alike in claims.items():
        if len(alike) == 1:
            [who] = alike.values()
            groups.join(position[author], position[who], "a variant of the name on one commit")


def _look_related(one: Alias, other: Alias) -> bool:
    """Whether a trailer's `other` may be its commit's author."""
    is_a_sample = words_of(other.name) == ["john", "doe"] and not organisation_of(other.email)
    if (is_weak_name(other.name) or is_a_sample) and not other.login:
        return True  # They committed on a machine where git was not set up.
    pairs = ((one, _handles(other)), (other, _handles(one)))
    if not (full_name_key(one.name) and full_name_key(other.name)):
        # Colleagues put their employer in their logins.
        employers = f"{one.email.partition('@')[2]} {other.email.partition('@')[2]}"
        return any(
            word not in employers and is_in_handle(word, handle)
            for alias, handles in pairs
            for word, handle in product(telling_words(alias.name), handles)
        )
    # Relatives and namesakes share a word, so a handle has to spell all of the other's name.
    spelled = (squeezed(alias.name) in map(squeezed, handles) for alias, handles in pairs)
    return any(spelled) or is_shortened(one.name, other.name)


def _handles(alias: Alias) -> list[str]:
    is_own = not (alias.login or is_weak_address(alias.email) or is_role_address(alias.email))
    return [alias.name, alias.email.partition("@")[0] if is_own else alias.login or ""]


def join_former_logins(groups: Groups, people: Sequence[int]) -> None:
    """An old noreply address has no account id, so after a rename only the full name ties it."""
    bearers: dict[str, dict[int, int]] = defaultdict(dict)
    for at in people:
        alias = groups.aliases[at]
        if alias.login and (name := full_name_key(alias.name)):
            bearers[name].setdefault(groups.root(at), at)
    for _, accounts in sorted(bearers.items()):
        if len(accounts) == 2:
            former, current = accounts.values()
            if groups.has_account_id(current) and not groups.has_account_id(former):
                groups.join(former, current, "same full name", stated=True)


def join_work_logins(groups: Groups, people: Sequence[int]) -> None:
    """Employers ask for logins such as `mokafor-lumen`, for Mira Okafor at lumen.example."""
    logins = {squeezed(login): at for at in people if (login := groups.aliases[at].login)}
    claims: dict[int, set[int]] = defaultdict(set)
    for at in people:
        alias = groups.aliases[at]
        words = (full_name_key(alias.name) or "").split()
        employer = squeezed((organisation_of(alias.email) or "").partition(".")[0])
        for own in (words[0] + words[-1], words[0][0] + words[-1]) if words and employer else ():
            for login in logins.keys() & {own + employer, employer + own}:
                claims[logins[login]].add(groups.root(at))
    for login_at, candidates in sorted(claims.items()):
        if len(candidates) == 1:
            groups.join(login_at, candidates.pop(), "login spells name and employer")


def join_landed_logins(
    groups: Groups, found: Mapping[Identity | str | int, Alias], records: Records
) -> None:
    """A merge bot names a login and lists that person's address as the only co-author."""
    position = {key: index for index, key in enumerate(found)}
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for sighting in sorted(records.sightings, key=lambda seen: seen.id):
        login = (sighting.signature.landed_for or "").lower()
        if login not in found or not found[sighting.signature.author].automation:
            continue
        named = [position[who] for who in sighting.signature.coauthors if not found[who].automation]
        if len(named) == 1:
            votes[position[login]][groups.root(named[0])] += 1 << (sighting.weight - 1)
    for login_at, ballots in sorted(votes.items()):
        total = ballots.total()
        for candidate, count in ballots.most_common():
            is_usual = count * 2 > total and (count > 1 or groups.is_alone(login_at))
            is_alike = _resemble(groups.aliases[login_at], groups.aliases[candidate])
            # With both signs, a login that no account bears is one that they used to have.
            is_former = is_usual and is_alike and not groups.has_account_id(login_at)
            # Anyone can write such a message, so on the server it moves no unlike author's work.
            is_doubted = records.policy.doubts_trailers and groups.has_author(candidate)
            if is_alike or (is_usual and not is_doubted):
                groups.join(candidate, login_at, "a merge bot names both", stated=is_former)


def _resemble(login: Alias, identity: Alias) -> bool:
    handle = squeezed(login.login or "")
    words = (*words_of(identity.name), squeezed(identity.email.partition("@")[0]))
    return any(word == handle or (len(word) > 3 and word in handle) for word in words)
