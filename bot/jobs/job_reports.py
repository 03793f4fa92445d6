"""The jobs as an operator sees them: the backlog, the failures, and how work has ended."""

from collections.abc import Collection, Sequence
from functools import cache
from typing import Any

import msgspec
from sqlalchemy import Connection, Insert, Row, case, func, select, update
from sqlalchemy.dialects import postgresql, sqlite

from bot import clock
from bot.jobs.jobs import Queue
from bot.store.database import Database
from bot.store.pacing import SECONDARY
from bot.store.tables.jobs import jobs, outcomes, quotas


class Backlog(msgspec.Struct, frozen=True):
    queue: str
    due: int = 0
    running: int = 0
    waiting: int = 0
    """Not due yet: put off by a rate limit, a failure, or on purpose."""
    parked: int = 0
    lag: float = 0.0
    """Seconds for which the oldest due job has waited."""


def backlog(connection: Connection) -> list[Backlog]:
    now = clock.now()
    idle = jobs.c.lease.is_(None)
    due_since = case((idle & (jobs.c.due_at <= now), jobs.c.due_at))
    query = select(
        jobs.c.queue,
        func.count(due_since),
        func.count(jobs.c.lease),
        func.count(case((idle & (jobs.c.due_at > now), 1))),
        func.count(jobs.c.parked_at),
        func.coalesce(now - func.min(due_since), 0.0),
    )
    found = {row[0]: row[1:] for row in connection.execute(query.group_by(jobs.c.queue))}
    return [Backlog(queue.label, *found.get(queue, ())) for queue in Queue]


def owed_by_repository(connection: Connection) -> dict[int, int]:
    query = select(jobs.c.repository_id, func.count()).where(jobs.c.parked_at.is_(None))
    rows = connection.execute(query.group_by(jobs.c.repository_id))
    return {repository: count for repository, count in rows if repository is not None}


def failing(connection: Connection, limit: int) -> Sequence[Row[Any]]:
    """Parked jobs, newest first, then those that failed and will be tried again."""
    columns = ("id", "kind", "key", "repository_id", "cause", "attempts", "parked_at", "due_at")
    query = select(*(jobs.c[name] for name in columns)).where(
        jobs.c.cause.is_not(None), jobs.c.lease.is_(None), jobs.c.attempts > 0
    )
    newest_first = query.order_by(jobs.c.parked_at.desc().nulls_last(), jobs.c.id)
    return connection.execute(newest_first.limit(limit)).all()


def retry(db: Database, ids: Collection[int] | None = None) -> int:
    """Makes failed work due now, with fresh attempts. Returns how many jobs that was."""
    failed = update(jobs).where(jobs.c.lease.is_(None), jobs.c.attempts > 0)
    if ids is not None:
        failed = failed.where(jobs.c.id.in_(ids))
    fresh = failed.values(due_at=clock.now(), not_before=0, attempts=0, parked_at=None, cause=None)
    with db.write() as connection:
        return connection.execute(fresh).rowcount


def count_outcome(connection: Connection, kind: str, outcome: str, seconds: float) -> None:
    row = {"kind": kind, "outcome": outcome, "count": 1, "seconds": seconds}
    connection.execute(_add_outcome(connection.dialect.name), row)


def outcome_totals(connection: Connection) -> Sequence[Row[str, str, int, float]]:
    """Rows of kind, outcome, count and seconds."""
    return connection.execute(select(outcomes).order_by(outcomes.c.kind, outcomes.c.outcome)).all()


def lowest_quotas(connection: Connection) -> dict[str, int]:
    """For each of GitHub's rate limits, the least that any installation has left."""
    query = select(quotas.c.resource, func.min(quotas.c.remaining)).where(
        quotas.c.reset_at > clock.now(), quotas.c.resource != SECONDARY
    )
    return dict(connection.execute(query.group_by(quotas.c.resource)).all())


@cache
def _add_outcome(dialect: str) -> Insert:
    statement = sqlite.insert(outcomes) if dialect == "sqlite" else postgresql.insert(outcomes)
    sums = {name: outcomes.c[name] + statement.excluded[name] for name in ("count", "seconds")}
    return statement.on_conflict_do_update(index_elements=["kind", "outcome"], set_=sums)
