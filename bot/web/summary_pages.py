"""A repository's page, over all time or over one month, the commits behind it, and its card."""

import unicodedata
from collections.abc import Sequence

from flask import Blueprint, Response, request

from bot.analysis.changes import Person
from bot.indexing.history import RepositoryHistory
from bot.profile.listings import CommitList
from bot.profile.model import Contributor, Summary
from bot.profile.sanitize import public
from bot.render.links import Links
from bot.render.pages.card import summary_card
from bot.render.pages.context import summary_context
from bot.render.pages.selections import repository_selection
from bot.render.pages.summary_page import SummaryPage
from bot.reports import summary_copies
from bot.reports.summary_views import Content, View, build_view
from bot.store import timeline
from bot.store.outputs import posted_summaries
from bot.web import reports
from bot.web.local_clones import LocalClone
from bot.web.paging import requested_page
from bot.web.places import Place, find_place, with_query
from bot.web.state import state

CONTRIBUTORS_A_PAGE = 25

blueprint = Blueprint("summary", __name__)


@blueprint.get("/", strict_slashes=False)
def summary_page(name: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    period, wanted = reports.requested_period(), reports.requested_format()
    history = place.open_history()
    content, is_behind = _content(place, history, View(period, wanted or "page"))
    if history and isinstance(content, SummaryPage):
        return _page(place, history, content, is_behind)
    if wanted and isinstance(content, str):
        filename = f"{place.name} {period.month or ''}"
        return reports.document_response(place, content, wanted, filename)
    return reports.still_reading(place)


@blueprint.get("/commits")
def commits_page(name: str, owner: str | None = None) -> Response:
    place, period = find_place(owner, name), reports.requested_period()
    listed, is_behind = _content(place, place.open_history(), View(period, "commits"))
    if not isinstance(listed, CommitList):
        return reports.still_reading(place)
    selection = repository_selection(listed, request.args.get("show") or "all")
    page = requested_page(selection.commits, reports.ROWS_A_PAGE)
    shown = {line.ref.sha for line in page.entries}
    return reports.page_response(
        place,
        "commits.html",
        title=selection.title,
        owner=place.name,
        back=with_query(place.path, **reports.period_query(period)),
        period=period,
        zones=[listed.timezone],
        warnings=listed.warnings + reports.unlisted(listed.totals.commits - len(listed.commits)),
        is_behind=is_behind,
        commits=selection.commits,
        page=page,
        links=Links.to(listed.repository),
        authors={
            each.line.ref.sha: each.author for each in listed.commits if each.line.ref.sha in shown
        },
        person_url=lambda person: None if person.is_automation else place.person_path(person),
    )


@blueprint.get("/card.svg")
def card(name: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    content, _ = _content(place, place.open_history(), View(reports.requested_period()))
    svg = summary_card(content.summary) if isinstance(content, SummaryPage) else None
    return reports.card_response(place, svg)


def recently_active(contributors: Sequence[Contributor]) -> list[Contributor]:
    """Those last active in the same month stay in the order of their names."""
    return sorted(contributors, key=lambda entry: entry.last_month or "", reverse=True)


def _content(
    place: Place, history: RepositoryHistory | None, view: View
) -> tuple[Content | None, bool]:
    """None if the visitor has to wait for it, and whether it lacks the latest work."""
    if history is None:
        return None, False
    # No worker can read a local clone's cache.
    if not isinstance(place.origin, LocalClone) and summary_copies.is_long(history, view.period):
        return _from_a_worker(history, view)
    if not place.has_figures(history, None, view.period):
        return None, False
    return build_view(history, view, reports.narrator(), private=not place.is_public), False


def _from_a_worker(history: RepositoryHistory, view: View) -> tuple[Content | None, bool]:
    copy, job = summary_copies.find(history, view), summary_copies.job_for(history, view)
    if copy and copy.is_current(history):
        return copy.content, False
    # A document cannot say that it is behind, so it may be so only briefly.
    if copy is None or (view.is_document and not copy.seconds_to_rebuild):
        state().enqueue(job)
        return None, False
    state().enqueue_once(job, delay=copy.seconds_to_rebuild)
    return copy.content, True


def _page(
    place: Place, history: RepositoryHistory, shown: SummaryPage, is_behind: bool
) -> Response:
    summary = shown.summary
    query = reports.period_query(summary.period)
    words, order = request.args.get("q", "").strip(), request.args.get("order")
    found = [entry for entry in summary.contributors if not words or _matches(entry.person, words)]
    if order != "name" and not summary.period.month:
        found = recently_active(found)
    page = requested_page(found, CONTRIBUTORS_A_PAGE, "#contributors")

    def person_url(person: Person, show: str | None = None) -> str:
        path = place.person_path(person)
        # A profile may span repositories, but the numbers on this page are this one's.
        if show == "reviews":
            return with_query(f"{path}/reviews", only="here", **query)
        return with_query(f"{path}/commits", show=show, only="here", **query) if show else path

    def commits_url(show: str, month: str | None = None) -> str:
        period = reports.month_within(summary.period, month) if month else summary.period
        return with_query(f"{place.path}/commits", show=show, **reports.period_query(period))

    return reports.page_response(
        place,
        "summary.html",
        **summary_context(shown),
        **_months_around(place, history, summary),
        tools=reports.tools(place, place.path, summary.period, place.name),
        is_private=not place.is_public,
        is_behind=is_behind,
        problem=None if isinstance(place.origin, LocalClone) else place.origin.problem,
        contributors=page.entries,
        page=page,
        search={
            "words": words,
            "order": order,
            "kept": query,
            "everyone": with_query(place.path, **query) + "#contributors",
        },
        person_url=person_url,
        commits_url=commits_url,
        month_url=lambda month: with_query(place.path, month=month),
    )


def _months_around(place: Place, history: RepositoryHistory, summary: Summary) -> dict[str, object]:
    """For a month, its neighbours that have work, and its post."""
    month = summary.period.month
    if month is None:
        return {}
    span = summary.period.epoch_range(history.config.zone)
    with history.db.read() as connection:
        around = timeline.times_around(connection, history.history_id, span)
        is_local = isinstance(place.origin, LocalClone)
        posted = None if is_local else posted_summaries(connection, history.history_id).get(month)
    before, after = (None if time is None else history.month_at(time) for time in around)
    return {"month_before": before, "month_after": after, "posted": posted}


def _matches(person: Person, words: str) -> bool:
    # As shown: a search must not confirm an address that stands in for a name.
    known_as = _folded(f"{public(person.name)} @{person.login or ''}")
    return all(word in known_as for word in _folded(words).split())


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
