"""A history's releases, and which of them first held each commit."""

from collections.abc import Collection, Iterable, Sequence

import msgspec
from sqlalchemy import Connection, delete, insert, select

from bot.analysis.releases import Release
from bot.store.database import among, execute_many, upsert
from bot.store.tables.history import released, releases


def load(connection: Connection, history_id: int) -> list[Release]:
    """In the order in which they claimed commits."""
    query = select(releases.c.facts).filter_by(history_id=history_id).order_by(releases.c.position)
    return [msgspec.msgpack.decode(facts, type=Release) for facts in connection.scalars(query)]


def drop_from(connection: Connection, history_id: int, position: int) -> None:
    """Deletes the release at this position and all later ones, with their claims."""
    for table in (releases, released):
        theirs = table.c.history_id == history_id, table.c.position >= position
        connection.execute(delete(table).where(*theirs))


def add(connection: Connection, history_id: int, start: int, new: Sequence[Release]) -> None:
    rows = [
        {"history_id": history_id, "position": position, "tag": release.tag}
        | {"facts": msgspec.msgpack.encode(release)}
        for position, release in enumerate(new, start)
    ]
    execute_many(connection, insert(releases), rows)


def add_claims(connection: Connection, history_id: int, claims: Iterable[tuple[int, int]]) -> None:
    """Each is a commit's or a file's key, and a release's position. The first on a key stands."""
    rows = [{"history_id": history_id, "key": key, "position": at} for key, at in claims]
    execute_many(connection, upsert(connection, released).on_conflict_do_nothing(), rows)


def claims_on(connection: Connection, history_id: int, keys: Collection[int]) -> dict[int, int]:
    """For each of the keys that a release has claimed, that release's position."""
    query = select(*released.c["key", "position"]).filter_by(history_id=history_id)
    claims = connection.execute(query.where(among(connection, released.c.key, keys)))
    return {claim.key: claim.position for claim in claims}
