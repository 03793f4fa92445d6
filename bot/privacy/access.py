"""Who may see what. Every comment, gist and page gets its sources here, and nowhere else.

An output that lives in a repository draws on that repository and on the public ones of the same
installation. A gist lives nowhere, so it draws on public ones alone.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct

from bot.analysis.changes import Person, Repository
from bot.indexing.history import RepositoryHistory
from bot.privacy import preferences
from bot.privacy.named import find_person
from bot.privacy.unlinked import hidden_with, unlinked_selves
from bot.reports.build import load_profile
from bot.reports.scope import Scope
from bot.store import repositories
from bot.store.database import Database
from bot.store.disclosures import Disclosure
from bot.store.repositories import InstalledRepository

Source = tuple[RepositoryHistory, Person]


class Audience(Struct, frozen=True):
    """The readers of an output: those of the repository `home_id`, or with None, anybody."""

    installation_id: int
    home_id: int | None = None

    def may_see(self, repository: InstalledRepository) -> bool:
        return repository.installation_id == self.installation_id and (
            repository.id == self.home_id or not repository.private
        )


def open_history(
    db: Database,
    repository: InstalledRepository,
    web_url: str,
    also_hidden: frozenset[int | str] = frozenset(),
) -> RepositoryHistory:
    """Its people are hidden by their own wish as well as by the repository's settings."""
    with db.read() as connection:
        hidden = preferences.hidden_accounts(connection, repository.owner_id)
    named = Repository(repository.full_name, f"{web_url}/{repository.full_name}")
    history = RepositoryHistory.open(db, repository.id, named, hidden | also_hidden)
    slugs = {person.slug for account in hidden for person in hidden_with(history, account)}
    return (
        RepositoryHistory.open(db, repository.id, named, hidden | also_hidden | slugs)
        if slugs
        else history
    )


def profile_sources(
    db: Database,
    repository: InstalledRepository,
    history: RepositoryHistory,
    person: Person,
    web_url: str,
) -> list[Source]:
    """What a profile in this repository draws on, this repository first. Nothing, if hidden."""
    if person.is_hidden:
        return []
    if person.account_id is None:
        return [(history, person)]
    return [(history, person), *_beside(db, repository, history, person.account_id, web_url)]


def account_sources(
    db: Database,
    repository: InstalledRepository,
    history: RepositoryHistory,
    account_id: int,
    web_url: str,
) -> list[Source]:
    """The same for an account, whose work may all be in other repositories, or nowhere."""
    person = history.people.by_account(account_id)
    if person and not person.is_hidden and (selves := unlinked_selves(history, account_id)):
        person = selves[0]
    if person and (person.is_hidden or has_work(history, person)):
        return profile_sources(db, repository, history, person, web_url)
    return _beside(db, repository, history, account_id, web_url)


def gist_sources(db: Database, installation_id: int, account_id: int, web_url: str) -> list[Source]:
    return _sources_elsewhere(db, Audience(installation_id), account_id, web_url, frozenset())


def has_work(history: RepositoryHistory, person: Person) -> bool:
    """A repository also knows its automation, and people who have only opened a pull request."""
    if person.is_automation:
        return False
    if history.people.signatures_of(person):
        return True
    return load_profile(Scope.of_person([(history, person)])).totals.reviews > 0


def quality_sources(
    db: Database,
    repository: InstalledRepository,
    sources: Sequence[Source],
    *,
    viewer_id: int | None = None,
) -> list[Source]:
    """The sources that quality figures may be shown from, in an output of this repository."""
    shown = quality_sources_in_gist(db, repository.owner_id, sources, viewer_id=viewer_id)
    withheld = {history.history_id for history, _ in sources} - {s[0].history_id for s in shown}
    return [] if repository.id in withheld else shown


def quality_sources_in_gist(
    db: Database, owner_id: int, sources: Sequence[Source], *, viewer_id: int | None = None
) -> list[Source]:
    if not sources:
        return []
    account_id = sources[0][1].account_id
    agreed = account_id is not None and (
        account_id == viewer_id or _preferences(db, owner_id, account_id).quality
    )
    return [source for source in sources if _shows_quality(source[0], agreed)]


def shows_too_much(
    db: Database, audience: Audience, disclosed: Collection[Disclosure], web_url: str
) -> bool:
    """Whether an output has ever held something that it may not hold today."""
    by_repository: dict[int, list[Disclosure]] = {}
    for disclosure in disclosed:
        by_repository.setdefault(disclosure.repository_id, []).append(disclosure)
    for repository_id, there in by_repository.items():
        with db.read() as connection:
            repository = repositories.get(connection, repository_id)
        if repository is None or not audience.may_see(repository):
            return True
        if repository.synced_at is None:
            continue  # It has come back after a removal, and its first sync will look again.
        history = open_history(db, repository, web_url)
        if names_too_much(history, repository.owner_id, there):
            return True
        listed = _listed(history) if repository_id == audience.home_id else frozenset()
        if any(
            {disclosure.slug, disclosure.name.casefold()} & listed
            for disclosure in disclosed
            if disclosure.slug
        ):
            return True
    return False


def names_too_much(
    history: RepositoryHistory, owner_id: int, disclosed: Iterable[Disclosure]
) -> bool:
    """Whether one of these people is now hidden, or their quality figures are."""
    with history.db.read() as connection:
        hidden = preferences.hidden_accounts(connection, owner_id)
    for disclosure in (disclosure for disclosure in disclosed if disclosure.slug):
        person = find_person(history, disclosure.account_id, disclosure.slug)
        if disclosure.account_id in hidden or (person and person.is_hidden):
            return True
        # A slug goes when its owner is merged with someone else or gains an account.
        if not person and any(
            p.is_hidden and p.name == disclosure.name for p in history.people.everyone
        ):
            return True
        if disclosure.quality:
            agreed = bool(
                disclosure.account_id
                and _preferences(history.db, owner_id, disclosure.account_id).quality
            )
            if not _shows_quality(history, agreed):
                return True
    return False


def _beside(
    db: Database,
    home: InstalledRepository,
    history: RepositoryHistory,
    account_id: int,
    web_url: str,
) -> list[Source]:
    # Whom this repository's settings hide is not named here for their work elsewhere either.
    everyone = history.people.everyone if history.config.hidden else ()
    hidden = frozenset(each.account_id for each in everyone if each.is_hidden and each.account_id)
    audience = Audience(home.installation_id, home.id)
    return _sources_elsewhere(db, audience, account_id, web_url, hidden | _listed(history))


def _listed(history: RepositoryHistory) -> frozenset[str]:
    return frozenset(entry.lstrip("@").casefold() for entry in history.config.hidden)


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
            history = open_history(db, repository, web_url, also_hidden)
            person = history.people.by_account(account_id)
            if person and not person.is_hidden and has_work(history, person):
                sources.append((history, person))
    return sources


def _shows_quality(history: RepositoryHistory, agreed: bool) -> bool:
    return history.config.quality == "everyone" or (history.config.quality == "self" and agreed)


def _preferences(db: Database, owner_id: int, account_id: int) -> preferences.Preferences:
    with db.read() as connection:
        return preferences.of(connection, owner_id, account_id)
