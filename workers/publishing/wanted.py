"""The outputs that can be asked for. Equal keys are what make two requests one comment."""

from bot.store.outputs import Kind, Output, key_of
from bot.store.repositories import InstalledRepository


def profile(
    repository: InstalledRepository, thread: int, account_id: int | None, slug: str | None = None
) -> Output:
    """A person is known by their account, and only failing that by a slug."""
    return Output(
        key_of(Kind.PROFILE, repository.id, thread, account_id or slug),
        Kind.PROFILE,
        repository.installation_id,
        repository.id,
        thread,
        account_id=account_id,
        slug=None if account_id else slug,
    )


def profile_gist(installation_id: int, account_id: int) -> Output:
    key = key_of(Kind.PROFILE_GIST, installation_id, account_id)
    return Output(key, Kind.PROFILE_GIST, installation_id, account_id=account_id)


def gist_link(repository: InstalledRepository, thread: int, account_id: int) -> Output:
    return Output(
        key_of(Kind.GIST_LINK, repository.id, account_id),
        Kind.GIST_LINK,
        repository.installation_id,
        repository.id,
        thread,
        account_id=account_id,
    )


def summary(repository: InstalledRepository, thread: int, month: str) -> Output:
    key = key_of(Kind.SUMMARY, repository.id, thread, month)
    return Output(key, Kind.SUMMARY, repository.installation_id, repository.id, thread, month)


def monthly(repository: InstalledRepository, month: str) -> Output:
    key = key_of(Kind.MONTHLY, repository.id, month)
    return Output(key, Kind.MONTHLY, repository.installation_id, repository.id, month=month)


def monthly_gist(repository: InstalledRepository, month: str) -> Output:
    # The installation is in the key, so that a transfer cannot hand a gist to the new owner.
    key = key_of(Kind.MONTHLY_GIST, repository.installation_id, repository.id, month)
    return Output(key, Kind.MONTHLY_GIST, repository.installation_id, repository.id, month=month)


def standing_issue(repository: InstalledRepository) -> Output:
    key = key_of(Kind.STANDING_ISSUE, repository.id)
    return Output(key, Kind.STANDING_ISSUE, repository.installation_id, repository.id)


def settings_issue(repository: InstalledRepository, error: str | None) -> Output:
    key = key_of(Kind.SETTINGS_ISSUE, repository.id)
    return Output(key, Kind.SETTINGS_ISSUE, repository.installation_id, repository.id, text=error)
