"""A local clone's ledger, on a cache database of its own."""

import zlib
from pathlib import Path

from filelock import FileLock
from sqlalchemy import Table
from sqlalchemy.exc import DatabaseError, OperationalError

from bot.history.git import Git
from bot.history.sources import Source, open_source
from bot.indexing.ledger import Ledger
from bot.indexing.progress import Progress, silent
from bot.indexing.sync import sync_history
from bot.store.database import Database
from bot.store.tables import history, quality
from bot.store.tables.base import metadata

HISTORY_ID = 1


def open_clone(
    repo: str, data_dir: Path, rev: str | None = None, progress: Progress = silent
) -> tuple[Ledger, Git]:
    source = open_source(repo, data_dir, rev)
    return index_source(source, data_dir, progress), source.checkout.git


def index_source(source: Source, data_dir: Path, progress: Progress = silent) -> Ledger:
    path = _cache_path(source, data_dir)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock")):
        try:
            db = _synced(path, source, progress)
        except DatabaseError as error:
            if not is_damage(error):
                raise
            discard_cache(source, data_dir)
            db = _synced(path, source, progress)
    return Ledger.open(db, HISTORY_ID, source.repository)


def is_damage(error: DatabaseError) -> bool:
    """As against a full disk or a busy database, which starting again would not cure."""
    return not isinstance(error, OperationalError) or "no such" in str(error.orig)


def discard_cache(source: Source, data_dir: Path) -> None:
    for file in (data_dir / "cache").glob(f"{source.key}-*.db*"):
        file.unlink(missing_ok=True)


def _synced(path: Path, source: Source, progress: Progress) -> Database:
    is_new = not path.exists()
    if is_new:
        discard_cache(source, path.parent.parent)  # those of other versions
    db = Database.open(f"sqlite:///{path}", durable=False)
    try:
        if is_new:
            with db.write() as connection:
                metadata.create_all(connection, _tables(), checkfirst=False)
        sync_history(db, HISTORY_ID, source.checkout, progress)
    except BaseException:
        db.close()
        raise
    return db


def _tables() -> list[Table]:
    modules = (history, quality)
    return [each for module in modules for each in vars(module).values() if isinstance(each, Table)]


def _cache_path(source: Source, data_dir: Path) -> Path:
    # A cache is never migrated: one with other tables has another name.
    shape = [(table.name, [column.name for column in table.c]) for table in _tables()]
    return data_dir / "cache" / f"{source.key}-{zlib.crc32(repr(shape).encode()):08x}.db"
