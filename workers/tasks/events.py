"""Turns a webhook's event into jobs. Most events are only a reason to look at git or GitHub."""

from msgspec import Struct
from msgspec.structs import replace

from bot.auth.credentials import is_served
from bot.auth.user_tokens import forget_user
from bot.github import values
from bot.github.values import Comment, Identified, Issue, Pull, PullReview, User, decode
from bot.indexing.enrichment import record_pulls, record_reviews
from bot.jobs import work
from bot.jobs.jobs import Job, enqueue
from bot.privacy import preferences
from bot.store import outputs, repositories
from bot.store.pulls import PullRecord
from bot.store.repositories import InstalledRepository
from workers.app import task
from workers.checkouts import history_of
from workers.commands.inbox import store_commands
from workers.context import Context
from workers.publishing import outbox
from workers.publishing.merges import note_merge
from workers.publishing.refresh import refresh
from workers.tasks.lifecycle import turn_private
from workers.tasks.sync import schedule_sync


class _Installation(Identified, frozen=True):
    account: User | None = None


class _Repository(Identified, frozen=True):
    full_name: str
    owner: User | None = None
    default_branch: str = ""
    private: bool = False
    has_issues: bool = True


class _Origin(Struct, frozen=True):
    """The fields that say where an event happened."""

    installation: _Installation
    repository: _Repository = _Repository(0, "")  # for an event about the installation itself
    account: User | None = None


class _CommentEvent(Struct, frozen=True):
    issue: Issue
    comment: Comment
    sender: User


@task("event")
def handle_event(ctx: Context, job: Job) -> None:
    event, payload = job.payload["event"], job.payload["payload"]
    if event == "github_app_authorization":
        forget_user(ctx.db, decode(User, payload.get("sender"), "account").id)
        return
    if not payload.get("installation"):
        return  # It came from a repository's own webhook, and not from the App's.
    origin = decode(_Origin, {name: payload.get(name) for name in _Origin.__match_args__}, "event")
    if not _check_owner(ctx, origin):
        return

    repository = _check_repository(ctx, event, origin)
    if event == "issue_comment":
        new = decode(_CommentEvent, payload, "comment")
        comment = replace(new.comment, user=new.sender)
        store_commands(ctx, origin.installation.id, origin.repository.id, new.issue, comment)
    elif event == "pull_request":
        pull = decode(Pull, payload.get("pull_request"), "pull")
        if repository and pull.merged_at and not pull.merge_sha:
            client = ctx.installation(repository.installation_id).repository(repository.id)
            pull = client.pull(pull.number)
        if repository:
            _store_pull(ctx, repository, pull)
        if payload["action"] == "closed" and pull.base_branch == origin.repository.default_branch:
            _store_merge(ctx, origin, pull)
    elif repository and event == "pull_request_review":
        pull = decode(Pull, payload.get("pull_request"), "pull")
        reviews = [decode(PullReview, payload.get("review"), "review")]
        for review in values.submitted(reviews, pull.number):
            record_reviews(ctx.db, repository.id, [review])
            with ctx.db.write() as connection:
                repositories.note_contributors(connection, repository.id, [review.reviewer.id])
        _store_pull(ctx, repository, pull)
    elif payload.get("action") == "new_permissions_accepted":
        with ctx.db.write() as connection:
            outbox.enqueue_refresh(connection, outputs.stale(connection, origin.installation.id))
    elif repository and event == "push":
        with ctx.db.write() as connection:
            schedule_sync(connection, repository, ctx.now())


def _check_owner(ctx: Context, origin: _Origin) -> bool:
    """Whether its owner is served. An installation whose owner no longer is, gets suspended."""
    owner = origin.repository.owner or origin.installation.account or origin.account
    with ctx.db.read() as connection:
        known = repositories.installation(connection, origin.installation.id)
    if owner is None or is_served(ctx.github, ctx.settings, owner, is_stored=known is not None):
        return True
    if known and not known.suspended:
        ctx.enqueue(work.installation_job(known.id))
    ctx.log.info("ignored an event: see BYLINE_ALLOWED_OWNERS", owner=owner.account.login)
    return False


def _check_repository(ctx: Context, event: str, origin: _Origin) -> InstalledRepository | None:
    """The repository if we serve it. Where the event tells of a change, GitHub is asked."""
    told = origin.repository
    with ctx.db.read() as connection:
        known = repositories.get(connection, told.id)
    if known and known.installation_id != origin.installation.id:
        ctx.enqueue(work.installation_job(known.installation_id))
        known = None
    if known and told.private and not known.private:
        # Events come in any order, but a mistake in this direction gives nothing away.
        with ctx.db.write() as connection:
            turn_private(connection, known)
    compared = ("full_name", "default_branch", "private", "has_issues")
    if (
        known is None
        or known.suspended
        or event == "repository"
        or any(getattr(told, name) != getattr(known, name) for name in compared)
    ):
        ctx.enqueue(work.installation_job(origin.installation.id))
    return known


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
        if commits := [change.commit for change in history.changes_of_pull(pull.number)]:
            refresh(ctx, repository, history, *history.affected(commits))


def _store_merge(ctx: Context, origin: _Origin, pull: Pull) -> None:
    repository_id, now = origin.repository.id, ctx.now()
    with ctx.db.write() as connection:
        is_news = note_merge(connection, origin.installation.id, repository_id, pull, now)
        # One that we do not know yet is synced as soon as we do.
        if is_news and (known := repositories.get(connection, repository_id)):
            schedule_sync(connection, known, now)
