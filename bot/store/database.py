"""Connections and transactions that behave alike on SQLite and PostgreSQL."""

import json
import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import TYPE_CHECKING, Any, Self

from sqlalchemy import (
    ARRAY,
    ColumnElement,
    Connection,
    Double,
    Engine,
    Insert,
    Table,
    Update,
    any_,
    bindparam,
    create_engine,
    event,
    func,
    select,
)
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.expression import FunctionElement

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql, sqlite

SQLITE_BUSY_SECONDS = 60


@dataclass(frozen=True)
class Database:
    engine: Engine
    _turn_to_write: AbstractContextManager[object]
    _guard: Callable[[Connection], None] | None = None

    @classmethod
    def open(cls, url: str, *, durable: bool = True, **pool: int) -> Self:
        """`durable=False` suits a cache: a power cut may damage it, and it is then rebuilt.

        `pool` has SQLAlchemy's options for the pool of connections to PostgreSQL.
        """
        if not url.startswith("sqlite"):
            from bot.store.postgresql import open_engine

            return cls(open_engine(url, pool), nullcontext())
        engine = create_engine(
            url,
            connect_args={"timeout": SQLITE_BUSY_SECONDS, "isolation_level": None},
            max_overflow=-1,
            hide_parameters=True,
        )

        @event.listens_for(engine, "connect")
        def configure(connection: sqlite3.Connection, _record: object) -> None:
            connection.execute("PRAGMA journal_mode = WAL")
            connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'OFF'}")
            connection.execute("PRAGMA foreign_keys = ON")

        # SQLite's own wait polls with growing sleeps; threads queue far faster on a lock.
        return cls(engine, threading.RLock())

    def guarded(self, guard: Callable[[Connection], None]) -> Self:
        """The same database, where `guard` opens every write and may refuse it by raising."""
        return replace(self, _guard=guard)

    def read(self) -> Connection:
        """A connection for a `with` block that writes nothing."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction. Keep it short, and never open one inside another."""
        with self._turn_to_write, self.engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                # A deferred transaction fails at once if another writer got in after its read.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            if self._guard:
                self._guard(connection)
            yield connection

    def close(self) -> None:
        self.engine.dispose()


def upsert(connection: Connection, table: Table) -> "postgresql.Insert | sqlite.Insert":
    """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
    if connection.dialect.name == "sqlite":
        from sqlalchemy.dialects import sqlite

        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql

    return postgresql.insert(table)


def save_rows(connection: Connection, table: Table, rows: Sequence[Mapping[str, Any]]) -> None:
    """Inserts rows that have the same columns. Where a primary key is taken, updates that row."""
    if not rows:
        return
    insert = upsert(connection, table)
    changed = {name: insert.excluded[name] for name in rows[0] if not table.c[name].primary_key}
    connection.execute(
        insert.on_conflict_do_update(index_elements=table.primary_key, set_=changed), rows
    )


def among(
    connection: Connection, column: ColumnElement[Any], values: Iterable[int | str]
) -> ColumnElement[bool]:
    """`column IN values` as a single parameter, since both databases limit their number."""
    if connection.dialect.name == "sqlite":
        listed = func.json_each(json.dumps(list(values))).table_valued("value")
        return column.in_(select(listed.c.value))
    return column == any_(bindparam(None, list(values), ARRAY(column.type)))


def within(
    column: ColumnElement[int], start: int | None, end: int | None
) -> Iterator[ColumnElement[bool]]:
    """From `start` on and before `end`. None leaves that side open."""
    if start is not None:
        yield column >= start
    if end is not None:
        yield column < end


def execute_many(
    connection: Connection, statement: Insert | Update, rows: Sequence[Mapping[str, Any]]
) -> None:
    """For rows of plain values with the same keys, where SQLAlchemy's work on each row would
    cost more than the database's."""
    if not rows:
        return
    compiled = statement.compile(dialect=connection.dialect, column_keys=list(rows[0]))
    values = map(itemgetter(*compiled.positiontup), rows) if compiled.positiontup else rows
    connection.exec_driver_sql(str(compiled), list(values))


class DatabaseNow(FunctionElement[float]):
    """The database's clock, in epoch seconds, so that workers whose clocks differ agree."""

    type = Double()
    inherit_cache = True


@compiles(DatabaseNow, "postgresql")
def _on_postgresql(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


@compiles(DatabaseNow, "sqlite")
def _on_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"
