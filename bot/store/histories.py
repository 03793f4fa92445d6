"""Where each stored history stands."""

import secrets
from collections.abc import Mapping
from typing import Any

from msgspec import Struct, structs
from sqlalchemy import Connection, delete, select, update

from bot.store import caches
from bot.store.database import save_rows, upsert
from bot.store.tables.history import commits, histories, on_branch
from bot.store.tables.history import enrichment_positions as positions

# Of what is read from messages and merges. A history with another is read again by its next sync.
FACTS_VERSION = 2


class HistoryState(Struct, frozen=True):
    id: int
    tip: str | None
    in_step: bool
    shallow: str
    rules: bytes | None
    revision: str
    people_revision: str
    tags: str
    facts_version: int


def get(connection: Connection, history_id: int) -> HistoryState | None:
    row = connection.execute(select(histories).where(histories.c.id == history_id)).first()
    return HistoryState(*row) if row else None


def ensure(connection: Connection, history_id: int) -> None:
    """Creates the history if it is new, and holds its row until the transaction ends."""
    token = secrets.token_hex(8)
    statement = upsert(connection, histories).values(
        id=history_id,
        in_step=False,
        shallow="",
        revision=token,
        people_revision=token,
        facts_version=FACTS_VERSION,
    )
    # Not the id: setting that would have every table that refers to it checked.
    unchanged = {"in_step": histories.c.in_step}
    connection.execute(statement.on_conflict_do_update(index_elements=["id"], set_=unchanged))


def change(connection: Connection, history_id: int, **values: Any) -> None:
    connection.execute(update(histories).where(histories.c.id == history_id).values(**values))


def revise(
    connection: Connection, history_id: int, values: Mapping[str, Any] = {}, *, people: bool = False
) -> None:
    """Stores `values` and makes the history's cached reports stale; with `people`, who is who."""
    revised = ("revision", "people_revision") if people else ("revision",)
    change(connection, history_id, **values, **dict.fromkeys(revised, secrets.token_hex(8)))


def forget(connection: Connection, history_id: int) -> None:
    caches.drop_drawing_on(connection, history_id)
    connection.execute(delete(histories).where(histories.c.id == history_id))


class Position(Struct, frozen=True):
    """How far a history's pull requests and logins have been read from GitHub.

    Pull requests are read from the newest back to the watermark, which moves only at the end.
    """

    watermark: int = 0  # every pull request last updated before this time is stored
    cursor: str | None = None  # the next page of a pass that is under way
    next_watermark: int | None = None  # the latest update that this pass has seen
    graphql_failing_since: int | None = None
    logins_checked_at: int | None = None


def enrichment_position(connection: Connection, history_id: int) -> Position:
    query = select(*positions.c[Position.__struct_fields__]).filter_by(history_id=history_id)
    row = connection.execute(query).first()
    return Position(*row) if row else Position()


def save_enrichment_position(connection: Connection, history_id: int, reached: Position) -> None:
    save_rows(connection, positions, [structs.asdict(reached) | {"history_id": history_id}])


def sample_subjects(connection: Connection, history_id: int, most: int) -> list[str]:
    """The subjects of the lowest shas: a fair draw, whatever order the commits were stored in."""
    query = select(commits.c.subject).where(on_branch(history_id))
    return list(connection.scalars(query.order_by(commits.c.sha).limit(most)))
