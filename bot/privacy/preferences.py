"""What people asked for themselves, across all of one owner's repositories."""

from collections.abc import Iterable

from msgspec import Struct, structs
from sqlalchemy import Connection, delete, select

from bot.analysis.people.aliases import Policy
from bot.store.database import upsert
from bot.store.tables.privacy import hidden_identities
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
    if changes.get("hidden") is False:
        theirs = delete(hidden_identities).filter_by(owner_id=owner_id, account_id=account_id)
        connection.execute(theirs)


def hidden_accounts(connection: Connection, owner_id: int) -> frozenset[int]:
    query = select(preferences.c.account_id).where(
        preferences.c.owner_id == owner_id, preferences.c.hidden
    )
    return frozenset(connection.scalars(query))


def policy(connection: Connection, owner_id: int) -> Policy:
    """The rules for the people of an owner's repositories, with all that hides cover there."""
    accounts = hidden_accounts(connection, owner_id)
    query = select(*hidden_identities.c["digest", "account_id"]).filter_by(owner_id=owner_id)
    covered = frozenset((row[0], row[1]) for row in connection.execute(query)) if accounts else ()
    return Policy(doubts_trailers=True, hidden_accounts=accounts, covered=frozenset(covered))


def cover(connection: Connection, owner_id: int, covered: Iterable[tuple[str, int]]) -> None:
    """Adds identities, as a digest and an account, to the hides that still stand."""
    # The lock makes a `/profile show` at the same moment come wholly before this, or after it.
    standing = select(preferences.c.account_id).filter_by(owner_id=owner_id, hidden=True)
    accounts = set(connection.scalars(standing.with_for_update(read=True)))
    rows = [
        {"owner_id": owner_id, "account_id": account_id, "digest": digest}
        for digest, account_id in sorted(covered)
        if account_id in accounts
    ]
    if rows:
        connection.execute(upsert(connection, hidden_identities).on_conflict_do_nothing(), rows)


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
