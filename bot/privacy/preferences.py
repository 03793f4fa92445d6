"""What people asked for themselves, across all of one owner's repositories."""

from msgspec import Struct, structs
from sqlalchemy import Connection, select

from bot.store.database import upsert
from bot.store.tables.publishing import preferences


class Preferences(Struct, frozen=True):
    hidden: bool = False
    quality: bool = False
    gist: bool = False
    subscribed_in: str | None = None  # the ids of the repositories where they subscribed


def of(connection: Connection, owner_id: int, account_id: int) -> Preferences:
    query = select(*(preferences.c[name] for name in Preferences.__struct_fields__)).where(
        preferences.c.owner_id == owner_id, preferences.c.account_id == account_id
    )
    row = connection.execute(query).first()
    return Preferences(*row) if row else Preferences()


def record(connection: Connection, owner_id: int, account_id: int, **changes: object) -> None:
    first = (
        structs.asdict(Preferences()) | changes | {"owner_id": owner_id, "account_id": account_id}
    )
    statement = upsert(connection, preferences).values(first)
    connection.execute(
        statement.on_conflict_do_update(index_elements=["owner_id", "account_id"], set_=changes)
    )


def hidden_accounts(connection: Connection, owner_id: int) -> frozenset[int]:
    query = select(preferences.c.account_id).where(
        preferences.c.owner_id == owner_id, preferences.c.hidden
    )
    return frozenset(connection.scalars(query))


def subscribe(connection: Connection, owner_id: int, account_id: int, repository_id: int) -> None:
    earlier = (of(connection, owner_id, account_id).subscribed_in or "").split()
    every = " ".join(dict.fromkeys([*earlier, str(repository_id)]))
    record(connection, owner_id, account_id, subscribed_in=every)


def subscribers(connection: Connection, owner_id: int) -> dict[int, set[int]]:
    """By account: the repositories where each subscribed."""
    query = select(preferences.c.account_id, preferences.c.subscribed_in).where(
        preferences.c.owner_id == owner_id,
        preferences.c.subscribed_in.is_not(None),
        ~preferences.c.hidden,
    )
    return {row[0]: set(map(int, row[1].split())) for row in connection.execute(query)}
