"""Webhook deliveries that were accepted, so that a repeat of one causes no work."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Connection, Insert, bindparam, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from bot import clock
from bot.jobs.jobs import Job, row_from_job
from bot.store.database import Database, among, upsert
from bot.store.tables.jobs import deliveries, jobs

# Enterprise Server can repeat a delivery for seven days, and github.com for three.
KEPT_SECONDS = 8 * 86_400
# What is left of GitHub's ten seconds after a slow start of the connection.
STORE_SECONDS = 3

_SEEN: dict[str, Any] = {"guid": bindparam("delivery"), "received_at": bindparam("due_at")}
_RECORD_ON_SQLITE = sqlite.insert(deliveries).values(_SEEN).on_conflict_do_nothing()
_ENQUEUE_ON_SQLITE = sqlite.insert(jobs).on_conflict_do_nothing()


def _both_on_postgresql() -> Insert:
    """One statement needs no BEGIN and no COMMIT, and round trips are most of a delivery's cost."""
    record = postgresql.insert(deliveries).values(_SEEN).on_conflict_do_nothing()
    recorded = record.returning(deliveries.c.guid).cte()
    columns = [*Job.__struct_fields__, "delivery", "due_at"]
    values = select(*(bindparam(name, type_=jobs.c[name].type) for name in columns))
    enqueue = postgresql.insert(jobs).from_select(columns, values.select_from(recorded))
    return enqueue.on_conflict_do_nothing().returning(jobs.c.id)


_BOTH_ON_POSTGRESQL = _both_on_postgresql()


def accept(db: Database, job: Job) -> bool:
    """Commits a delivery and its job, whose key is the GUID. False if the delivery came before."""
    row = row_from_job(job) | {"delivery": job.key, "due_at": clock.now()}
    if db.engine.name == "postgresql":
        with (
            db.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection,
            connection.connection.answering_within(STORE_SECONDS),
        ):
            return connection.execute(_BOTH_ON_POSTGRESQL, row).first() is not None
    with db.write() as connection:
        seen = {"delivery": job.key, "due_at": row["due_at"]}
        if not connection.execute(_RECORD_ON_SQLITE, seen).rowcount:
            return False
        return bool(connection.execute(_ENQUEUE_ON_SQLITE, row).rowcount)


def record(connection: Connection, guid: str) -> None:
    seen = upsert(connection, deliveries).values(guid=guid, received_at=clock.now())
    connection.execute(seen.on_conflict_do_nothing())


def known(connection: Connection, guids: Collection[str]) -> set[str]:
    listed = among(connection, deliveries.c.guid, guids)
    return set(connection.scalars(select(deliveries.c.guid).where(listed)))


def prune(connection: Connection) -> None:
    old = deliveries.c.received_at < clock.now() - KEPT_SECONDS
    connection.execute(delete(deliveries).where(old))
