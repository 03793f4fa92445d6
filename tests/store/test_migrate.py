import importlib
import pkgutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import MetaData, Table, insert, inspect, select, text
from sqlalchemy.schema import CreateIndex, CreateTable

import bot.store.tables
from bot.errors import BylineError
from bot.store import outputs
from bot.store.database import Database
from bot.store.migrate import check_schema, migrate, revisions
from bot.store.outputs import Output, OutputKind, State
from bot.store.tables.base import metadata

FORMER_NAMES = {"preferences": "wishes", "disclosures": "draws"}
# The number is above the ids that a migration draws from a sequence for rows of its own.
SAMPLES = {int: 7000, float: 1.5, str: "é", bytes: b"\0\xff", bool: True, dict: {}, object: {}}


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_db(request, tmp_path):
    on_disk = f"sqlite:///{tmp_path}/empty.db"
    url = on_disk if request.param == "sqlite" else request.getfixturevalue("postgres_url")
    database = Database.open(url, durable=False)
    yield database
    database.close()


def tables_of(connection):
    found = MetaData()
    found.reflect(connection)
    return [table for table in found.sorted_tables if table.name != "alembic_version"]


def described(db):
    """All that the database says of its tables. Alembic's comparison leaves out keys, defaults
    and the conditions of partial indexes."""
    with db.read() as connection:
        return {
            table.name: {
                line.strip(", \t")
                for statement in (CreateTable(table), *map(CreateIndex, table.indexes))
                for line in str(statement.compile(connection)).splitlines()
            }
            for table in tables_of(connection)
        }


def test_the_migrations_give_exactly_the_models(empty_db):
    for module in pkgutil.iter_modules(bot.store.tables.__path__):
        importlib.import_module(f"bot.store.tables.{module.name}")
    metadata.create_all(empty_db.engine)
    modelled = described(empty_db)
    metadata.drop_all(empty_db.engine)
    migrate(empty_db)
    assert described(empty_db) == modelled
    assert modelled.keys() == metadata.tables.keys()


def test_every_migration_keeps_the_data_that_was_there(empty_db):
    rows = {}
    for revision in revisions():
        assert migrate(empty_db, revision)
        with empty_db.write() as connection:
            for table in tables_of(connection):
                name = FORMER_NAMES.get(table.name, table.name)
                if name not in rows:
                    rows[name] = {c.name: SAMPLES[c.type.python_type] for c in table.c}
                    connection.execute(table.delete())  # a migration may fill the table it makes
                    connection.execute(insert(table), rows[name])
                # By position, since a column keeps its place when it is renamed.
                written = tuple(rows[name].values())
                if name == "jobs":
                    written = written[:4]  # an upgrade keeps the work, but makes it due afresh
                assert written in [row[: len(written)] for row in connection.execute(select(table))]
    assert {"commits", "jobs", "repositories"} <= rows.keys()
    check_schema(empty_db)


def test_two_releases_at_once_migrate_once(empty_db):
    others = [Database.open(empty_db.engine.url.render_as_string()) for _ in range(2)]
    empty_db.read().close()
    with ThreadPoolExecutor(2) as pool:
        assert sorted(pool.map(migrate, others)) == [False, True]
    for other in others:
        other.close()


def test_a_migration_that_fails_changes_nothing(empty_db):
    with empty_db.write() as connection:
        connection.execute(text("CREATE TABLE jobs (theirs integer)"))
    with pytest.raises(Exception, match="already exists"):
        migrate(empty_db)
    with empty_db.read() as connection:
        assert inspect(connection).get_table_names() == ["jobs"]


def test_an_older_database_says_what_to_run(empty_db):
    with pytest.raises(BylineError, match=r"has no tables yet\. Run `byline migrate`"):
        check_schema(empty_db)
    migrate(empty_db, revisions()[0])
    with pytest.raises(BylineError, match=r"older version of Byline\. Run `byline migrate`"):
        check_schema(empty_db)


@pytest.mark.parametrize("action", [migrate, check_schema])
def test_a_newer_database_is_refused(any_db, action):
    with any_db.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '0999'"))
    with pytest.raises(BylineError, match=r"at schema 0999.*newer version.*Upgrade Byline"):
        action(any_db)


FIELD_OF_TEXT = {
    OutputKind.REPLY: "reply",
    OutputKind.SETTINGS_ISSUE: "settings_error",
    OutputKind.MONTHLY: "mentions",
    OutputKind.PROFILE: "gist_url",
    OutputKind.GIST_LINK: "gist_url",
}
UNCHANGED = {"installation_id": 9, "compact": False, "moving": False, "measuring": False}
RENAMED = [
    ("about", "gist_key", "profile-gist:9:1"),
    ("asked_at", "requested_at", 1),
    ("asked_order", "request_order", 2),
    ("asks", "requests", 4),
    ("settled_asks", "handled_requests", 3),
    ("revision", "desired_revision", 6),
    ("settled_revision", "current_revision", 5),
    ("intent_at", "first_post_at", 7),
    ("doubt_until", "recheck_at", 8),
    ("rehearsed", "skipped_by_dry_run", True),
]


def test_the_outputs_of_1_0_keep_their_meaning(empty_db):
    migrate(empty_db, "0005")
    old = UNCHANGED | {name: value for name, _, value in RENAMED} | {"state": "posted"}
    with empty_db.write() as connection:
        table = Table("outputs", MetaData(), autoload_with=connection)
        rows = [old | {"key": kind, "kind": kind, "text": f"é {kind}"} for kind in FIELD_OF_TEXT]
        connection.execute(insert(table), rows)

    migrate(empty_db)

    new = UNCHANGED | {name: value for _, name, value in RENAMED} | {"state": State.POSTED}
    with empty_db.read() as connection:
        for kind, field in FIELD_OF_TEXT.items():
            assert outputs.get(connection, kind) == Output(
                kind, kind, **new, **{field: f"é {kind}"}
            )
