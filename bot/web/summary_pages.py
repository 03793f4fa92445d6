"""A repository's page, over all time or over one month, and its card."""

import threading
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime

from flask import Blueprint, Response, request

from bot import clock
from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.indexing.ledger import Ledger
from bot.indexing.local_clones import LocalClone
from bot.indexing.narrator.narrate import narrate_summary
from bot.indexing.views import cached_view, load_summary
from bot.profile.model import Contributor, Summary
from bot.profile.sanitize import public
from bot.render.json_output import summary_json
from bot.render.markdown.summary import summary_document
from bot.render.pages.card import summary_card
from bot.render.pages.context import summary_context
from bot.render.pages.files import summary_file
from bot.store.outputs import posted_summaries
from bot.web import reports
from bot.web.paging import requested_page
from bot.web.places import Place, find_place, with_query
from bot.web.state import state

CONTRIBUTORS_A_PAGE = 25
PATIENCE_SECONDS = 2
_DOCUMENTS = {"html": summary_file, "md": summary_document, "json": summary_json}

blueprint = Blueprint("summary", __name__)
# Years of a large repository take seconds to sum up. One at a time leaves threads for webhooks,
# and lets a second visitor find in the cache what the first had built.
_long_summaries = threading.Lock()


@blueprint.get("/", strict_slashes=False)
def summary_page(name: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    period, wanted = reports.requested_period(), reports.requested_format()
    ledger = place.open_ledger()
    summary = _summary(place, ledger, period) if ledger else None
    if ledger is None or summary is None:
        return reports.still_reading(place)
    if wanted is None:
        return _page(place, ledger, summary)
    text = _DOCUMENTS[wanted](summary)
    return reports.document_response(place, text, wanted, f"{place.name} {period.month or ''}")


@blueprint.get("/card.svg")
def card(name: str, owner: str | None = None) -> Response:
    place, period = find_place(owner, name), reports.requested_period()
    ledger = place.open_ledger()
    summary = _summary(place, ledger, period) if ledger else None
    return reports.card_response(place, summary_card(summary) if summary else None)


def recently_active(contributors: Sequence[Contributor]) -> list[Contributor]:
    """Those last active in the same month stay in the order of their names."""
    return sorted(contributors, key=lambda entry: entry.last_month or "", reverse=True)


def _summary(place: Place, ledger: Ledger, period: Period) -> Summary | None:
    """None if the visitor has to wait for it."""
    if not place.has_figures(ledger, None, period):
        return None
    if period.month:
        summary = load_summary(ledger, period)
    elif _long_summaries.acquire(timeout=PATIENCE_SECONDS):
        try:
            summary = load_summary(ledger, period)
        finally:
            _long_summaries.release()
    else:
        return None
    narrator = reports.narrator()
    return narrate_summary(summary, ledger, narrator, private=not place.is_public, ask=False)


def _page(place: Place, ledger: Ledger, summary: Summary) -> Response:
    query = reports.period_query(summary.period)
    words, order = request.args.get("q", "").strip(), request.args.get("order")
    found = [entry for entry in summary.contributors if not words or _matches(entry.person, words)]
    if order != "name" and not summary.period.month:
        found = recently_active(found)
    page = requested_page(found, CONTRIBUTORS_A_PAGE, "#contributors")

    def person_url(person: Person, show: str | None = None) -> str:
        if show:
            # A profile may span repositories, but the numbers on this page are this one's.
            commits = f"{place.person_path(person)}/commits"
            return with_query(commits, show=show, only="here", **query)
        return place.person_path(person)

    return reports.page_response(
        place,
        "summary.html",
        **summary_context(summary),
        **_months_around(place, ledger, summary),
        tools=reports.tools(place, place.path, summary.period, place.name),
        is_private=not place.is_public,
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
        month_url=lambda month: with_query(place.path, month=month),
    )


def _months_around(place: Place, ledger: Ledger, summary: Summary) -> dict[str, object]:
    """For a month, its neighbours and its post. For all time, the latest finished month."""
    if month := summary.period.month:
        months = cached_view([ledger], "months", ALL_TIME, list[str], ledger.months)
        posted: dict[str, str] = {}
        if not isinstance(place.origin, LocalClone):
            with state().db.read() as connection:
                posted = posted_summaries(connection, place.origin.id)
        return {
            "month_before": max((each for each in months if each < month), default=None),
            "month_after": min((each for each in months if each > month), default=None),
            "posted": posted.get(month),
        }
    now = datetime.fromtimestamp(clock.now(), UTC).astimezone(ledger.config.zone)
    finished = [each.month for each in summary.months if each.month < f"{now:%Y-%m}"]
    if summary.period != ALL_TIME or not finished or len(summary.months) == 1:
        return {}
    return {"latest": _summary(place, ledger, Period.of_month(finished[0]))}


def _matches(person: Person, words: str) -> bool:
    # As shown: a search must not confirm an address that stands in for a name.
    known_as = _folded(f"{public(person.name)} @{person.login or ''}")
    return all(word in known_as for word in _folded(words).split())


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
