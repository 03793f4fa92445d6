"""Brings a database to this version's schema, and refuses one that a newer version wrote."""

from functools import cache
from pathlib import Path

from sqlalchemy import Connection, func, inspect, select, text

from bot.errors import BylineError
from bot.store.database import Database

MIGRATIONS = Path(__file__).with_name("migrations")
_MIGRATION_LOCK = int.from_bytes(b"byline")


@cache
def revisions() -> tuple[str, ...]:
    """Oldest first. Read from the file names, since importing Alembic is slow."""
    return tuple(sorted(path.name[:4] for path in MIGRATIONS.glob("versions/[0-9]*.py")))


def migrate(db: Database, revision: str = "head") -> bool:
    """All or nothing, and safe to run twice at once. Returns whether there was anything to do."""
    with db.write() as connection:
        if connection.dialect.name == "postgresql":
            connection.execute(select(func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
        if _known_revision(connection) == revisions()[-1]:
            return False

        from alembic import command
        from alembic.config import Config

        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)
    return True


def check_schema(db: Database) -> None:
    """Raises unless the database is at exactly this version's schema."""
    with db.read() as connection:
        revision = _known_revision(connection)
    if revision != revisions()[-1]:
        state = "is from an older version of Byline" if revision else "has no tables yet"
        raise BylineError(f"The database {state}. Run `byline migrate`.")


def _known_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if revision is not None and revision not in revisions():
        raise BylineError(
            f"The database is at schema {revision}, and this Byline knows only up to "
            f"{revisions()[-1]}. A newer version, or another application, wrote it. "
            "Upgrade Byline, or set DATABASE_URL to another database. Nothing was changed."
        )
    return revision
