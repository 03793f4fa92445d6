"""Who may see what. Every comment, gist and page gets its sources here, and nowhere else.

An output that lives in a repository draws on that repository and on the public ones of the same
installation. A gist lives nowhere, so it draws on public ones alone.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from bot.analysis.changes import Person, Repository
from bot.indexing.ledger import Ledger
from bot.indexing.named import find_person
from bot.indexing.unlinked import hidden_with, unlinked_selves
from bot.indexing.views import load_profile
from bot.store import repositories, wishes
from bot.store.database import Database
from bot.store.draws import Draw
from bot.store.repositories import InstalledRepository

Source = tuple[Ledger, Person]


class Audience(Struct, frozen=True):
    """The readers of an output: those of the repository `home_id`, or with None, anybody."""

    installation_id: int
    home_id: int | None = None

    def may_see(self, repository: InstalledRepository) -> bool:
        return repository.installation_id == self.installation_id and (
            repository.id == self.home_id or not repository.private
        )


def open_ledger(
    db: Database,
    repository: InstalledRepository,
    web_url: str,
    also_hidden: frozenset[int | str] = frozenset(),
) -> Ledger:
    """Its people are hidden by their own wish as well as by the repository's settings."""
    with db.read() as connection:
        hidden = wishes.hidden_accounts(connection, repository.owner_id)
    named = Repository(repository.full_name, f"{web_url}/{repository.full_name}")
    ledger = Ledger.open(db, repository.id, named, hidden | also_hidden)
    slugs = {person.slug for account in hidden for person in hidden_with(ledger, account)}
    return Ledger.open(db, repository.id, named, hidden | also_hidden | slugs) if slugs else ledger


def profile_sources(
    db: Database, repository: InstalledRepository, ledger: Ledger, person: Person, web_url: str
) -> list[Source]:
    """What a profile in this repository draws on, this repository first. Nothing, if hidden."""
    if person.is_hidden:
        return []
    if person.account_id is None:
        return [(ledger, person)]
    return [(ledger, person), *_beside(db, repository, ledger, person.account_id, web_url)]


def account_sources(
    db: Database, repository: InstalledRepository, ledger: Ledger, account_id: int, web_url: str
) -> list[Source]:
    """The same for an account, whose work may all be in other repositories, or nowhere."""
    person = ledger.people.by_account(account_id)
    if person and not person.is_hidden and (selves := unlinked_selves(ledger, account_id)):
        person = selves[0]
    if person and (person.is_hidden or has_work(ledger, person)):
        return profile_sources(db, repository, ledger, person, web_url)
    return _beside(db, repository, ledger, account_id, web_url)


def gist_sources(db: Database, installation_id: int, account_id: int, web_url: str) -> list[Source]:
    return _sources_elsewhere(db, Audience(installation_id), account_id, web_url, frozenset())


def has_work(ledger: Ledger, person: Person) -> bool:
    """A repository also knows its automation, and people who have only opened a pull request."""
    if person.is_automation:
        return False
    if ledger.people.signatures_of(person):
        return True
    return load_profile([(ledger, person)]).totals.reviews > 0


def quality_sources(
    db: Database,
    repository: InstalledRepository,
    sources: Sequence[Source],
    *,
    viewer_id: int | None = None,
) -> list[Source]:
    """The sources that quality figures may be shown from, in an output of this repository."""
    shown = quality_sources_in_gist(db, repository.owner_id, sources, viewer_id=viewer_id)
    withheld = {ledger.history_id for ledger, _ in sources} - {s[0].history_id for s in shown}
    return [] if repository.id in withheld else shown


def quality_sources_in_gist(
    db: Database, owner_id: int, sources: Sequence[Source], *, viewer_id: int | None = None
) -> list[Source]:
    if not sources:
        return []
    account_id = sources[0][1].account_id
    agreed = account_id is not None and (
        account_id == viewer_id or _wishes(db, owner_id, account_id).quality
    )
    return [source for source in sources if _shows_quality(source[0], agreed)]


def shows_too_much(db: Database, audience: Audience, drawn: Collection[Draw], web_url: str) -> bool:
    """Whether an output has ever held something that it may not hold today."""
    by_repository: dict[int, list[Draw]] = {}
    for draw in drawn:
        by_repository.setdefault(draw.repository_id, []).append(draw)
    for repository_id, there in by_repository.items():
        with db.read() as connection:
            repository = repositories.get(connection, repository_id)
        if repository is None or not audience.may_see(repository):
            return True
        if repository.synced_at is None:
            continue  # It has come back after a removal, and its first sync will look again.
        ledger = open_ledger(db, repository, web_url)
        if names_too_much(ledger, repository.owner_id, there):
            return True
        listed = _listed(ledger) if repository_id == audience.home_id else frozenset()
        if any({draw.slug, draw.name.casefold()} & listed for draw in drawn if draw.slug):
            return True
    return False


def names_too_much(ledger: Ledger, owner_id: int, drawn: Iterable[Draw]) -> bool:
    """Whether one of these people is now hidden, or their quality figures are."""
    with ledger.db.read() as connection:
        hidden = wishes.hidden_accounts(connection, owner_id)
    for draw in (draw for draw in drawn if draw.slug):
        person = find_person(ledger, draw.account_id, draw.slug)
        if draw.account_id in hidden or (person and person.is_hidden):
            return True
        # A slug goes when its owner is merged with someone else or gains an account.
        if not person and any(p.is_hidden and p.name == draw.name for p in ledger.people.everyone):
            return True
        if draw.quality:
            agreed = bool(draw.account_id and _wishes(ledger.db, owner_id, draw.account_id).quality)
            if not _shows_quality(ledger, agreed):
                return True
    return False


def _beside(
    db: Database, home: InstalledRepository, ledger: Ledger, account_id: int, web_url: str
) -> list[Source]:
    # Whom this repository's settings hide is not named here for their work elsewhere either.
    everyone = ledger.people.everyone if ledger.config.hidden else ()
    hidden = frozenset(each.account_id for each in everyone if each.is_hidden and each.account_id)
    audience = Audience(home.installation_id, home.id)
    return _sources_elsewhere(db, audience, account_id, web_url, hidden | _listed(ledger))


def _listed(ledger: Ledger) -> frozenset[str]:
    return frozenset(entry.lstrip("@").casefold() for entry in ledger.config.hidden)


def _sources_elsewhere(
    db: Database,
    audience: Audience,
    account_id: int,
    web_url: str,
    also_hidden: frozenset[int | str],
) -> list[Source]:
    """Only the account's id joins repositories, since a commit can carry any name."""
    with db.read() as connection:
        candidates = repositories.worked_in(connection, audience.installation_id, account_id)
    sources = []
    for repository in candidates:
        is_elsewhere = repository.id != audience.home_id and repository.synced_at is not None
        if is_elsewhere and audience.may_see(repository):
            ledger = open_ledger(db, repository, web_url, also_hidden)
            person = ledger.people.by_account(account_id)
            if person and not person.is_hidden and has_work(ledger, person):
                sources.append((ledger, person))
    return sources


def _shows_quality(ledger: Ledger, agreed: bool) -> bool:
    return ledger.config.quality == "everyone" or (ledger.config.quality == "self" and agreed)


def _wishes(db: Database, owner_id: int, account_id: int) -> wishes.Wishes:
    with db.read() as connection:
        return wishes.of(connection, owner_id, account_id)
