"""The job that publishes one output, and answers the commands that wait for it."""

from collections.abc import Sequence

from bot.github.errors import NotFoundError, Refusal, RefusedError
from bot.jobs.jobs import Job
from bot.profile.wording import month_name
from bot.store import commands, outputs
from bot.store.commands import Command, Stage
from bot.store.outputs import GISTS, Kind, Output, State
from bot.store.repositories import InstalledRepository
from workers.checkouts import history_of, served
from workers.commands import replies
from workers.commands.answers import Outcome, answer
from workers.context import Context
from workers.publishing import drafts, notices
from workers.publishing.gists import publish_gist
from workers.publishing.places import Draft, Thread, issues_of, thread_of
from workers.publishing.reconcile import Publication

CLOSED_TO_US = (Refusal.LOCKED, Refusal.THREAD_FULL, Refusal.ARCHIVED, Refusal.ISSUES_OFF)


def publish(ctx: Context, job: Job) -> None:
    with ctx.db.read() as connection:
        # In this order, the output that we read has been asked for by each of these commands.
        waiting = commands.find(connection, output_key=job.key, state=Stage.WAITING)
        output = outputs.get(connection, job.key)
    if output is None:
        return
    publication = Publication(ctx, output)
    if output.kind in GISTS:
        publish_gist(ctx, publication, waiting)
        return
    repository = served(ctx, output.repository_id)
    # It stays stale, and is owed again when the repository is read or can be written to.
    if repository is None or repository.archived:
        return
    if repository.synced_at is None and output.kind is not Kind.REPLY:
        return

    problem = None
    try:
        outcome = _publish(ctx, publication, repository, waiting)
    except (NotFoundError, RefusedError) as error:
        if isinstance(error, RefusedError) and error.reason not in CLOSED_TO_US:
            if error.reason in (Refusal.INVALID, Refusal.NOT_ACCESSIBLE):
                answer(ctx, waiting, Outcome(False, replies.REFUSED))
            raise
        ctx.log.warning("could not publish", output=output.key, cause=str(error))
        outcome, problem = Outcome(False), str(error)
        if output.kind is Kind.SETTINGS_ISSUE:
            problem = output.text
    if outcome is None:
        return
    answer(ctx, waiting, outcome)
    with ctx.db.write() as connection:
        publication.settle(connection, problem)


def _publish(
    ctx: Context,
    publication: Publication,
    repository: InstalledRepository,
    waiting: Sequence[Command],
) -> Outcome | None:
    """None if it has to wait for a sync, or for its gist."""
    output = publication.output
    if output.kind is Kind.SETTINGS_ISSUE:
        if output.text or output.state is not State.UNPOSTED:
            place = issues_of(ctx, output, repository)
            publication.write(place, notices.settings_issue(output.text))
        return Outcome(True)

    thread = thread_of(ctx, output, repository)
    if publication.must_withdraw():
        publication.withdraw(thread)
    output = publication.output
    if not (output.is_asked or output.state is State.POSTED):
        return Outcome(False)
    if output.kind is Kind.GIST_LINK:
        return _publish_link(ctx, publication, repository, thread)

    draft = _draft(ctx, output, repository)
    if isinstance(draft, Draft):
        publication.write(thread, draft)
        drafts.schedule_measuring(ctx, draft)
        return Outcome(True)
    if not all(command.looked for command in waiting):
        return None
    if output.state is State.POSTED and output.account_id:
        publication.write(thread, Draft(replies.WORK_IS_GONE))
    return Outcome(False, draft)


def _publish_link(
    ctx: Context, publication: Publication, repository: InstalledRepository, thread: Thread
) -> Outcome | None:
    output = publication.output
    if draft := drafts.link_to_gist(ctx, output, repository):
        publication.write(thread, draft)
        return Outcome(True)
    with ctx.db.read() as connection:
        gist = outputs.get(connection, output.about or "")
    if not output.text and gist and gist.is_stale:
        return None
    publication.withdraw(thread)
    return Outcome(False)


def _draft(ctx: Context, output: Output, repository: InstalledRepository) -> Draft | str:
    """What it should say, or the reply that explains why there is nothing."""
    if output.kind is Kind.REPLY:
        return Draft(output.text or "")
    if output.kind is Kind.PROFILE:
        return drafts.profile_for_thread(ctx, output, repository) or replies.NO_PROFILE
    history, month = history_of(ctx, repository), output.month or ""
    summary = drafts.summary_of(ctx, repository, history, month)
    if drafts.has_work(summary) or output.state is State.POSTED:
        return drafts.summary_for_thread(ctx, history, summary)
    return replies.NO_WORK_IN_MONTH.format(month_name(month))
