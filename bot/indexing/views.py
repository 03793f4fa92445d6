"""Profiles and summaries, built from ledgers and kept until those change."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.indexing.caching import cached
from bot.indexing.gathering import gather_activity, gather_contribution
from bot.indexing.ledger import Ledger
from bot.profile.build import build_profile
from bot.profile.model import Profile, Summary
from bot.profile.summary import build_summary
from bot.store import histories
from bot.store.database import Database

Value = TypeVar("Value")


def load_profile(sources: Sequence[tuple[Ledger, Person]], period: Period = ALL_TIME) -> Profile:
    """The profile without its quality section."""

    def build() -> Profile:
        return build_profile([gather_contribution(*source, period) for source in sources], period)

    who = " ".join(f"{ledger.history_id}/{person.slug}" for ledger, person in sources)
    return cached_view([ledger for ledger, _ in sources], f"profile {who}", period, Profile, build)


def load_summary(ledger: Ledger, period: Period) -> Summary:
    def build() -> Summary:
        return build_summary(gather_activity(ledger, period))

    return cached_view([ledger], "summary", period, Summary, build)


def cached_view(
    ledgers: Sequence[Ledger],
    name: str,
    period: Period,
    kind: type[Value],
    build: Callable[[], Value],
    also_keyed_by: str = "",
) -> Value:
    """Anyone may ask for any period, so ranges share one slot for each name, and months twelve."""
    db = ledgers[0].db
    slot = f"{name} {'all' if period == ALL_TIME else (period.month or '')[5:] or 'range'}"
    version = " ".join((*(ledger.version for ledger in ledgers), repr(period), also_keyed_by))
    ids = [ledger.history_id for ledger in ledgers if ledger.db.engine is db.engine]
    return cached(db, ids, slot, version, kind, build)


def forget_history(db: Database, history_id: int) -> None:
    with db.write() as connection:
        histories.forget(connection, history_id)
