"""What surrounds every page: the stylesheet, and what the header knows of a visit."""

import hashlib
from functools import cache
from urllib.parse import urlencode

from flask import Flask, Response, request, url_for
from msgspec import Struct

from bot.render.pages.environment import stylesheet
from bot.web import error_pages, headers
from bot.web.sessions import csrf_token, is_operator, viewer
from bot.web.sign_in import can_sign_in


class Site(Struct, frozen=True):
    home: str
    stylesheet: str
    viewer: str | None = None
    sign_in: str | None = None
    sign_out: str | None = None
    csrf_token: str | None = None  # for signing out
    operator_page: str | None = None


def install(app: Flask) -> None:
    app.context_processor(lambda: {"site": current_site()})
    app.add_url_rule("/byline.css", "stylesheet", _stylesheet)


def current_site() -> Site:
    home, styles = url_for("index.index"), url_for("stylesheet", v=_stylesheet_version())
    if error_pages.is_failing():
        # Who is visiting is kept in the database, which may be what failed.
        return Site(home, styles)
    account = viewer()
    return Site(
        home,
        styles,
        viewer=account.login if account else None,
        sign_in=f"{home}sign-in?{urlencode({'next': _way_back() or home})}"
        if can_sign_in()
        else None,
        sign_out=f"{home}sign-out",
        csrf_token=csrf_token() if account else None,
        operator_page=url_for("operator.operator_page") if is_operator() else None,
    )


def _way_back() -> str | None:
    """Only a repository's pages, since other addresses may hold a token or a code."""
    return headers.this_address() if request.path.startswith("/r/") else None


def _stylesheet() -> Response:
    response = Response(stylesheet(), mimetype="text/css")
    # During an upgrade an old process may be asked for the new version.
    is_current = request.args.get("v") == _stylesheet_version()
    lasting = "public, max-age=31536000, immutable"
    response.headers["Cache-Control"] = lasting if is_current else "no-cache"
    return response


@cache
def _stylesheet_version() -> str:
    return hashlib.sha256(stylesheet().encode()).hexdigest()[:12]
