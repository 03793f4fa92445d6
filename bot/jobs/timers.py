"""Work that recurs. The last run is in the database, so a clock keeps no state of its own."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from bot import clock
from bot.jobs.jobs import Job, enqueue
from bot.store.database import Database, upsert
from bot.store.tables.jobs import marks


def enqueue_due(db: Database, timers: Mapping[str, int]) -> None:
    """Owes each kind of job whose interval has passed: once, however many clocks ask."""
    now = clock.now()
    with db.read() as connection:
        last = {row.name: row.at for row in connection.execute(select(marks))}
    for kind, interval in timers.items():
        name = f"timer:{kind}"
        # A time far ahead means that the clock was put back, which must not stop the timer.
        if name in last and abs(now - last[name]) < interval:
            continue
        with db.write() as connection:
            claimed = (
                upsert(connection, marks)
                .values(name=name, at=now)
                .on_conflict_do_update(
                    index_elements=["name"], set_={"at": now}, where=marks.c.at == last.get(name)
                )
            )
            if connection.execute(claimed.returning(marks.c.name)).first():
                enqueue(connection, Job(kind, ""))


def read_mark(connection: Connection, name: str) -> float | None:
    at: float | None = connection.scalar(select(marks.c.at).where(marks.c.name == name))
    return at


def set_mark(connection: Connection, name: str, at: float) -> None:
    statement = upsert(connection, marks).values(name=name, at=at)
    connection.execute(statement.on_conflict_do_update(index_elements=["name"], set_={"at": at}))
