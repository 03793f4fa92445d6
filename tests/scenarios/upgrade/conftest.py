"""Restores what `record_1_0.py` recorded, upgrades the database, and starts today's Byline."""

import base64
import json
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest
from sqlalchemy import LargeBinary, MetaData, func, insert, select

from bot.store.database import Database
from bot.store.migrate import migrate
from tests.support.repos import Repo
from tests.support.scenes import Project, Scene
from tests.support.standin.api.gists import Gist
from tests.support.standin.threads import Comment

RECORDED = json.loads(Path(__file__).with_name("release_1_0.json").read_text())


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, settings):
    is_sqlite = request.param == "sqlite"
    url = settings.database_url if is_sqlite else request.getfixturevalue("postgres_url")
    database = Database.open(url, durable=False)
    [[revision]] = RECORDED["tables"]["alembic_version"]
    migrate(database, revision)
    with database.write() as connection:
        found = MetaData()
        found.reflect(connection)
        for table in found.sorted_tables:
            if table.name != "alembic_version":
                restore_table(connection, table)
    migrate(database)
    yield database
    database.close()


def restore_table(connection, table):
    for row in RECORDED["tables"][table.name]:
        values = [
            base64.b64decode(value) if value and isinstance(column.type, LargeBinary) else value
            for column, value in zip(table.c, row, strict=True)
        ]
        connection.execute(insert(table).values(values))
    if connection.dialect.name == "postgresql" and table.autoincrement_column is not None:
        sequence = func.pg_get_serial_sequence(table.name, table.autoincrement_column.name)
        connection.execute(select(func.setval(sequence, func.max(table.autoincrement_column))))


@pytest.fixture
def upgraded(byline, github, tmp_path):
    """No job has run yet."""
    recorded = deepcopy(RECORDED["github"])
    for user in recorded["users"]:
        github.user(**user).id = user["id"]
    while github.next_id() < recorded["last_id"]:
        pass
    scene = Scene(byline, github, tmp_path / "projects")
    with github.quietly():
        engine, site = (restore_project(scene, each, tmp_path) for each in recorded["repositories"])
        vars(github.install(engine.hub, site.hub)).update(recorded["installation"])
    operator = scene.give_gist_token()
    github.gists.update({each["id"]: Gist(owner=operator, **each) for each in recorded["gists"]})
    byline.set_time(recorded["now"])
    return SimpleNamespace(scene=scene, engine=engine, site=site)


def restore_project(scene, recorded, folder):
    repo = Repo(folder / recorded["full_name"])
    repo.git("fast-import", "--quiet", input=recorded["git"].encode())
    repo.git("reset", "--hard")
    hub = scene.github.repository(recorded["full_name"], repo, id=recorded["id"])
    hub.grant(scene.ann, "write")
    for each in recorded["threads"]:
        user, comments = scene.github.user(each.pop("user")), each.pop("comments")
        thread = (hub.open_pull if "merge_sha" in each else hub.open_issue)(user, each["title"])
        vars(thread).update(each)
        for comment in comments:
            writer = scene.github.user(comment.pop("user"))
            thread.comments.append(Comment(thread, user=writer, **comment))
    return Project(scene, repo, hub)
