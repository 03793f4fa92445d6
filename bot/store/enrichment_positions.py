"""How far the reading of each history's pull requests and logins has come."""

from msgspec import Struct, structs
from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.tables.enrichment import enrichment_positions as positions


class Position(Struct, frozen=True):
    """Pull requests are read from the newest back to the watermark, which moves only at the end."""

    watermark: int = 0  # every pull request last updated before this time is stored
    cursor: str | None = None  # the next page of a pass that is under way
    next_watermark: int | None = None  # the latest update that this pass has seen
    graphql_failing_since: int | None = None
    logins_checked_at: int | None = None


def get(connection: Connection, history_id: int) -> Position:
    query = select(*positions.c[Position.__struct_fields__]).filter_by(history_id=history_id)
    row = connection.execute(query).first()
    return Position(*row) if row else Position()


def save(connection: Connection, history_id: int, reached: Position) -> None:
    values = structs.asdict(reached)
    statement = upsert(connection, positions).values(history_id=history_id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["history_id"], set_=values))
