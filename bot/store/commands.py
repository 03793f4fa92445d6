"""The `/profile` commands of the last few days, and how far each has got."""

from collections.abc import Iterable
from enum import StrEnum

from msgspec import Struct, convert, structs
from sqlalchemy import ColumnElement, Connection, delete, select, update

from bot.analysis.facts import Account
from bot.store.database import upsert
from bot.store.tables.publishing import commands


class CommandState(StrEnum):
    NEW = "new"
    ACKNOWLEDGED = "acknowledged"
    WAITING = "waiting"  # for its output to be published
    DONE = "done"
    COALESCED = "coalesced"  # a later one asks the same
    LIMITED = "limited"  # its sender had sent too many


class Command(Struct, frozen=True):
    comment_id: int
    position: int  # within the comment
    installation_id: int
    repository_id: int
    thread: int
    sender_id: int
    sender_login: str
    author_id: int | None  # the thread's
    author_login: str | None
    author_is_bot: bool
    verb: str
    argument: str
    received_at: int
    state: CommandState = CommandState.NEW
    synced: bool = False  # the repository has been synced since it arrived
    output_key: str | None = None

    @property
    def sender(self) -> Account:
        return Account(self.sender_id, self.sender_login)


def add(connection: Connection, added: Iterable[Command]) -> None:
    """Stores commands. A comment that is delivered again adds nothing."""
    for command in added:
        statement = upsert(connection, commands).values(structs.asdict(command))
        connection.execute(statement.on_conflict_do_nothing())


def find(connection: Connection, **equal: object) -> list[Command]:
    """The commands whose columns have these values, in the order in which they were written."""
    return _where(connection, *(commands.c[name] == value for name, value in equal.items()))


def unanswered(connection: Connection, repository_id: int) -> list[Command]:
    """A repository's commands that have been acknowledged and still await their answer."""
    is_open = commands.c.state.in_((CommandState.ACKNOWLEDGED, CommandState.WAITING))
    return _where(connection, commands.c.repository_id == repository_id, is_open)


def _where(connection: Connection, *conditions: ColumnElement[bool]) -> list[Command]:
    query = select(commands).where(*conditions)
    rows = connection.execute(query.order_by(commands.c.comment_id, commands.c.position))
    return [convert(row, Command, from_attributes=True) for row in rows]


def record(connection: Connection, command: Command, **values: object) -> None:
    columns = commands.c
    this = (columns.comment_id == command.comment_id) & (columns.position == command.position)
    connection.execute(update(commands).where(this).values(values))


def prune(connection: Connection, before: float) -> None:
    connection.execute(delete(commands).where(commands.c.received_at < int(before)))
