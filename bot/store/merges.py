"""Recently merged pull requests, each of which may be owed a profile comment."""

from msgspec import Struct, structs
from sqlalchemy import Connection, delete, select, update

from bot.store.database import upsert
from bot.store.tables.publishing import merges


class Merge(Struct, frozen=True):
    repository_id: int
    number: int
    installation_id: int
    author_id: int | None  # None for a bot, or an account that is gone
    merged_at: int
    noted_at: int


def note(connection: Connection, merge: Merge) -> bool:
    """Whether it is news."""
    statement = upsert(connection, merges).values(**structs.asdict(merge), decided=False)
    added = connection.execute(statement.on_conflict_do_nothing().returning(merges.c.number))
    return added.first() is not None


def undecided(connection: Connection, repository_id: int) -> list[Merge]:
    query = (
        select(*(merges.c[name] for name in Merge.__struct_fields__))
        .where(merges.c.repository_id == repository_id, ~merges.c.decided)
        .order_by(merges.c.merged_at, merges.c.number)
    )
    return [Merge(*row) for row in connection.execute(query)]


def mark_decided(connection: Connection, merge: Merge) -> None:
    this = (merges.c.repository_id == merge.repository_id) & (merges.c.number == merge.number)
    connection.execute(update(merges).where(this).values(decided=True))


def prune(connection: Connection, before: float) -> None:
    connection.execute(delete(merges).where(merges.c.noted_at < int(before)))
