"""Turns a delivery into work that is owed. An event is a reason to look, and little more."""

from msgspec import Struct

from bot.analysis.facts import Account
from bot.auth.user_tokens import forget_user
from bot.github import payloads
from bot.github.values import Pull
from bot.indexing.enrichment import record_pulls, record_reviews
from bot.jobs import work
from bot.jobs.jobs import Job, enqueue
from bot.jobs.wanted_events import is_wanted
from bot.privacy import preferences
from bot.store import commands, outputs, repositories
from bot.store.commands import Command
from bot.store.pulls import PullRecord
from bot.store.repositories import InstalledRepository
from workers.checkouts import history_of
from workers.commands.parser import parse
from workers.context import Context
from workers.publishing import outbox
from workers.publishing.merges import note_merge
from workers.publishing.refresh import refresh
from workers.tasks.lifecycle import turn_private
from workers.tasks.sync import schedule_sync


class _Origin(Struct, frozen=True):
    """Where an event happened."""

    installation_id: int
    owner: str | None
    repository_id: int | None
    full_name: str = ""
    default_branch: str = ""
    private: bool = False
    has_issues: bool = True


class _NewComment(Struct, frozen=True):
    id: int
    body: str
    sender: Account
    thread: int
    thread_author: Account | None


def handle_event(ctx: Context, job: Job) -> None:
    event, payload = job.payload["event"], job.payload["payload"]
    if not is_wanted(event, payload):
        return
    if event == "github_app_authorization":
        forget_user(ctx.db, payloads.account(payload.get("sender")).id)
        return
    if not payload.get("installation"):
        return  # It came from a repository's own webhook, and not from the App's.
    origin = _origin(payload)
    if origin.owner and ctx.settings.excludes(origin.owner):
        with ctx.db.write() as connection:
            known = repositories.installation(connection, origin.installation_id)
            if known and not known.suspended:
                enqueue(connection, work.installation_job(known.id))
        return

    repository = _check_repository(ctx, event, origin)
    if event == "issue_comment":
        _take_commands(ctx, origin, _comment(payload))
    elif event == "pull_request":
        pull = payloads.pull(payload.get("pull_request"))
        if repository:
            _store_pull(ctx, repository, pull)
        if payload["action"] == "closed" and pull.base_branch == origin.default_branch:
            _take_merge(ctx, origin, pull)
    elif repository and event == "pull_request_review":
        pull = payloads.pull(payload.get("pull_request"))
        if review := payloads.review(payload.get("review"), pull.request.number):
            record_reviews(ctx.db, repository.id, [review])
            with ctx.db.write() as connection:
                repositories.note_contributors(connection, repository.id, [review.reviewer.id])
        _store_pull(ctx, repository, pull)
    elif payload.get("action") == "new_permissions_accepted":
        with ctx.db.write() as connection:
            outbox.enqueue_refresh(connection, outputs.stale(connection, origin.installation_id))
    elif repository and event == "push":
        with ctx.db.write() as connection:
            schedule_sync(connection, repository, ctx.now())


def _check_repository(ctx: Context, event: str, origin: _Origin) -> InstalledRepository | None:
    """The repository if we serve it. Where the event tells of a change, GitHub is asked."""
    with ctx.db.read() as connection:
        known = repositories.get(connection, origin.repository_id or 0)
    if known and known.installation_id != origin.installation_id:
        ctx.enqueue(work.installation_job(known.installation_id))
        known = None
    if known and origin.private and not known.private:
        # Events come in any order, but a mistake in this direction gives nothing away.
        with ctx.db.write() as connection:
            turn_private(connection, known)
    told = (origin.full_name, origin.default_branch, origin.private, origin.has_issues)
    if (
        known is None
        or known.suspended
        or event == "repository"
        or told != (known.full_name, known.default_branch, known.private, known.has_issues)
    ):
        ctx.enqueue(work.installation_job(origin.installation_id))
    return known


def _take_commands(ctx: Context, origin: _Origin, comment: _NewComment) -> None:
    author, sender = comment.thread_author, comment.sender
    found = [
        Command(
            comment_id=comment.id,
            position=position,
            installation_id=origin.installation_id,
            repository_id=origin.repository_id or 0,
            thread=comment.thread,
            sender_id=sender.id,
            sender_login=sender.login,
            author_id=author.id if author else None,
            author_login=author.login if author else None,
            author_is_bot=bool(author and author.is_bot),
            verb=request.verb,
            argument=request.argument,
            received_at=int(ctx.now()),
        )
        for position, request in enumerate(parse(comment.body))
    ]
    if found:
        with ctx.db.write() as connection:
            commands.add(connection, found)
            enqueue(connection, *map(work.command_job, found))


def _store_pull(ctx: Context, repository: InstalledRepository, pull: Pull) -> None:
    record = PullRecord(pull.request, pull.updated_at, pull.merge_sha, pull.commit_count)
    record_pulls(ctx.db, repository.id, [record])
    if pull.merge_sha and (author := pull.request.author):
        with ctx.db.write() as connection:
            repositories.note_contributors(connection, repository.id, [author.id])
            # Its commits may be a hidden person's, under an address that no account has.
            if preferences.of(connection, repository.owner_id, author.id).hidden:
                enqueue(connection, work.withdraw_job(repository.id))
    if pull.merge_sha and repository.synced_at is not None:
        # Its commits may have been read before its title and labels were known.
        history = history_of(ctx, repository)
        if commits := [change.commit for change in history.changes_of_pull(pull.request.number)]:
            refresh(ctx, repository, history, *history.affected(commits))


def _take_merge(ctx: Context, origin: _Origin, pull: Pull) -> None:
    repository_id, now = origin.repository_id or 0, ctx.now()
    with ctx.db.write() as connection:
        is_news = note_merge(connection, origin.installation_id, repository_id, pull, now)
        # One that we do not know yet is synced as soon as we do.
        if is_news and (known := repositories.get(connection, repository_id)):
            schedule_sync(connection, known, now)


@payloads.reader
def _origin(payload: payloads.Json) -> _Origin:
    installation_id = payloads.number(payload["installation"]["id"])
    if not (repository := payload.get("repository")):
        owner = payload["installation"].get("account") or payload.get("account")
        return _Origin(installation_id, payloads.account(owner).login if owner else None, None)
    full_name = payloads.text(repository["full_name"])
    return _Origin(
        installation_id,
        owner=full_name.partition("/")[0],
        repository_id=payloads.number(repository["id"]),
        full_name=full_name,
        default_branch=payloads.text(repository.get("default_branch")),
        private=repository.get("private") is True,
        has_issues=repository.get("has_issues") is not False,
    )


@payloads.reader
def _comment(payload: payloads.Json) -> _NewComment:
    return _NewComment(
        id=payloads.number(payload["comment"]["id"]),
        body=payloads.text(payload["comment"]["body"]),
        sender=payloads.account(payload["sender"]),
        thread=payloads.number(payload["issue"]["number"]),
        thread_author=payloads.optional_account(payload["issue"]["user"]),
    )
