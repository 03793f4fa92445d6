"""The repositories and people that each output has drawn on, in any of its edits."""

from collections.abc import Iterable

from msgspec import Struct, structs
from sqlalchemy import Connection, delete, select

from bot.store.database import upsert
from bot.store.tables.publishing import draws, outputs


class Draw(Struct, frozen=True):
    """A repository itself, or with a slug one of its people."""

    repository_id: int
    slug: str = ""
    account_id: int | None = None
    name: str = ""
    quality: bool = False  # their quality figures were shown


_COLUMNS = [draws.c[name] for name in Draw.__struct_fields__]


def of_output(connection: Connection, key: str) -> set[Draw]:
    rows = connection.execute(select(*_COLUMNS).where(draws.c.output_key == key))
    return {Draw(*row) for row in rows}


def on_repository(connection: Connection, repository_id: int) -> dict[str, set[Draw]]:
    """By output."""
    query = select(draws.c.output_key, *_COLUMNS).where(draws.c.repository_id == repository_id)
    found: dict[str, set[Draw]] = {}
    for key, *values in connection.execute(query):
        found.setdefault(key, set()).add(Draw(*values))
    return found


def repositories_naming(connection: Connection, installation_id: int, account_id: int) -> set[int]:
    query = (
        select(draws.c.repository_id)
        .join(outputs)
        .where(outputs.c.installation_id == installation_id, draws.c.account_id == account_id)
    )
    return set(connection.scalars(query.distinct()))


def add(connection: Connection, key: str, added: Iterable[Draw]) -> None:
    rows = [structs.asdict(draw) | {"output_key": key} for draw in added]
    if rows:
        connection.execute(upsert(connection, draws).on_conflict_do_nothing(), rows)


def clear(connection: Connection, key: str) -> None:
    connection.execute(delete(draws).where(draws.c.output_key == key))
