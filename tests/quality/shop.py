"""A small history to measure: Mira adds six modules in January, and Ann carries on until July."""

import shutil

import pytest

from bot.analysis.changes import Repository
from bot.analysis.period import ALL_TIME
from bot.git.checkout import LocalRepository
from bot.indexing.history import RepositoryHistory
from bot.indexing.sync import sync_history
from bot.quality.measure import measure
from bot.reports.quality import load_quality
from bot.reports.scope import Scope
from bot.store.database import Database
from bot.store.tables.base import metadata
from tests.support.repos import ANN, JO, Repo

MODULES = ("orders", "prices", "refunds", "search", "stock", "taxes")


def module(name, limit=1):
    return (
        f"def check_{name}(entries):\n"
        f"    relevant_{name} = [entry for entry in entries if entry.section == '{name}']\n"
        f"    return len(relevant_{name}) > {limit}\n"
    )


def path(name):
    return f"src/{name}/rules.py"


class Shop(Repo):
    def __init__(self, folder, db):
        super().__init__(folder)
        self.db = db
        self.added = dict(
            zip(MODULES, self.git("rev-list", "--reverse", "@").split(), strict=False)
        )

    def fix(self, name, date, limit=2, author=JO, message="fix: correct a boundary"):
        return self.commit(message, {path(name): module(name, limit)}, author=author, date=date)

    def carry_on(self, date="2025-07-01"):
        self.commit("docs: describe the shop", {"README.md": date}, author=ANN, date=date)

    def open(self, db=None):
        checkout = LocalRepository(self.path).checkout()
        sync_history(db or self.db, 1, checkout)
        return RepositoryHistory.open(db or self.db, 1, Repository("lumen/shop")), checkout.git

    def quality(self, who="Mira Okafor", period=ALL_TIME, db=None):
        history, git = self.open(db)
        person = history.people.find(who)
        assert measure(history, git, person, period=period)
        return load_quality(Scope.of_person([(history, person)], period))

    def fresh_quality(self):
        db = Database.open(f"sqlite:///{self.path}-{self.head}.db", durable=False)
        with db.write() as connection:
            metadata.create_all(connection)
        try:
            return self.quality(db=db)
        finally:
            db.close()


@pytest.fixture(scope="session")
def january(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("january"))
    for day, name in enumerate(MODULES, 10):
        repo.commit(f"feat: add {name}", {path(name): module(name)}, date=f"2025-01-{day}")
    return repo


@pytest.fixture
def shop(january, tmp_path, db):
    return Shop(shutil.copytree(january.path, tmp_path / "shop"), db)
