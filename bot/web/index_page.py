"""The front page: what this visitor may see, and on a first run, what to do next."""

from collections.abc import Sequence

from flask import Blueprint, Response, make_response, render_template, request
from msgspec import Struct

from bot.auth.credentials import app_credentials
from bot.errors import InputError
from bot.profile.model import Contributor, Summary
from bot.render.json_output import SCHEMA
from bot.render.markdown.escape import escape
from bot.reports.build import load_summary
from bot.reports.scope import Scope
from bot.reports.summary_views import Format
from bot.store import repositories
from bot.web import reports
from bot.web.headers import reloading, revalidated
from bot.web.local_clones import LocalClone
from bot.web.paging import requested_page
from bot.web.places import Place, visible_clones
from bot.web.readers import readable_ids
from bot.web.sessions import is_operator
from bot.web.state import state
from bot.web.summary_pages import recently_active

REPOSITORIES_A_PAGE = 60
_PEOPLE_OF_A_CLONE = 9

blueprint = Blueprint("index", __name__)


class CloneView(Struct, frozen=True):
    place: Place
    summary: Summary | None = None
    people: Sequence[Contributor] = ()
    is_being_read: bool = False


@blueprint.get("/")
def index() -> Response:
    clones, installed = visible_clones(), _installed()
    words = request.args.get("q", "").strip()
    found = [place for place in installed if words.casefold() in place.name.casefold()]
    if wanted := reports.requested_format():
        return revalidated(_listing([*map(Place, clones), *found], wanted), is_public=True)
    views = [_view(clone) for clone in clones]
    page = render_template(
        "index.html",
        clones=views,
        has_repositories=bool(installed),
        page=requested_page(found, REPOSITORIES_A_PAGE),
        words=words,
        is_operator=is_operator(),
        is_connected=app_credentials(state().db, state().settings) is not None,
    )
    response = make_response(page)
    # Judged by what was drawn, since a clone may have become ready meanwhile.
    if any(view.is_being_read for view in views):
        return reloading(response)
    return revalidated(response, is_public=True)


def _installed() -> list[Place]:
    with state().db.read() as connection:
        served = repositories.every(connection)
    readable = readable_ids() if any(each.private for each in served) else frozenset()
    return [Place(each) for each in served if not each.private or each.id in readable]


def _view(clone: LocalClone) -> CloneView:
    if not clone.ready or clone.history is None:
        return CloneView(Place(clone), is_being_read=not clone.error)
    summary = load_summary(Scope((clone.history,)))
    people = recently_active(summary.contributors)[:_PEOPLE_OF_A_CLONE]
    return CloneView(Place(clone), summary, people)


def _listing(places: Sequence[Place], wanted: Format) -> Response:
    if wanted == "html":
        raise InputError("The index has no file to download. Choose md or json.")
    if wanted == "md":
        lines = [f"- [{escape(place.name)}]({reports.absolute(place.path)})\n" for place in places]
        return Response("# Repositories\n\n" + "".join(lines), mimetype="text/markdown")
    entries = [
        {"name": place.name, "url": reports.absolute(place.path), "public": place.is_public}
        for place in places
    ]
    return make_response({"schema": SCHEMA, "repositories": entries})
