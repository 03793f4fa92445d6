"""The Flask application."""

from collections.abc import Callable, Iterable, Sequence
from wsgiref.types import StartResponse, WSGIEnvironment

from flask import Flask

from bot.settings import Settings
from bot.store.database import Database
from bot.web import health, metrics, operator_token, sessions, setup, sign_in, site, webhook
from bot.web.local_clones import LocalClone
from bot.web.state import State

MAX_FORM_BYTES = 2**20


def create_app(
    settings: Settings,
    db: Database,
    *,
    wake: Callable[[], None] = lambda: None,
    clones: Sequence[LocalClone] = (),
) -> Flask:
    """Without `wake`, new work waits for the clock's next sweep."""
    app = Flask("bot.web", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    app.extensions["byline"] = State(settings, db, wake, clones)
    sessions.install(app, settings)
    site.install(app, settings)
    for part in (health, metrics, operator_token, setup, sign_in):
        app.register_blueprint(part.blueprint)
    _add_receiver(app)
    return app


def _add_receiver(app: Flask) -> None:
    """It is an app of its own: cookies and page headers were a quarter of a delivery's cost."""
    receiver = Flask("bot.web.webhook", static_folder=None)
    receiver.extensions["byline"] = app.extensions["byline"]
    receiver.register_blueprint(webhook.blueprint)
    pages = app.wsgi_app

    def route(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        chosen = receiver.wsgi_app if environ.get("PATH_INFO") == "/webhook" else pages
        return chosen(environ, start_response)

    app.wsgi_app = route  # type: ignore[method-assign]
