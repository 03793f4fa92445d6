"""Each spelling of a contributor, with what is known of it before any merging."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from bot.analysis.facts import Account, Identity
from bot.analysis.messages import Signature
from bot.analysis.people.addresses import noreply_account
from bot.analysis.people.automation import automation_named
from bot.analysis.people.mailmap import Mailmap
from bot.analysis.people.names import is_variant, tidy


class Sighting(Struct, frozen=True, gc=False):
    """A signature, and roughly how much it is used."""

    id: int
    signature: Signature
    weight: int = 1  # how many binary digits its commit count has
    first_seen: int = 0
    last_seen: int = 0


class Policy(Struct, frozen=True):
    """What the server adds to a repository's own rules. The command line adds nothing."""

    doubts_trailers: bool = False
    hidden_accounts: frozenset[int] = frozenset()
    covered: frozenset[tuple[str, int]] = frozenset()  # an identity's digest, and whose hide it is


class Records(Struct, frozen=True):
    """Everything that decides who is who in one repository."""

    sightings: tuple[Sighting, ...]
    mailmap: str = ""
    account_of_address: Mapping[str, int] = {}
    accounts: Mapping[int, Account] = {}  # as GitHub last named them; reviewers too
    aliases: Mapping[str, tuple[str, ...]] = {}
    keep_apart: tuple[tuple[str, ...], ...] = ()
    # These three are in lower case.
    bots: frozenset[str] = frozenset()
    not_bots: frozenset[str] = frozenset()
    hidden: frozenset[str] = frozenset()
    policy: Policy = Policy()


class Alias(Struct, gc=False):
    """An identity from git, or a bare login, or an account that has no commits."""

    raw: Identity | None
    name: str = ""
    email: str = ""  # in lower case, after the mailmap
    account_id: int | None = None
    login: str | None = None
    automation: str | None = None
    later_name: str = ""  # the one that its address has taken up instead
    is_mapped: bool = False
    is_named_by_mailmap: bool = False
    is_hearsay: bool = False  # on the server: only other people's trailers spell it
    weight: int = 0
    first_seen: int = 0

    def terms(self) -> set[str]:
        """The words by which the settings, or someone at the command line, may mean it."""
        found = {self.name, self.email}
        if self.raw:
            found |= {self.raw.name, self.raw.email, f"{self.raw.name} <{self.raw.email}>"}
        if self.login:
            found |= {self.login, f"@{self.login}"}
        return {term.casefold() for term in found if term}


def collect_aliases(records: Records) -> dict[Identity | str | int, Alias]:
    """By identity, by login in lower case, or by account id; the earliest first."""
    mailmap = Mailmap(records.mailmap)
    covered = {digest for digest, _ in records.policy.covered}
    found: dict[Identity | str | int, Alias] = {}
    for sighting in sorted(records.sightings, key=lambda seen: (seen.first_seen, seen.id)):
        signature = sighting.signature
        for identity in (signature.author, *signature.coauthors):
            if identity not in found:
                # A hide stays whole though a later release takes one of its names for a bot's.
                is_person = bool(covered) and digest_of(identity) in covered
                found[identity] = _of_identity(identity, mailmap, records, is_person)
                found[identity].first_seen = sighting.first_seen
                found[identity].is_hearsay = records.policy.doubts_trailers
            if identity is signature.author or _is_own_account(
                found[identity], found[signature.author]
            ):
                found[identity].is_hearsay = False
            # Someone's own spelling of their name outweighs a trailer's.
            share = 4 if identity is signature.author else 1
            found[identity].weight += share << sighting.weight
        login = signature.landed_for
        if login and found[signature.author].automation and login.lower() not in found:
            found[login.lower()] = Alias(None, login=login, first_seen=sighting.first_seen)
    for account in sorted(records.accounts.values(), key=lambda account: account.id):
        alias = Alias(None, account_id=account.id, login=account.login)
        bot = automation_named(Identity(account.login, ""))
        alias.automation = account.login if account.is_bot else bot
        found[account.id] = _with_settings(alias, records)
    return found


def digest_of(identity: Identity) -> str:
    """What a stored hide keeps in place of a name and an address."""
    spelled = f"{identity.name}\n{identity.email}".casefold()
    return hashlib.sha256(spelled.encode(errors="replace")).hexdigest()[:32]


class TermIndex:
    """Finds the aliases that the settings mean by a name, an address or a login."""

    def __init__(self, aliases: Sequence[Alias]) -> None:
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, alias in enumerate(aliases):
            for term in alias.terms():
                self._positions[term].append(position)

    def find(self, terms: Iterable[str]) -> list[int]:
        return sorted({at for term in terms for at in self._positions.get(term.casefold(), ())})


def _is_own_account(trailer: Alias, author: Alias) -> bool:
    """Whether an author without an account names one under their own name."""
    has_none = not (author.account_id or author.login)
    if not (has_none and (trailer.account_id or trailer.login)):
        return False
    return trailer.name.casefold() == author.name.casefold() or is_variant(
        trailer.name, author.name
    )


def _of_identity(raw: Identity, mailmap: Mailmap, records: Records, is_person: bool) -> Alias:
    name, email = mailmap.proper(raw)
    alias = Alias(raw, tidy(name or raw.name), (email or raw.email).lower())
    alias.is_mapped = bool(name or email)
    alias.is_named_by_mailmap = bool(name)
    if not is_person:
        alias.automation = automation_named(Identity(alias.name, alias.email))
    for address in (alias.email, raw.email.lower()):
        account_id, login = noreply_account(address) or (None, None)
        account_id = records.account_of_address.get(address, account_id)
        if account_id is not None or login:
            # An address keeps the login's own capitals.
            spelled = raw.email.partition("@")[0].rpartition("+")[2]
            alias.account_id = account_id
            alias.login = spelled if spelled.lower() == login else login
            break
    account = records.accounts.get(alias.account_id or 0)
    if account and account.is_bot:
        alias.automation = alias.automation or alias.name
    return _with_settings(alias, records)


def _with_settings(alias: Alias, records: Records) -> Alias:
    if records.not_bots and alias.terms() & records.not_bots:
        alias.automation = None
    elif not alias.automation and records.bots and alias.terms() & records.bots:
        alias.automation = alias.name or alias.login
    return alias
