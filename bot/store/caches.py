"""Disposable values, each kept until its slot is reused or a history that it draws on is gone."""

from collections.abc import Sequence

from sqlalchemy import Connection, delete, func, select

from bot.store.database import upsert
from bot.store.tables.history import caches, histories


def get(connection: Connection, history_id: int, slot: str, version: str) -> bytes | None:
    query = select(caches.c.body).filter_by(history_id=history_id, slot=slot, version=version)
    body: bytes | None = connection.scalar(query)
    return body


def put(
    connection: Connection, history_ids: Sequence[int], slot: str, version: str, body: bytes
) -> None:
    present = select(func.count()).where(histories.c.id.in_(history_ids))
    if connection.scalar(present) != len(set(history_ids)):
        return  # one was removed while the value was being built
    sources = "".join(f" {history_id}" for history_id in history_ids) + " "
    values = {"version": version, "sources": sources, "body": body}
    statement = upsert(connection, caches).values(history_id=history_ids[0], slot=slot, **values)
    connection.execute(
        statement.on_conflict_do_update(index_elements=["history_id", "slot"], set_=values)
    )


def drop_drawing_on(connection: Connection, history_id: int) -> None:
    connection.execute(delete(caches).where(caches.c.sources.contains(f" {history_id} ")))
