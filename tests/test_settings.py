import os
import re
import ssl
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from bot.errors import InputError
from bot.jobs.sending import create_celery
from bot.settings import VARIABLES, Settings, load_settings

EXAMPLE = Path(__file__).parents[1] / "config" / "env.example"
PEM = "-----BEGIN RSA PRIVATE KEY-----\nQUJD\nREVG\n-----END RSA PRIVATE KEY-----\n"


@pytest.fixture
def load(tmp_path):
    def load(saved=None, **environ):
        if saved is not None:
            (tmp_path / ".env").write_bytes(saved.encode() if isinstance(saved, str) else saved)
        return load_settings(environ, tmp_path / ".env")

    return load


def test_nothing_needs_to_be_set(load, tmp_path):
    settings = load(BYLINE_DATA_DIR=str(tmp_path), PORT="", REDIS_URL=" ")
    assert settings.database_url == f"sqlite:///{tmp_path}/byline.db"
    assert (settings.port, settings.redis_url, settings.dry_run) == (3000, None, False)
    assert settings.github_api_url == "https://api.github.com"
    assert not settings.excludes("anybody")


def test_the_example_lists_every_setting_and_its_values_load(load):
    listed = dict(re.findall(r"^#([A-Z_]+)=(.*)$", EXAMPLE.read_text(), re.MULTILINE))
    assert sorted(name.removesuffix("_FILE") for name in listed) == sorted(VARIABLES)
    assert load(EXAMPLE.read_text()) == Settings()
    del listed["GITHUB_PRIVATE_KEY_FILE"]
    settings = load(**listed)
    assert not settings.excludes("My-Org") and settings.excludes("other")
    assert settings.database_url == "postgresql+psycopg://byline:password@localhost/byline"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_an_env_file_is_read_however_it_was_saved(load, encoding, newline):
    text = f'export PORT = 4000 # ours\nGITHUB_WEBHOOK_SECRET=né$HOME#1\nGITHUB_PRIVATE_KEY="{PEM}"'
    settings = load(text.replace("\n", newline).encode(encoding))
    assert (settings.port, settings.github_private_key) == (4000, PEM)
    assert settings.github_webhook_secret == "né$HOME#1"


def test_the_environment_wins_over_the_file_in_either_form(load, tmp_path):
    (tmp_path / "secret").write_text("from a file\r\n")
    saved = "PORT=1\nBYLINE_DRY_RUN=yes\nGITHUB_WEBHOOK_SECRET=saved"
    settings = load(saved, PORT="2", GITHUB_WEBHOOK_SECRET_FILE=str(tmp_path / "secret"))
    assert (settings.port, settings.dry_run) == (2, True)
    assert settings.github_webhook_secret == "from a file"


def test_another_applications_env_file_is_left_alone(load):
    theirs = "RAILS_ENV=test\nPORT=http\nDATABASE_URL=postgres://shop@localhost/shop\nnot a line"
    assert load(theirs) == Settings()
    assert load("PORT=4000").port == 4000


@pytest.mark.parametrize("pasted", [PEM, PEM.replace("\n", "\\n"), PEM.replace("\n", " ")])
def test_a_private_key_survives_a_hosting_dashboard(load, pasted):
    assert load(GITHUB_PRIVATE_KEY=pasted).github_private_key == PEM


@pytest.mark.parametrize(
    ("web", "api"),
    [
        ("https://git.lumen.example", "https://git.lumen.example/api/v3"),
        ("https://lumen.ghe.com", "https://api.lumen.ghe.com"),
    ],
)
def test_one_enterprise_address_gives_the_other(load, web, api):
    assert load(GITHUB_WEB_URL=web + "/").github_api_url == api
    assert load(GITHUB_API_URL=api + "/").github_web_url == web


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"PORT": "http"}, "PORT must be a whole number, not 'http'."),
        ({"PORT": "70000"}, "PORT must be from 0 to 65535"),
        ({"GITHUB_APP_ID": "Iv1.abc"}, "GITHUB_APP_ID must be a whole number"),
        ({"BYLINE_DRY_RUN": "maybe"}, "BYLINE_DRY_RUN must be true or false"),
        ({"BYLINE_PUBLIC_URL": "byline.example"}, "BYLINE_PUBLIC_URL must be an address such as"),
        ({"GITHUB_API_URL": "http://[oops"}, "GITHUB_API_URL must be an address"),
        ({"BYLINE_ALLOWED_OWNERS": "lumen/engine"}, "'lumen/engine' is not one"),
        ({"DATABASE_URL": "mysql://u:hunter2@db/x"}, "DATABASE_URL must be postgres://"),
        ({"DATABASE_URL": "sqlite:///:memory:"}, "DATABASE_URL must be postgres://"),
        ({"REDIS_URL": ":hunter2@localhost"}, "REDIS_URL must start with redis://"),
        ({"REDIS_URL": "redis://:hunter2@127.0.0.1:port"}, "REDIS_URL must be redis://"),
        ({"REDIS_URL": "redis://:hunter2/x@127.0.0.1"}, "percent-encoded"),
        ({"REDIS_URL": "redis://127.0.0.1/byline"}, "REDIS_URL must be redis://"),
        ({"BYLINE_PUBLIC_URL": "https://byline.example/webhook/"}, "Leave /webhook off"),
        ({"BYLINE_PUBLIC_URL": "https://jo:hunter2@byline.example"}, "no user name or password"),
        ({"BYLINE_ALLOWED_OWNERS": "[]"}, "BYLINE_ALLOWED_OWNERS names nobody"),
        ({"BYLINE_GIST_TOKEN": "hunter2\u200b"}, "BYLINE_GIST_TOKEN holds a character"),
        ({"DATABASE_URL_FILE": os.devnull}, "DATABASE_URL_FILE: /dev/null is empty."),
        ({"GITHUB_PRIVATE_KEY_FILE": "~no-such-user/a.pem"}, "cannot read ~no-such-user/a.pem"),
        ({"saved": "BYLINE_DEBUG=1"}, "line 1: BYLINE_DEBUG is read only from the environment"),
        ({"BYLINE_SECRET_KEY": "hunter2"}, "BYLINE_SECRET_KEY needs 32 characters"),
        ({"GITHUB_PRIVATE_KEY": "hunter2.pem"}, "use GITHUB_PRIVATE_KEY_FILE"),
        ({"GITHUB_PRIVATE_KEY_FILE": "absent.pem"}, "cannot read absent.pem: No such file"),
        ({"GITHUB_PRIVATE_KEY_FILE": "-----BEGIN hunter2"}, "takes a path"),
        ({"BYLINE_LLM_KEY": "hunter2", "BYLINE_LLM_KEY_FILE": "key"}, "are both set"),
        ({"saved": "PORT=1\n\nBYLINE_DRYRUN=1"}, "line 3: there is no BYLINE_DRYRUN. Did you mean"),
        ({"saved": 'BYLINE_DRY_RUN=1\nBYLINE_GIST_TOKEN="hunter2'}, "line 2: expected NAME=value"),
    ],
)
def test_a_wrong_value_is_named_and_no_secret_is_shown(load, variables, message):
    with pytest.raises(InputError) as raised:
        load(**variables)
    assert message in str(raised.value)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("query", "checking"), [("", ssl.CERT_REQUIRED), ("?ssl_cert_reqs=none", ssl.CERT_NONE)]
)
def test_a_redis_certificate_is_checked_unless_the_url_says_not_to(load, query, checking):
    celery = create_celery(load(REDIS_URL=f"rediss://127.0.0.1:1/0{query}").redis_url)
    assert celery.connection_for_write().ssl == {"ssl_cert_reqs": checking}


@pytest.mark.parametrize(
    "url", ["redis://redis", "redis://jo:p%2Fw@x@cache_1.example:6380/2?db=2", "redis://[::1]:1/"]
)
def test_a_redis_address_may_take_any_usual_form(load, url):
    assert load(REDIS_URL=url).redis_url == url


def test_printing_the_settings_shows_no_secret(load):
    assert "hunter2" not in repr(load(BYLINE_GIST_TOKEN="hunter2", REDIS_URL="redis://:hunter2@r"))


def test_a_generated_key_is_kept_for_its_owner_alone(tmp_path):
    settings = Settings(data_dir=tmp_path / "new")
    key = settings.with_generated_key().require_secret_key()
    assert len(key) == 64
    assert settings.with_generated_key().secret_key == key
    assert stat.S_IMODE((tmp_path / "new" / "secret_key").stat().st_mode) == 0o600
    assert Settings(data_dir=tmp_path / "other").with_generated_key().secret_key != key


def test_finding_the_data_folder_loads_no_pydantic_and_no_env_file(tmp_path):
    (tmp_path / ".env").write_text("BYLINE_DATA_DIR=/elsewhere\nPORT=http")
    code = "import sys, bot.environment as e; print(e.data_dir(), 'pydantic' in sys.modules)"
    env = {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)}
    said = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env, text=True)
    assert said.startswith(str(tmp_path))
    assert said.endswith("byline False\n")
