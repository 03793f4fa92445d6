"""Reads a repository's recent comments for the commands whose delivery never arrived."""

from contextlib import suppress

from sqlalchemy import Connection

from bot.github.errors import NotFoundError, RefusedError
from bot.github.values import Comment
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store import commands, repositories
from bot.store.repositories import InstalledRepository
from workers.app import task
from workers.checkouts import served
from workers.commands.inbox import store_commands
from workers.commands.parser import parse
from workers.context import Context

# At a call each and four periodic checks an hour, an installation spends 500 calls an hour at most.
REPOSITORIES_PER_CHECK = 125
# Well within the time for which a command's record is kept, so that none runs twice.
MAX_AGE_SECONDS = 86_400
# A comment may be listed some time after it was written.
_OVERLAP_SECONDS = 300
# Nearly every delivery arrives within this time.
_DELIVERY_SECONDS = 60
# GitHub's clock is known only to a second or two.
_CLOCK_MARGIN_SECONDS = 3


def enqueue_checks(connection: Connection, installation_id: int) -> None:
    """Queues a check of the installation's repositories that have waited longest for one."""
    stored = repositories.of_installation(connection, installation_id)
    open_ones = [each for each in stored if not (each.suspended or each.archived)]
    open_ones.sort(key=lambda each: each.comments_read_at or 0)
    for each in open_ones[:REPOSITORIES_PER_CHECK]:
        job = Job("missed_commands", str(each.id), queue=Queue.UPDATES, repository_id=each.id)
        enqueue(connection, job)


@task("missed_commands")
def find_missed_commands(ctx: Context, job: Job) -> None:
    repository, now = served(ctx, job.repository_id), int(ctx.now())
    if repository is None or now < repository.added_at + _OVERLAP_SECONDS:
        return  # One that has just been added waits for the next check.
    installation = ctx.installation(repository.installation_id)
    client = installation.repository(repository.id)
    # What was said before the repository was added is not for us, or has been done already.
    since = max(
        repository.added_at + _CLOCK_MARGIN_SECONDS,
        now - MAX_AGE_SECONDS,
        min(repository.comments_read_at or 0, now) - _OVERLAP_SECONDS,
    )
    # The installation's own job deals with a repository that is gone or out of reach.
    with suppress(NotFoundError, RefusedError):
        offset = installation.auth.clock_offset()
        for comment in client.comments_since(since + offset):
            written_at = comment.created_at - offset
            if written_at >= since and _is_missed(ctx, repository, comment, written_at):
                with suppress(NotFoundError):
                    thread = client.issue(int(comment.issue_url.rpartition("/")[2]))
                    store_commands(ctx, repository.installation_id, repository.id, thread, comment)
        with ctx.db.write() as connection:
            repositories.change(connection, repository.id, comments_read_at=now)


def _is_missed(
    ctx: Context, repository: InstalledRepository, comment: Comment, written_at: float
) -> bool:
    """Whether a comment holds a person's command that is not stored."""
    sender, verbs = comment.user, {request.verb for request in parse(comment.body)}
    # Anyone with write access may have put the command into an edited comment.
    if not (sender and verbs) or sender.type == "Bot" or comment.updated_at != comment.created_at:
        return False
    with ctx.db.read() as connection:
        stored = commands.find(connection, sender_id=sender.id)
    # The comments of a transferred issue may turn up here under new ids.
    elsewhere = (each for each in stored if each.repository_id != repository.id)
    return comment.id not in {each.comment_id for each in stored} and not any(
        each.verb in verbs and abs(each.received_at - written_at) < _DELIVERY_SECONDS
        for each in elsewhere
    )
