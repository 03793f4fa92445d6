"""The repositories and people that each output has drawn on, in any of its edits."""

from collections.abc import Iterable

from msgspec import Struct, structs
from sqlalchemy import Connection, delete, select

from bot.store.database import upsert
from bot.store.tables.publishing import disclosures, outputs


class Disclosure(Struct, frozen=True):
    """A repository itself, or with a slug one of its people."""

    repository_id: int
    slug: str = ""
    account_id: int | None = None
    name: str = ""
    quality: bool = False  # their quality figures were shown


_COLUMNS = [disclosures.c[name] for name in Disclosure.__struct_fields__]


def of_output(connection: Connection, key: str) -> set[Disclosure]:
    rows = connection.execute(select(*_COLUMNS).where(disclosures.c.output_key == key))
    return {Disclosure(*row) for row in rows}


def on_repository(connection: Connection, repository_id: int) -> dict[str, set[Disclosure]]:
    """By output."""
    query = select(disclosures.c.output_key, *_COLUMNS).where(
        disclosures.c.repository_id == repository_id
    )
    found: dict[str, set[Disclosure]] = {}
    for key, *values in connection.execute(query):
        found.setdefault(key, set()).add(Disclosure(*values))
    return found


def repositories_naming(connection: Connection, installation_id: int, account_id: int) -> set[int]:
    query = (
        select(disclosures.c.repository_id)
        .join(outputs)
        .where(outputs.c.installation_id == installation_id, disclosures.c.account_id == account_id)
    )
    return set(connection.scalars(query.distinct()))


def add(connection: Connection, key: str, added: Iterable[Disclosure]) -> None:
    rows = [structs.asdict(disclosure) | {"output_key": key} for disclosure in added]
    if rows:
        connection.execute(upsert(connection, disclosures).on_conflict_do_nothing(), rows)


def clear(connection: Connection, key: str) -> None:
    connection.execute(delete(disclosures).where(disclosures.c.output_key == key))
