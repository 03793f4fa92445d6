"""The Flask application."""

import importlib
import importlib.util
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from flask import Flask

from bot.settings import Settings
from bot.store.database import Database
from bot.web.state import State

if TYPE_CHECKING:
    from bot.indexing.local_clones import LocalClone

MAX_FORM_BYTES = 2**20


def create_app(
    settings: Settings,
    db: Database,
    *,
    wake: Callable[[], None] = lambda: None,
    clones: Sequence["LocalClone"] = (),
) -> Flask:
    """Without `wake`, new work waits for the clock's next sweep."""
    app = Flask("bot.web", static_folder=None)
    app.config["MAX_CONTENT_LENGTH"] = MAX_FORM_BYTES
    app.extensions["byline"] = State(settings, db, wake, clones)
    for name in ("sessions", "site"):
        if importlib.util.find_spec(f"bot.web.{name}"):
            importlib.import_module(f"bot.web.{name}").install(app, settings)
    for name in ("webhook", "health", "metrics", "operator_token", "setup", "sign_in"):
        try:
            app.register_blueprint(importlib.import_module(f"bot.web.{name}").blueprint)
        except ModuleNotFoundError:
            continue
    return app
