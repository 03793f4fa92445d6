"""Each spelling of a contributor, with what is known of it before any merging."""

from collections.abc import Iterable, Mapping

from msgspec import Struct

from bot.analysis.facts import Account, Identity
from bot.analysis.messages import Signature
from bot.analysis.people.addresses import noreply_account
from bot.analysis.people.automation import automation_named
from bot.analysis.people.mailmap import Mailmap
from bot.analysis.people.names import tidy


class Sighting(Struct, frozen=True, gc=False):
    """A signature, and roughly how much it is used."""

    id: int
    signature: Signature
    weight: int = 1  # how many binary digits its commit count has
    first_seen: int = 0


class Evidence(Struct, frozen=True):
    """Everything that decides who is who in one repository."""

    sightings: tuple[Sighting, ...]
    mailmap: str = ""
    account_of_address: Mapping[str, int] = {}
    accounts: Mapping[int, Account] = {}  # as GitHub last named them; reviewers too
    aliases: Mapping[str, tuple[str, ...]] = {}
    keep_apart: tuple[tuple[str, ...], ...] = ()
    bots: tuple[str, ...] = ()
    not_bots: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()


class Alias(Struct, gc=False):
    """An identity from git, or a bare login, or an account that has no commits."""

    raw: Identity | None
    name: str = ""
    email: str = ""  # in lower case, after the mailmap
    account_id: int | None = None
    login: str | None = None
    automation: str | None = None
    is_mapped: bool = False
    is_named_by_mailmap: bool = False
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


def collect_aliases(evidence: Evidence) -> dict[Identity | str | int, Alias]:
    """By identity, by login in lower case, or by account id; the earliest first."""
    mailmap = Mailmap(evidence.mailmap)
    found: dict[Identity | str | int, Alias] = {}
    for sighting in sorted(evidence.sightings, key=lambda seen: (seen.first_seen, seen.id)):
        signature = sighting.signature
        for identity in (signature.author, *signature.coauthors):
            if identity not in found:
                found[identity] = _of_identity(identity, mailmap, evidence)
                found[identity].first_seen = sighting.first_seen
            # Someone's own spelling of their name outweighs a trailer's.
            share = 4 if identity is signature.author else 1
            found[identity].weight += share << sighting.weight
        login = signature.landed_for
        if login and found[signature.author].automation and login.lower() not in found:
            found[login.lower()] = Alias(None, login=login, first_seen=sighting.first_seen)
    for account in sorted(evidence.accounts.values(), key=lambda account: account.id):
        alias = Alias(None, account_id=account.id, login=account.login)
        bot = automation_named(Identity(account.login, ""))
        alias.automation = account.login if account.is_bot else bot
        found[account.id] = _with_settings(alias, evidence)
    return found


def matches(alias: Alias, terms: Iterable[str]) -> bool:
    wanted = {term.casefold() for term in terms}
    return bool(wanted) and not wanted.isdisjoint(alias.terms())


def _of_identity(raw: Identity, mailmap: Mailmap, evidence: Evidence) -> Alias:
    name, email = mailmap.proper(raw)
    alias = Alias(raw, tidy(name or raw.name), (email or raw.email).lower())
    alias.is_mapped = bool(name or email)
    alias.is_named_by_mailmap = bool(name)
    alias.automation = automation_named(Identity(alias.name, alias.email))
    for address in (alias.email, raw.email.lower()):
        account_id, login = noreply_account(address) or (None, None)
        account_id = evidence.account_of_address.get(address, account_id)
        if account_id is not None or login:
            # An address keeps the login's own capitals.
            spelled = raw.email.partition("@")[0].rpartition("+")[2]
            alias.account_id = account_id
            alias.login = spelled if spelled.lower() == login else login
            break
    account = evidence.accounts.get(alias.account_id or 0)
    if account and account.is_bot:
        alias.automation = alias.automation or alias.name
    return _with_settings(alias, evidence)


def _with_settings(alias: Alias, evidence: Evidence) -> Alias:
    if matches(alias, evidence.not_bots):
        alias.automation = None
    elif not alias.automation and matches(alias, evidence.bots):
        alias.automation = alias.name or alias.login
    return alias
