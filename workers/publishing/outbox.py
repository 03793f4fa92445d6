"""Queues outputs for publishing, in the caller's transaction."""

from collections.abc import Iterable

from sqlalchemy import Connection

from bot.jobs import work
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store import outputs
from bot.store.outputs import Output, OutputKind


def enqueue_post(
    connection: Connection, output: Output, *changed: str, queue: Queue = Queue.UPDATES
) -> None:
    """Queues an output to be posted, or to be checked and edited if it is there already.

    An output that was requested before keeps its stored fields, except those named in `changed`.
    """
    outputs.request(connection, output, *changed)
    enqueue(connection, job_for(output, queue))


def enqueue_refresh(
    connection: Connection, stale: Iterable[Output], queue: Queue = Queue.UPDATES
) -> None:
    """Queues outputs to be edited if their text has changed. A refresh is no request to post."""
    by_key = {output.key: output for output in stale}
    for key in sorted(by_key):
        outputs.mark_stale(connection, key)
    jobs = {(job.kind, job.key): job for job in (job_for(each, queue) for each in by_key.values())}
    enqueue(connection, *jobs.values())


def job_for(output: Output, queue: Queue = Queue.UPDATES) -> Job:
    """The job that publishes an output."""
    if output.kind in (OutputKind.MONTHLY, OutputKind.STANDING_ISSUE) and output.repository_id:
        # One job, so that months arrive in order and only one of them opens the issue.
        return work.summaries_job(output.repository_id)
    return work.publish_job(output.key, output.repository_id, queue)
