"""Keeping what was dear to build, in the database, where every process finds it."""

import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

import msgspec
from sqlalchemy.exc import IntegrityError, OperationalError

from bot.build_id import build_id
from bot.store import caches
from bot.store.database import Database

Value = TypeVar("Value")


def cached(
    db: Database,
    history_ids: Sequence[int],
    slot: str,
    version: str,
    kind: type[Value],
    build: Callable[[], Value],
) -> Value:
    """A slot holds one version at a time, and is emptied with any of the histories."""
    version = f"{build_id()} {version}"
    body = recall(db, history_ids, slot, version)
    if body is not None:
        with suppress(msgspec.DecodeError, zlib.error):
            return msgspec.msgpack.decode(zlib.decompress(body), type=kind)
    value = build()
    # The database copies a value several times over, and a long history's summary is large.
    remember(db, history_ids, slot, zlib.compress(msgspec.msgpack.encode(value), 1), version)
    return value


def recall(db: Database, history_ids: Sequence[int], slot: str, version: str = "") -> bytes | None:
    with db.read() as connection:
        return caches.get(connection, history_ids[0], slot, version)


def remember(
    db: Database, history_ids: Sequence[int], slot: str, value: bytes, version: str = ""
) -> None:
    # The caller has its value, so a full disk need not cost it that.
    with suppress(IntegrityError, OperationalError), db.write() as connection:
        caches.put(connection, history_ids, slot, version, value)
