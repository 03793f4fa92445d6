"""The pull requests that people have pinned to their profiles."""

from sqlalchemy import Connection, delete, func, select

from bot.store.database import upsert
from bot.store.tables.publishing import pins, repositories


def of(connection: Connection, repository_id: int, account_id: int) -> list[int]:
    """The numbers of the pull requests that an account has pinned in a repository."""
    query = select(pins.c.pull).filter_by(repository_id=repository_id, account_id=account_id)
    return list(connection.scalars(query.order_by(pins.c.pull)))


def count(connection: Connection, installation_id: int, account_id: int) -> int:
    """How many pins an account has in the repositories that an installation now holds."""
    served = select(repositories.c.id).filter_by(installation_id=installation_id)
    theirs = pins.c.account_id == account_id, pins.c.repository_id.in_(served)
    return connection.scalar(select(func.count()).where(*theirs)) or 0


def add(connection: Connection, repository_id: int, account_id: int, pull: int) -> None:
    row = {"repository_id": repository_id, "account_id": account_id, "pull": pull}
    connection.execute(upsert(connection, pins).values(row).on_conflict_do_nothing())


def remove(connection: Connection, repository_id: int, account_id: int, pull: int) -> bool:
    """False if there was no such pin."""
    row = {"repository_id": repository_id, "account_id": account_id, "pull": pull}
    return connection.execute(delete(pins).filter_by(**row)).rowcount > 0
