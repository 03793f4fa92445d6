import pytest

from bot.settings import load_settings
from bot.web.app import create_app
from bot.web.operator_token import operator_link


@pytest.fixture
def connected(settings, github, tmp_path):
    """Settings that name the stand-in's App."""
    own = {"BYLINE_DATA_DIR": str(settings.data_dir), "BYLINE_SECRET_KEY": settings.secret_key}
    return load_settings(github.env | own, tmp_path / "no.env")


@pytest.fixture
def unconnected(settings, github):
    """Settings of a first run: they know where GitHub is, and no App."""
    where = {"github_api_url": github.api_url, "github_web_url": github.web_url}
    return settings.model_copy(update=where)


@pytest.fixture
def operator(unconnected, db):
    """The operator's browser on a first run."""
    client = create_app(unconnected, db).test_client()
    client.get(operator_link(unconnected, ""))
    return client
