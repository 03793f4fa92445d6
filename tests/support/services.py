"""Fixtures for settings, databases and the programs that some tests need."""

import os
import shutil

import pytest

from bot.settings import Settings
from bot.store.database import Database
from bot.store.migrate import migrate
from tests.support.deployment import SECRET_KEY
from tests.support.servers import PostgresServer, ProgramMissingError, RedisServer


def program_missing(message):
    """Skips on a developer's machine, but CI may not pass by skipping."""
    if os.environ.get("CI", "").lower() in ("true", "1"):
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


@pytest.fixture
def settings(tmp_path):
    data_dir = tmp_path / "byline-data"
    data_dir.mkdir(exist_ok=True)
    return Settings(data_dir=data_dir, secret_key=SECRET_KEY)


@pytest.fixture(scope="session")
def sqlite_template(tmp_path_factory):
    path = tmp_path_factory.mktemp("template") / "byline.db"
    database = Database.open(f"sqlite:///{path}", durable=False)
    migrate(database)
    database.close()
    return path


@pytest.fixture
def db(settings, sqlite_template):
    """The migrated SQLite database that `settings` names."""
    shutil.copy(sqlite_template, settings.data_dir / "byline.db")
    database = Database.open(settings.database_url, durable=False)
    yield database
    database.close()


@pytest.fixture(scope="session")
def postgres_server():
    with start_or_skip(PostgresServer) as server:
        yield server


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database."""
    return postgres_server.create_database()


@pytest.fixture(scope="session")
def postgres_template(postgres_server):
    database = Database.open(postgres_server.create_database())
    migrate(database)
    database.close()
    return database.engine.url.database


@pytest.fixture
def postgres_db(postgres_server, postgres_template):
    database = Database.open(postgres_server.create_database(postgres_template))
    yield database
    database.close()


@pytest.fixture(params=["sqlite", "postgresql"])
def any_db(request):
    """Runs the test on each database, migrated."""
    return request.getfixturevalue("db" if request.param == "sqlite" else "postgres_db")


@pytest.fixture
def redis_server():
    with start_or_skip(RedisServer) as server:
        yield server


@pytest.fixture(scope="session")
def chromium():
    """The browser's path."""
    for name in ("chromium", "chromium-browser", "google-chrome"):
        if path := shutil.which(name):
            return path
    return program_missing("Chromium is not installed (apt install chromium).")


def start_or_skip(kind):
    try:
        return kind()
    except ProgramMissingError as error:
        return program_missing(str(error))
