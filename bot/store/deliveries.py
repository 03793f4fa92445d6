"""Webhook deliveries that were accepted, so that a repeat of one causes no work."""

from collections.abc import Collection
from functools import cache

from sqlalchemy import Connection, Insert, delete, select
from sqlalchemy.dialects import postgresql, sqlite

from bot import clock
from bot.store.tables.jobs import deliveries

# Enterprise Server can repeat a delivery for seven days, and github.com for three.
KEPT_SECONDS = 8 * 86_400


def record(connection: Connection, guid: str) -> bool:
    """False if it was recorded before. Owe its work in the same transaction."""
    row = {"guid": guid, "received_at": clock.now()}
    return connection.execute(_insert(connection.dialect.name), row).first() is not None


def known(connection: Connection, guids: Collection[str]) -> set[str]:
    return set(connection.scalars(select(deliveries.c.guid).where(deliveries.c.guid.in_(guids))))


def prune(connection: Connection) -> None:
    old = deliveries.c.received_at < clock.now() - KEPT_SECONDS
    connection.execute(delete(deliveries).where(old))


@cache
def _insert(dialect: str) -> Insert:
    statement = sqlite.insert(deliveries) if dialect == "sqlite" else postgresql.insert(deliveries)
    return statement.on_conflict_do_nothing().returning(deliveries.c.guid)
