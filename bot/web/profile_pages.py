"""A person's page, the commits behind its numbers, and their card."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from urllib.parse import quote

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from bot import clock
from bot.analysis.changes import Person
from bot.analysis.period import Period
from bot.indexing import privacy
from bot.indexing.local_clones import LocalClone
from bot.indexing.narrator.narrate import narrate_profile
from bot.indexing.privacy import Source
from bot.indexing.quality.report import load_quality
from bot.indexing.views import load_profile
from bot.profile.model import Profile
from bot.render.json_output import profile_json
from bot.render.links import Links
from bot.render.markdown.profile import profile_document
from bot.render.pages.card import profile_card
from bot.render.pages.context import profile_context
from bot.render.pages.files import profile_file
from bot.render.pages.selections import Selection, selections
from bot.store.work import quality_job
from bot.web import reports
from bot.web.paging import requested_page
from bot.web.places import Place, find_place, installed_path, with_query
from bot.web.sessions import viewer
from bot.web.state import state

COMMITS_A_PAGE = 100

blueprint = Blueprint("profile", __name__)


@blueprint.get("/people/<login>", strict_slashes=False)
def profile_page(name: str, login: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    period, wanted = reports.requested_period(), reports.requested_format()
    sources = _sources(place, login, period)
    if not sources:
        return reports.still_reading(place)
    profile = _with_quality(place, sources, _narrated(place, sources, period))
    if wanted is None:
        return _page(place, sources, profile)
    if wanted == "html":
        text = profile_file(profile, _today())
    else:
        text = profile_json(profile) if wanted == "json" else profile_document(profile)
    return reports.document_response(place, text, wanted, f"{profile.person.name} {place.name}")


@blueprint.get("/people/<login>/commits")
def commits_page(name: str, login: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    period, key = reports.requested_period(), request.args.get("show") or "all"
    sources = _sources(place, login, period)
    if not sources:
        return reports.still_reading(place)
    if request.args.get("only") == "here":
        sources = sources[:1]
    profile = load_profile(sources, period)
    if key.startswith("quality:"):
        profile = _with_quality(place, sources, profile)
    selection = selections(profile).get(key, Selection("Commits", ()))
    return reports.page_response(
        place,
        "commits.html",
        person=profile.person,
        period=period,
        selection=selection,
        page=requested_page(selection.commits, COMMITS_A_PAGE),
        links=Links.of(profile),
        warnings=profile.warnings,
        zones=sorted({ledger.config.timezone for ledger, _ in sources}),
        back=with_query(place.person_path(sources[0][1]), **reports.period_query(period)),
    )


@blueprint.get("/people/<login>/card.svg")
def card(name: str, login: str, owner: str | None = None) -> Response:
    place, period = find_place(owner, name), reports.requested_period()
    sources = _sources(place, login, period)
    svg = profile_card(load_profile(sources, period)) if sources else None
    return reports.card_response(place, svg)


def _sources(place: Place, login: str, period: Period) -> list[Source]:
    """This repository first. Nothing while their commits are still being read."""
    ledger = place.open_ledger()
    if ledger is None:
        return []
    person = ledger.people.by_slug(login.lower()) or ledger.people.by_login(login)
    if person is None or person.is_hidden or person.is_automation:
        abort(404)
    if not privacy.has_work(ledger, person):
        abort(404)
    if not place.has_figures(ledger, person, period):
        return []
    if isinstance(place.origin, LocalClone):
        return [(ledger, person)]
    web_url = state().settings.github_web_url
    return privacy.profile_sources(state().db, place.origin, ledger, person, web_url)


def _narrated(place: Place, sources: Sequence[Source], period: Period) -> Profile:
    ledgers = [ledger for ledger, _ in sources]
    private = () if place.is_public else (ledgers[0].history_id,)
    profile = load_profile(sources, period)
    return narrate_profile(profile, ledgers, reports.narrator(), private=private, ask=False)


def _quality_sources(
    place: Place, sources: Sequence[Source], viewer_id: int | None
) -> list[Source]:
    if isinstance(place.origin, LocalClone):
        # The operator could run `byline profile` on the same clone.
        return [source for source in sources if source[0].config.quality != "off"]
    return privacy.quality_sources(state().db, place.origin, sources, viewer_id=viewer_id)


def _with_quality(place: Place, sources: Sequence[Source], profile: Profile) -> Profile:
    account = viewer()
    shown = _quality_sources(place, sources, account.id if account else None)
    if not shown:
        return profile
    quality = load_quality(shown, profile.period, with_repository=True)
    if quality.is_pending:
        _have_measured(place, shown, profile.period)
    return replace(profile, quality=quality)


def _have_measured(place: Place, sources: Sequence[Source], period: Period) -> None:
    if isinstance(place.origin, LocalClone):
        place.origin.ask_for_quality(sources[0][1].slug, period)
        return
    for ledger, person in sources:
        state().owe_once(quality_job(ledger.history_id, person.slug, period))


def _page(place: Place, sources: Sequence[Source], profile: Profile) -> Response:
    home, person = sources[0]
    path, query = place.person_path(person), reports.period_query(profile.period)

    commits = with_query(f"{path}/commits", **query) + ("&" if query else "?")

    def person_url(other: Person) -> str | None:
        # Only an account is the same person in two repositories.
        if other.account_id:
            here = home.people.by_account(other.account_id)
        else:
            here = other if home.people.by_slug(other.slug) == other else None
        return with_query(place.person_path(here), **query) if here else None

    def month_url(month: str) -> str:
        whole, period = Period.of_month(month), profile.period
        since = max(day for day in (whole.since, period.since) if day)
        until = min(day for day in (whole.until, period.until) if day)
        return with_query(path, **reports.period_query(Period(since, until))) + "#history"

    def repository_url(name: str) -> str:
        return place.path if name == home.repository.name else installed_path(name)

    return reports.page_response(
        place,
        "profile.html",
        **profile_context(profile, _today()),
        tools=reports.tools(place, path, profile.period, person.name),
        is_private=not place.is_public,
        commits_url=lambda key: f"{commits}show={quote(key, safe=':')}",
        person_url=person_url,
        month_url=month_url,
        repository_url=repository_url,
        quality_is_personal=profile.quality and not _quality_sources(place, sources, None),
        offers_quality=not profile.quality and person.login and home.config.quality == "self",
    )


def _today() -> date:
    return datetime.fromtimestamp(clock.now(), UTC).date()
