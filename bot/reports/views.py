"""Profiles and summaries, built from histories and kept until those change."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.indexing.caching import cached
from bot.indexing.history import RepositoryHistory
from bot.profile.build import build_profile
from bot.profile.model import Profile, Summary
from bot.profile.summary import build_summary
from bot.reports.gathering import gather_activity, gather_contribution

Value = TypeVar("Value")


def load_profile(
    sources: Sequence[tuple[RepositoryHistory, Person]], period: Period = ALL_TIME
) -> Profile:
    """The profile without its quality section."""

    def build() -> Profile:
        return build_profile([gather_contribution(*source, period) for source in sources], period)

    who = " ".join(f"{history.history_id}/{person.slug}" for history, person in sources)
    return cached_view(
        [history for history, _ in sources], f"profile {who}", period, Profile, build
    )


def load_summary(history: RepositoryHistory, period: Period) -> Summary:
    def build() -> Summary:
        return build_summary(gather_activity(history, period))

    return cached_view([history], "summary", period, Summary, build)


def cached_view(
    histories: Sequence[RepositoryHistory],
    name: str,
    period: Period,
    kind: type[Value],
    build: Callable[[], Value],
    also_keyed_by: str = "",
) -> Value:
    """Anyone may ask for any period, so ranges share one slot for each name, and months twelve."""
    db = histories[0].db
    slot = f"{name} {'all' if period == ALL_TIME else (period.month or '')[5:] or 'range'}"
    version = " ".join((*(history.version for history in histories), repr(period), also_keyed_by))
    ids = [history.history_id for history in histories if history.db.engine is db.engine]
    return cached(db, ids, slot, version, kind, build)
