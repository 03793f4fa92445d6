"""Queueing work. A job is a database row, so it outlasts a lost message or a lost worker."""

from collections.abc import Mapping
from contextvars import ContextVar
from enum import IntEnum
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, Connection, Insert, case, delete, exists, func, select
from sqlalchemy.dialects import postgresql, sqlite

from bot import clock
from bot.store.tables.jobs import jobs

# The webhook delivery that caused the running job. Jobs that it queues inherit it, for the logs.
delivery_id: ContextVar[str | None] = ContextVar("delivery_id", default=None)


class Queue(IntEnum):
    """Celery's queues, most urgent first. `workers.app.POOLS` says which share processes."""

    COMMANDS = 0
    EVENTS = 1
    URGENT = 2  # a repository's first reading, when a command waits for it
    PAGES = 3
    UPDATES = 4
    BACKFILL = 5
    QUALITY = 6

    @property
    def label(self) -> str:
        return self.name.lower()


class Job(msgspec.Struct, frozen=True):
    """A piece of work for the task that `kind` names.

    Jobs of one kind and key are the same work. Jobs with one lock never run at once.
    """

    kind: str
    key: str
    payload: Mapping[str, Any] = {}
    queue: Queue = Queue.UPDATES
    lock: str | None = None
    installation_id: int | None = None
    repository_id: int | None = None


class Later(Exception):  # noqa: N818 (it reports no error)
    """Raised by a task that has more to do, or must wait. It costs the job no attempt."""

    def __init__(self, seconds: float, reason: str = "") -> None:
        super().__init__(reason)
        self.seconds = seconds


def enqueue(connection: Connection, *new_jobs: Job, delay: float = 0.0) -> None:
    """Stores jobs inside the caller's transaction. Their tasks are sent after the commit.

    A job that is queued already takes the newest payload, the earliest due time and the more urgent
    queue. If it is running, it runs once more afterwards. If it has failed, it gets fresh attempts.
    """
    due_at = clock.now() + delay
    # One order for everybody, so that two transactions cannot wait for each other's rows.
    for job in sorted(new_jobs, key=lambda job: (job.kind, job.key)):
        row = row_from_job(job) | {"delivery": delivery_id.get(), "due_at": due_at}
        connection.execute(_enqueue_statement(connection.dialect.name), row)


def cancel(
    connection: Connection, *, repository_id: int | None = None, installation_id: int | None = None
) -> None:
    """Drops the work of a repository or an installation. A job that is running loses its lease."""
    if repository_id is not None:
        connection.execute(delete(jobs).where(jobs.c.repository_id == repository_id))
    if installation_id is not None:
        connection.execute(delete(jobs).where(jobs.c.installation_id == installation_id))


def is_queued(connection: Connection, kind: str, key: str) -> bool:
    """Whether the job is waiting or running. A failed one is neither."""
    found = exists().where(jobs.c.kind == kind, jobs.c.key == key, jobs.c.failed_at.is_(None))
    return bool(connection.scalar(select(found)))


def row_from_job(job: Job) -> dict[str, Any]:
    payload = msgspec.json.encode(job.payload).decode()
    return msgspec.structs.asdict(job) | {"payload": payload, "queue": int(job.queue)}


def job_from_row(row: Any) -> Job:
    return Job(
        row.kind,
        row.key,
        msgspec.json.decode(row.payload),
        Queue(row.queue),
        row.lock,
        row.installation_id,
        row.repository_id,
    )


@cache
def _enqueue_statement(dialect: str) -> Insert:
    statement = sqlite.insert(jobs) if dialect == "sqlite" else postgresql.insert(jobs)
    old, new = jobs.c, statement.excluded
    allowed = case((new.due_at < old.not_before, old.not_before), else_=new.due_at)
    return statement.on_conflict_do_update(
        index_elements=[old.kind, old.key],
        set_={
            "payload": new.payload,
            "queue": _least(old.queue, new.queue),
            # A message in the slower queue would come too late.
            "sent_at": case((new.queue < old.queue, None), else_=old.sent_at),
            "lock": new.lock,
            "installation_id": new.installation_id,
            "repository_id": new.repository_id,
            "delivery": func.coalesce(new.delivery, old.delivery),
            "due_at": _least(old.due_at, allowed),
            "attempts": case((old.failed_at.is_(None), old.attempts), else_=0),
            "failed_at": None,
        },
    )


def _least(old: ColumnElement[Any], new: ColumnElement[Any]) -> ColumnElement[Any]:
    """The smaller of the two; `new` if `old` is null."""
    return case((old < new, old), else_=new)
