"""Draws a person's page, and keeps the latest: drawing costs far more than loading a profile."""

import hashlib
import threading
from datetime import date
from urllib.parse import quote

import msgspec
from cachetools import LRUCache, cached
from msgspec import Struct

from bot.analysis.changes import Person
from bot.profile.model import Profile
from bot.render.pages.context import profile_context
from bot.render.pages.environment import render
from bot.web import reports
from bot.web.layout import Site
from bot.web.places import with_query

_KEPT_BYTES = 16 << 20


class ProfilePage(Struct, frozen=True):
    """All that the page is drawn from, once it is settled what this visitor may see."""

    profile: Profile
    today: date
    site: Site
    tools: reports.Tools
    person_urls: dict[Person, str | None]
    repository_urls: dict[str, str]
    is_private: bool
    quality_is_personal: bool
    offers_quality: bool


def _digest(page: ProfilePage) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode(page)).digest()


@cached(LRUCache(_KEPT_BYTES, getsizeof=len), key=_digest, lock=threading.Lock())
def draw(page: ProfilePage) -> bytes:
    """It must read nothing but `page`. Then a kept page is never stale, nor someone else's."""
    path, period = page.tools.page, page.profile.period
    query = reports.period_query(period)

    # Built once, since a calendar links each of its days.
    commits = with_query(f"{path}/commits", **query) + ("&" if query else "?")

    def month_url(month: str) -> str:
        within = reports.month_within(period, month)
        return with_query(path, **reports.period_query(within)) + "#history"

    return render(
        "profile.html",
        **profile_context(page.profile, page.today),
        site=page.site,
        tools=page.tools,
        is_private=page.is_private,
        quality_is_personal=page.quality_is_personal,
        offers_quality=page.offers_quality,
        commits_url=lambda key: f"{commits}show={quote(key, safe=':')}",
        reviews_url=lambda key: with_query(f"{path}/reviews", **query, show=key),
        person_url=page.person_urls.get,
        repository_url=page.repository_urls.get,
        month_url=month_url,
    ).encode()
