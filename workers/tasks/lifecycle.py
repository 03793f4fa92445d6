"""Keeps the stored installations and repositories equal to GitHub's, with or without an event."""

from collections.abc import Sequence

from sqlalchemy import Connection

from bot.auth.credentials import is_served
from bot.git.mirror import remove_mirror
from bot.github.errors import NotFoundError
from bot.github.values import RepositoryInfo
from bot.jobs import work
from bot.jobs.jobs import Job, Later, Queue, cancel, enqueue
from bot.privacy import upgrade
from bot.store import commands, histories, outputs, repositories
from bot.store.commands import CommandState
from bot.store.outputs import GISTS, OutputKind, State
from bot.store.repositories import Installation, InstalledRepository
from workers.app import task
from workers.context import Context
from workers.publishing import outbox
from workers.publishing.monthly import ISSUES_ARE_OFF
from workers.publishing.refresh import withdraw_from_public
from workers.tasks.missed_commands import enqueue_checks
from workers.tasks.sync import schedule_sync

MAX_REPOSITORIES_FOR_PREVIOUS_MONTH = 10
# A review leaves no trace in a repository's `pushed_at`, so a lost one is found this way.
READ_PULLS_SECONDS = 86_400


@task("check_installations", every=900)
def check_installations(ctx: Context, _job: Job) -> None:
    """The periodic check. Some changes send no event, and any event can be lost."""
    app = ctx.github
    listed = app.installations()
    with ctx.db.read() as connection:
        stored = {installation.id for installation in repositories.installations(connection)}
    new = (each for each in listed if each.id not in stored)
    found = stored | {i.id for i in new if is_served(app, ctx.settings, i.owner, is_stored=False)}
    with ctx.db.write() as connection:
        enqueue(connection, *(work.installation_job(each, Queue.UPDATES) for each in found))
        for installation_id in stored:
            enqueue_checks(connection, installation_id)
        if not ctx.settings.dry_run:
            outbox.enqueue_refresh(connection, outputs.find(connection, skipped_by_dry_run=True))


@task("installation")
def look_at_installation(ctx: Context, job: Job) -> None:
    installation_id = int(job.key)
    with ctx.db.read() as connection:
        known = repositories.installation(connection, installation_id)
        stored = repositories.of_installation(connection, installation_id)
    try:
        info = ctx.github.installation_info(installation_id)
    except NotFoundError:
        # Removal cannot be undone, so one answer is not enough for it.
        confirmed = [each for each in ctx.github.installations() if each.id == installation_id]
        if not confirmed:
            with ctx.db.write() as connection:
                _remove_installation(connection, installation_id)
            return
        info = confirmed[0]
    owner = info.owner.account
    is_allowed = is_served(ctx.github, ctx.settings, info.owner, is_stored=known is not None)
    if known is None and not is_allowed:
        ctx.log.info("ignored an installation: see BYLINE_ALLOWED_OWNERS", owner=owner.login)
        return
    is_paused = info.suspended_at is not None or not is_allowed
    listed = [] if is_paused else _list_repositories(ctx, installation_id, stored)
    installation = Installation(installation_id, owner.id, owner.login, is_paused, info.created_at)
    with ctx.db.write() as connection:
        latest = repositories.of_installation(connection, installation_id)
        if _public(stored) - _public(latest):
            raise Later(0, "A repository has turned private since it was listed.")
        if not is_paused:
            # Jobs are locked before the installation is, here as in every job's own writes.
            for gone in {each.id for each in latest} - {each.id for each in listed}:
                cancel(connection, repository_id=gone)
        if installation != known:
            repositories.save_installation(connection, installation)
        if not is_paused:
            _match_repositories(ctx, connection, installation, listed)
            _resume(connection, installation, was_paused=bool(known and known.suspended))


@task("forget")
def forget(ctx: Context, job: Job) -> None:
    """Deletes what was read from a repository that has been removed."""
    repository_id = int(job.key)
    with ctx.db.read() as connection:
        if repositories.get(connection, repository_id):
            return  # It is back, or has only moved to another installation.
    upgrade.carry_over_hides(ctx.db, repository_id)
    with ctx.db.write() as connection:
        histories.forget(connection, repository_id)
    remove_mirror(ctx.mirror_path(repository_id))


def turn_private(connection: Connection, repository: InstalledRepository) -> None:
    withdraw_from_public(connection, repository)
    repositories.change(connection, repository.id, private=True)


def _list_repositories(
    ctx: Context, installation_id: int, stored: Sequence[InstalledRepository]
) -> list[RepositoryInfo]:
    """A list that changes between its pages can skip one, so a loss is checked by a second."""
    client = ctx.installation(installation_id)
    listed = {info.id: info for info in client.repositories()}
    if any(each.id not in listed for each in stored):
        listed |= {info.id: info for info in client.repositories()}
    return [info for info in listed.values() if not info.disabled]


def _public(found: Sequence[InstalledRepository]) -> set[int]:
    return {repository.id for repository in found if not repository.private}


def _match_repositories(
    ctx: Context,
    connection: Connection,
    installation: Installation,
    listed: Sequence[RepositoryInfo],
) -> None:
    stored = {each.id: each for each in repositories.of_installation(connection, installation.id)}
    for gone in stored.keys() - {info.id for info in listed}:
        _remove(connection, stored[gone])
    for info in listed:
        if info.id in stored:
            _update(ctx, connection, stored[info.id], info)
        else:
            _add(
                ctx,
                connection,
                installation,
                info,
                posts_previous_month=len(listed) <= MAX_REPOSITORIES_FOR_PREVIOUS_MONTH,
            )


def _described(info: RepositoryInfo) -> dict[str, object]:
    shared = ("full_name", "private", "archived", "fork", "has_issues", "default_branch")
    return {name: getattr(info, name) for name in (*shared, "pushed_at")}


def _add(
    ctx: Context,
    connection: Connection,
    installation: Installation,
    info: RepositoryInfo,
    *,
    posts_previous_month: bool,
) -> None:
    if transferred := repositories.get(connection, info.id):
        _remove(connection, transferred)
    added = InstalledRepository(
        info.id,
        installation.id,
        installation.owner_id,
        info.full_name,
        info.private,
        added_at=int(ctx.now()),
        posts_previous_month=posts_previous_month,
    )
    repositories.save(connection, added)
    repositories.change(connection, info.id, **_described(info))
    outputs.reattach_repository(connection, info.id, installation.id)
    enqueue(connection, work.sync_job(info.id, Queue.BACKFILL))


def _update(
    ctx: Context, connection: Connection, stored: InstalledRepository, info: RepositoryInfo
) -> None:
    changes = {name: now for name, now in _described(info).items() if getattr(stored, name) != now}
    if info.private and not stored.private:
        turn_private(connection, stored)
    if changes:
        repositories.change(connection, stored.id, **changes)
    if changes.keys() & {"full_name", "private", "archived", "has_issues"}:
        enqueue(connection, work.withdraw_job(stored.id))
    # Release 1.0 read no tags or descriptions, and a quiet repository has no push to wait for.
    history = histories.get(connection, stored.id)
    is_from_1_0 = bool(history and history.in_step and not history.tags)
    if is_from_1_0 or changes.keys() & {"pushed_at", "default_branch", "full_name"}:
        schedule_sync(connection, stored, ctx.now())
    is_overdue = (stored.enriched_at or ctx.now()) < ctx.now() - READ_PULLS_SECONDS
    if is_from_1_0 or "pushed_at" in changes or is_overdue:
        enqueue(connection, work.enrich_job(stored.id))
    if stored.archived and not info.archived:
        left = outputs.stale(connection, stored.installation_id)
        outbox.enqueue_refresh(
            connection, (each for each in left if each.repository_id == stored.id)
        )
    if info.has_issues and not stored.has_issues:
        summaries = outputs.find(connection, OutputKind.MONTHLY, repository_id=stored.id)
        unposted = [each for each in summaries[-1:] if each.problem == ISSUES_ARE_OFF]
        unposted += outputs.find(connection, OutputKind.SETTINGS_ISSUE, repository_id=stored.id)
        for output in (each for each in unposted if each.state is State.UNPOSTED):
            outbox.enqueue_post(connection, output)


def _resume(connection: Connection, installation: Installation, *, was_paused: bool) -> None:
    """Takes up the work that had to be left while its repository was unknown or out of reach."""
    for stage in (
        (CommandState.NEW, CommandState.ACKNOWLEDGED) if was_paused else (CommandState.NEW,)
    ):
        left = commands.find(connection, installation_id=installation.id, state=stage)
        enqueue(connection, *map(work.command_job, left))
    if was_paused:
        outbox.enqueue_refresh(connection, outputs.stale(connection, installation.id))
        for repository in repositories.of_installation(connection, installation.id):
            enqueue(connection, work.sync_job(repository.id), work.enrich_job(repository.id))


def _remove(connection: Connection, repository: InstalledRepository) -> None:
    cancel(connection, repository_id=repository.id)
    withdraw_from_public(connection, repository)
    outputs.detach_repository(connection, repository.id)
    outbox.enqueue_refresh(
        connection, outputs.find(connection, *GISTS, repository_id=repository.id)
    )
    repositories.remove(connection, repository)
    enqueue(connection, work.forget_job(repository.id))


def _remove_installation(connection: Connection, installation_id: int) -> None:
    cancel(connection, installation_id=installation_id)
    stored = repositories.of_installation(connection, installation_id)
    for repository in stored:
        cancel(connection, repository_id=repository.id)
    for repository in stored:
        _remove(connection, repository)
    outbox.enqueue_refresh(
        connection, outputs.find(connection, *GISTS, installation_id=installation_id)
    )
    repositories.remove_installation(connection, installation_id)
