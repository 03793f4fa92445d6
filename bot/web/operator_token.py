"""The operator's link. Coming from loopback proves nothing, since a tunnel's visitors do too."""

from flask import Blueprint, abort, redirect, request, url_for
from werkzeug import Response

from bot.settings import Settings
from bot.store.secrets import derive_key
from bot.web import sessions
from bot.web.state import state

blueprint = Blueprint("operator_token", __name__)


def operator_token(settings: Settings) -> str:
    """The same in every process and after a restart, until the secret key changes."""
    return derive_key(settings.require_secret_key(), "operator token")[:20].hex()


def operator_link(settings: Settings, base_url: str) -> str:
    return f"{base_url.rstrip('/')}/operator/enter?token={operator_token(settings)}"


@blueprint.get("/operator/enter")
def enter() -> Response:
    """Trades the token in the address for a cookie, and takes it out of the address bar."""
    if not sessions.matches(request.args.get("token"), operator_token(state().settings)):
        abort(403, "That is not the operator's token. Use the whole link that Byline printed.")
    sessions.become_operator()
    return redirect(url_for("index.index"), 303)
