"""The Flask application."""

from collections.abc import Callable, Sequence

from flask import Flask

from bot.indexing.local_clones import LocalClone
from bot.settings import Settings
from bot.store.database import Database
from bot.web import health, metrics, operator_token, sessions, setup, sign_in, site, webhook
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
    for part in (webhook, health, metrics, operator_token, setup, sign_in):
        app.register_blueprint(part.blueprint)
    return app
