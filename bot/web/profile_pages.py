"""A person's page, the commits and reviews behind its numbers, and their card."""

from collections.abc import Sequence
from datetime import UTC, date, datetime
from functools import cache, partial

from flask import Blueprint, Response, abort, request
from msgspec.structs import replace

from bot import clock
from bot.analysis.changes import Person
from bot.analysis.period import Period
from bot.indexing.history import RepositoryHistory
from bot.jobs.work import quality_job
from bot.narrator.narrate import Narrator
from bot.privacy import access
from bot.privacy.access import Source
from bot.profile.model import Profile
from bot.render.json_output import profile_json
from bot.render.links import Links
from bot.render.markdown.profile import profile_document
from bot.render.pages.card import profile_card
from bot.render.pages.files import profile_file
from bot.render.pages.selections import NO_COMMITS, review_selection, selections
from bot.reports.build import load_profile, load_reviews
from bot.reports.quality import load_quality
from bot.reports.scope import Scope
from bot.web import reports
from bot.web.headers import revalidated
from bot.web.layout import current_site
from bot.web.local_clones import LocalClone
from bot.web.paging import requested_page
from bot.web.places import Place, find_place, installed_path, with_query
from bot.web.profile_drawing import ProfilePage, draw
from bot.web.sessions import viewer
from bot.web.state import state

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
    sources = _listed_sources(place, login, period)
    if not sources:
        return reports.still_reading(place)
    profile = load_profile(Scope.of_person(sources, period))
    if key.startswith("quality:"):
        profile = _with_quality(place, sources, profile)
    selection = selections(profile).get(key, NO_COMMITS)
    counted = profile.totals.commits + profile.totals.coauthored
    return reports.page_response(
        place,
        "commits.html",
        **_around_a_list(place, sources, period),
        title=selection.title,
        commits=selection.commits,
        page=requested_page(selection.commits, reports.ROWS_A_PAGE),
        warnings=profile.warnings + reports.unlisted(counted - len(profile.commits)),
    )


@blueprint.get("/people/<login>/reviews")
def reviews_page(name: str, login: str, owner: str | None = None) -> Response:
    place = find_place(owner, name)
    period, key = reports.requested_period(), request.args.get("show") or "given"
    sources = _listed_sources(place, login, period)
    if not sources:
        return reports.still_reading(place)
    title, reviews = review_selection(load_reviews(Scope.of_person(sources, period)), key)
    home = sources[0][0]
    return reports.page_response(
        place,
        "reviews.html",
        **_around_a_list(place, sources, period),
        title=title,
        page=requested_page(reviews, reports.ROWS_A_PAGE),
        person_url=cache(partial(_person_url, place, home, period)),
    )


@blueprint.get("/people/<login>/card.svg")
def card(name: str, login: str, owner: str | None = None) -> Response:
    place, period = find_place(owner, name), reports.requested_period()
    sources = _sources(place, login, period)
    svg = profile_card(load_profile(Scope.of_person(sources, period))) if sources else None
    return reports.card_response(place, svg)


def _sources(place: Place, login: str, period: Period) -> list[Source]:
    """This repository first. Nothing while their commits are still being read."""
    history = place.open_history()
    if history is None:
        return []
    person = history.people.by_slug(login.lower()) or history.people.by_login(login)
    if person is None or person.is_hidden or person.is_automation:
        abort(404)
    if not access.has_work(history, person):
        abort(404)
    if not place.has_figures(history, person, period):
        return []
    if isinstance(place.origin, LocalClone):
        return [(history, person)]
    web_url = state().settings.github_web_url
    return access.profile_sources(state().db, place.origin, history, person, web_url)


def _listed_sources(place: Place, login: str, period: Period) -> list[Source]:
    sources = _sources(place, login, period)
    return sources[:1] if request.args.get("only") == "here" else sources


def _around_a_list(place: Place, sources: Sequence[Source], period: Period) -> dict[str, object]:
    person = sources[0][1]
    return {
        "owner": person.name,
        "back": with_query(place.person_path(person), **reports.period_query(period)),
        "period": period,
        "zones": sorted({history.config.timezone for history, _ in sources}),
        "links": Links.to(*(history.repository for history, _ in sources)),
    }


def _person_url(place: Place, home: RepositoryHistory, period: Period, other: Person) -> str | None:
    # Only an account is the same person in two repositories.
    if other.account_id:
        here = home.people.by_account(other.account_id)
    else:
        here = other if home.people.by_slug(other.slug) == other else None
    # Someone who has only opened a pull request has no page.
    if here is None or not access.has_work(home, here):
        return None
    return with_query(place.person_path(here), **reports.period_query(period))


def _narrated(place: Place, sources: Sequence[Source], period: Period) -> Profile:
    histories = [history for history, _ in sources]
    private = () if place.is_public else (histories[0].history_id,)
    return load_profile(
        Scope.of_person(sources, period), Narrator(reports.narrator(), private, ask=False)
    )


def _quality_sources(
    place: Place, sources: Sequence[Source], viewer_id: int | None
) -> list[Source]:
    if isinstance(place.origin, LocalClone):
        # The operator could run `byline profile` on the same clone.
        return [source for source in sources if source[0].config.quality != "off"]
    return access.quality_sources(state().db, place.origin, sources, viewer_id=viewer_id)


def _with_quality(place: Place, sources: Sequence[Source], profile: Profile) -> Profile:
    account = viewer()
    shown = _quality_sources(place, sources, account.id if account else None)
    if not shown:
        return profile
    quality = load_quality(Scope.of_person(shown, profile.period), with_baseline=True)
    if quality.is_pending:
        _have_measured(place, shown, profile.period)
    return replace(profile, quality=quality)


def _have_measured(place: Place, sources: Sequence[Source], period: Period) -> None:
    if isinstance(place.origin, LocalClone):
        place.origin.ask_for_quality(sources[0][1].slug, period)
        return
    for history, person in sources:
        state().enqueue_once(quality_job(history.history_id, person.slug, period))


def _page(place: Place, sources: Sequence[Source], profile: Profile) -> Response:
    home, person = sources[0]
    others = (each.person for each in profile.network.closest)
    page = ProfilePage(
        profile,
        _today(),
        current_site(),
        reports.tools(place, place.person_path(person), profile.period, person.name),
        person_urls={other: _person_url(place, home, profile.period, other) for other in others},
        repository_urls={
            name: place.path if name == home.repository.name else installed_path(name)
            for name in (work.repository.name for work in profile.repositories)
        },
        is_private=not place.is_public,
        quality_is_personal=bool(profile.quality and not _quality_sources(place, sources, None)),
        offers_quality=bool(not profile.quality and person.login and home.config.quality == "self"),
    )
    return revalidated(Response(draw(page), mimetype="text/html"), is_public=place.is_public)


def _today() -> date:
    return datetime.fromtimestamp(clock.now(), UTC).date()
