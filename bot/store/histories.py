"""Where each stored history stands."""

import secrets
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, delete, select, update

from bot.store import caches
from bot.store.database import upsert
from bot.store.tables.history import histories


class HistoryState(Struct, frozen=True):
    id: int
    tip: str | None
    in_step: bool
    shallow: str
    rules: bytes | None
    revision: str
    people_revision: str


def get(connection: Connection, history_id: int) -> HistoryState | None:
    row = connection.execute(select(histories).where(histories.c.id == history_id)).first()
    return HistoryState(*row) if row else None


def ensure(connection: Connection, history_id: int) -> None:
    """Creates the history if it is new, and holds its row until the transaction ends."""
    token = secrets.token_hex(8)
    statement = upsert(connection, histories).values(
        id=history_id, in_step=False, shallow="", revision=token, people_revision=token
    )
    # Not the id: setting that would have every table that refers to it checked.
    unchanged = {"in_step": histories.c.in_step}
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=unchanged))


def change(connection: Connection, history_id: int, **values: Any) -> None:
    connection.execute(update(histories).where(histories.c.id == history_id).values(**values))


def revise(connection: Connection, history_id: int, *, people: bool = False) -> None:
    """Outdates what was built from this history, and with `people` who is who in it too."""
    token = secrets.token_hex(8)
    change(connection, history_id, revision=token, **({"people_revision": token} if people else {}))


def forget(connection: Connection, history_id: int) -> None:
    caches.drop_drawing_on(connection, history_id)
    connection.execute(delete(histories).where(histories.c.id == history_id))
