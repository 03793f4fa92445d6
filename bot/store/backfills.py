"""How far the reading of each repository has come."""

from collections.abc import Collection

from msgspec import Struct, structs
from sqlalchemy import Connection, case, func, select

from bot.store.database import upsert
from bot.store.tables.accounts import backfills
from bot.store.tables.history import commits


class Position(Struct, frozen=True):
    """Pull requests are read from the newest back to the watermark, which moves only at the end."""

    cursor: str | None = None  # the next page of a pass that is under way
    newest: int | None = None  # the latest update that this pass has seen: the next watermark
    logins_checked_at: int | None = None


def position(connection: Connection, history_id: int) -> Position:
    query = select(*(backfills.c[name] for name in Position.__struct_fields__))
    row = connection.execute(query.where(backfills.c.history_id == history_id)).first()
    return Position(*row) if row else Position()


def save_position(connection: Connection, history_id: int, reached: Position) -> None:
    values = structs.asdict(reached)
    statement = upsert(connection, backfills).values(history_id=history_id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["history_id"], set_=values))


def commits_read(
    connection: Connection, history_ids: Collection[int]
) -> dict[int, tuple[int, int]]:
    """For each history, how many commits have had their changes read, and how many there are."""
    done = func.count(case((commits.c.files_version > 0, 1)))
    query = select(commits.c.history_id, done, func.count()).group_by(commits.c.history_id)
    rows = connection.execute(query.where(commits.c.history_id.in_(history_ids)))
    return {history_id: (read, total) for history_id, read, total in rows}
