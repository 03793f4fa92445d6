"""Recurring jobs and heartbeats. Both are timestamps in the database, so no process has state."""

from collections.abc import Mapping

from sqlalchemy import ColumnElement, Connection, delete, func, select, update

from bot import clock
from bot.jobs.jobs import Job, Queue, enqueue
from bot.store.database import Database, DatabaseNow, upsert
from bot.store.tables.jobs import jobs, timestamps

HEARTBEAT_SECONDS = 5
ALIVE_SECONDS = 30
# Two machines' clocks may differ by this much. Any more means that one was put back.
SKEW_SECONDS = 60

_IS_TIMER = timestamps.c.name.startswith("timer:")


def enqueue_due(db: Database, timers: Mapping[str, int]) -> None:
    """Queues each kind of job whose interval has passed: once, however many clocks ask."""
    now = clock.now()
    with db.read() as connection:
        last = {row.name: row.at for row in connection.execute(select(timestamps).where(_IS_TIMER))}
    if (ahead := max(last.values(), default=now) - now) > SKEW_SECONDS:
        _follow_clock_back(db, now, ahead)
        last = {}
    for kind, interval in timers.items():
        name = f"timer:{kind}"
        if now - last.get(name, 0) < interval:
            continue
        with db.write() as connection:
            new = upsert(connection, timestamps).values(name=name, at=now)
            claimed = new.on_conflict_do_update(
                index_elements=["name"], set_={"at": now}, where=timestamps.c.at == last.get(name)
            )
            if connection.execute(claimed.returning(timestamps.c.name)).first():
                enqueue(connection, Job(kind, ""))


def _follow_clock_back(db: Database, now: float, seconds: float) -> None:
    """Moves the waiting jobs back with the clock, and queues the mending of other stored times."""
    with db.write() as connection:
        is_ahead = timestamps.c.at > now + SKEW_SECONDS
        if not connection.execute(delete(timestamps).where(_IS_TIMER, is_ahead)).rowcount:
            return  # Another clock has just done it.
        for column in (jobs.c.due_at, jobs.c.not_before):
            connection.execute(update(jobs).where(column > now).values({column: column - seconds}))
        enqueue(connection, Job("correct_times", "", queue=Queue.EVENTS))


def heartbeat(connection: Connection, *names: str) -> None:
    """Records that the clock is alive, or a worker for the queues so named."""
    for name in sorted(names):
        set_timestamp(connection, f"heartbeat:{name}", DatabaseNow())


def silence(db: Database) -> dict[str, float]:
    """Seconds since the `clock`, and each queue's worker, was last heard from, if ever.

    `worker` is the longest of the queues' silences, since work stops if one is not served.
    """
    query = select(timestamps.c.name, func.abs(DatabaseNow() - timestamps.c.at))
    with db.read() as connection:
        rows = connection.execute(query.where(timestamps.c.name.startswith("heartbeat:")))
        found = {name.partition(":")[2]: seconds for name, seconds in rows}
    if all(queue.label in found for queue in Queue):
        found["worker"] = max(found[queue.label] for queue in Queue)
    return found


def is_alive(silent: Mapping[str, float], name: str) -> bool:
    return silent.get(name, ALIVE_SECONDS) < ALIVE_SECONDS


def get_timestamp(connection: Connection, name: str) -> float | None:
    at: float | None = connection.scalar(select(timestamps.c.at).where(timestamps.c.name == name))
    return at


def set_timestamp(connection: Connection, name: str, at: float | ColumnElement[float]) -> None:
    statement = upsert(connection, timestamps).values(name=name, at=at)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"at": at}))
