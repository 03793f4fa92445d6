from types import SimpleNamespace

import pytest

from tests.support.repos import Repo


@pytest.fixture(scope="session")
def one_commit(tmp_path_factory):
    """For reading only."""
    repo = Repo(tmp_path_factory.mktemp("one-commit"))
    repo.commit("Start the engine")
    return repo


@pytest.fixture
def lumen(github, one_commit):
    """An installed repository with an open pull request, and Byline's clients for it."""
    mira = github.user("mira", emails=["mira@lumen.example"])
    hub = github.repository("lumen/engine", one_commit)
    installation = github.install(hub)
    app = github.client()
    api = app.installation(installation.id)
    return SimpleNamespace(
        mira=mira,
        hub=hub,
        installation=installation,
        pull=hub.open_pull(mira, "Tune the engine", labels=["enhancement"]),
        app=app,
        api=api,
        repository=api.repository(hub.id),
    )
