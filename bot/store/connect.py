"""Opens the server's database for a command, and explains it when that fails."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy.exc import ArgumentError, DBAPIError

from bot.environment import make_data_dir
from bot.errors import BylineError, InputError
from bot.logs import redact
from bot.settings import Settings
from bot.store.database import Database
from bot.store.migrate import check_schema


@contextmanager
def server_database(settings: Settings, *, check: bool = True, **pool: int) -> Iterator[Database]:
    """With `check`, only a database at this version's schema is accepted."""
    make_data_dir(settings.data_dir)
    try:
        db = Database.open(settings.database_url, durable=True, **pool)
    except (ArgumentError, ValueError):
        raise InputError(
            "DATABASE_URL is malformed. Write postgres://USER:PASSWORD@HOST:PORT/NAME, "
            "with any special characters in the password percent-encoded."
        ) from None
    if db.engine.name == "sqlite" and not Path(file := db.engine.url.database or "").exists():
        with suppress(OSError):  # Connecting fails too, and says why.
            Path(file).touch(mode=0o600)
    try:
        if check:
            check_schema(db)
        yield db
    except DBAPIError as error:
        url = db.engine.url
        where = f"{url.database} on {url.host}" if url.host else url.database
        cause = redact(str(error.orig).strip().partition("\n")[0]).rstrip(".")
        raise BylineError(
            f"Cannot use the database {where}: {cause}. Check DATABASE_URL."
        ) from None
    finally:
        db.close()
