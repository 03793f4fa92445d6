"""Signs of life from the workers and the clock."""

from typing import Literal

from sqlalchemy import Connection, select

from bot.store.database import Database, DatabaseNow, upsert
from bot.store.tables.jobs import marks

BEAT_SECONDS = 5
ALIVE_SECONDS = 30


def beat(connection: Connection, role: Literal["worker", "clock"]) -> None:
    statement = upsert(connection, marks).values(name=role, at=DatabaseNow())
    connection.execute(
        statement.on_conflict_do_update(index_elements=["name"], set_={"at": DatabaseNow()})
    )


def silence(db: Database) -> dict[str, float]:
    """Seconds since any process of each role was last heard from. A role never seen is absent."""
    query = select(marks.c.name, DatabaseNow() - marks.c.at)
    with db.read() as connection:
        rows = connection.execute(query.where(marks.c.name.in_(["worker", "clock"])))
        return {role: max(0.0, seconds) for role, seconds in rows}
