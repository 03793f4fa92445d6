import shutil
from types import SimpleNamespace

import pytest

from bot.web.operator_token import operator_link
from tests.support.dom import Dom
from tests.support.repos import ANN, JO, MIRA, Repo, lines
from tests.support.visits import sign_in


@pytest.fixture(scope="session")
def engine_template(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("engine"))
    parser = "import flask\n" + lines(19, "#")
    repo.commit("feat: add a streaming parser", {"src/parser.py": parser}, date="2025-01-10")
    repo.commit(
        f"feat: add the console\n\nCo-authored-by: {MIRA}",
        {"web/console.js": lines(8, "x =")},
        author=JO,
        date="2025-01-20",
    )
    repo.commit(
        "fix: stop mailing root@lumen.example on <b>errors</b>",
        {"web/console.js": lines(10, "x =")},
        date="2025-02-14",
    )
    repo.commit("docs: explain the harbour", {"a.md": lines(4)}, author=ANN, date="2025-02-20")
    repo.commit("build: pin packages", {"package-lock.json": lines(50)}, date="2025-03-03")
    return repo.path


@pytest.fixture
def engine(engine_template, tmp_path):
    """Mira has three commits and co-wrote one. Jo has one, and so has Ann, who has no account."""
    return Repo(shutil.copytree(engine_template, tmp_path / "engine"))


@pytest.fixture
def people(github):
    return SimpleNamespace(
        mira=github.user("mira", emails=["mira@lumen.example"]),
        jo=github.user("Jo-D", emails=["jo@lumen.example"]),
        stranger=github.user("stranger"),
    )


@pytest.fixture
def install(byline, github, engine, people):
    def installed(private=False):
        hub = github.repository("lumen/engine", engine.path, private=private)
        github.install(hub)
        byline.drain()
        return hub

    return installed


class Visitor:
    def __init__(self, app):
        self.client = app.test_client()

    def get(self, path, status=200, **options):
        response = self.client.get(path, **options)
        assert response.status_code == status, response.text[-1500:]
        return response

    def page(self, path, status=200):
        return Dom(self.get(path, status).text)


@pytest.fixture
def visitor(byline, github):
    """Makes someone with a browser of their own: anonymous, signed in, or the operator."""

    def arrive(user=None, *, operator=False, app=None):
        made = Visitor(app or byline.app)
        if user:
            sign_in(made.client, github, user)
        if operator:
            made.client.get(operator_link(byline.settings, "http://localhost"))
        return made

    return arrive
