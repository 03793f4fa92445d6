"""Summaries that are too long to build in a request. A worker builds one when a visitor asks.

A copy is shown after the history has moved on, so that nobody waits for the next one, but only
while the history has done nothing but grow: nobody newly hidden or renamed, no commit taken out.
Whether the visitor may see the repository at all is decided for each request, before this.
"""

import hashlib
import zlib
from collections.abc import Callable
from contextlib import suppress

import msgspec
from msgspec import Struct

from bot import clock
from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.build_id import build_id
from bot.indexing.history import RepositoryHistory
from bot.jobs import work
from bot.jobs.jobs import Job
from bot.reports.summary_views import Content, View
from bot.store import histories, timeline
from bot.store.caches import load_bytes, save_bytes

MOST_COMMITS_IN_A_REQUEST = 2000
# However busy a repository is, one copy is built no more often than this.
REBUILD_SECONDS = 60
# Anyone may ask for any range, so ranges share a few places in the cache and in the queue.
_RANGE_SLOTS = 8


class Copy(Struct, frozen=True):
    view: View
    content: Content
    built_at: float
    version: str
    concealed: str
    people: tuple[Person, ...]
    tips: frozenset[str]  # at the start of the build, and at its end

    @property
    def seconds_to_rebuild(self) -> float:
        return max(self.built_at + REBUILD_SECONDS - clock.now(), 0)

    def is_current(self, history: RepositoryHistory) -> bool:
        return self.version == _version(history)


def is_long(history: RepositoryHistory, period: Period) -> bool:
    span = period.epoch_range(history.config.zone)
    with history.db.read() as connection:
        return timeline.has_more_than(
            connection, history.history_id, span, MOST_COMMITS_IN_A_REQUEST
        )


def job_for(history: RepositoryHistory, view: View) -> Job:
    return work.page_job(history.history_id, _slot(view), msgspec.to_builtins(view))


def find(history: RepositoryHistory, view: View) -> Copy | None:
    """The copy of this view, if there is one that may still be shown."""
    if body := load_bytes(history.db, [history.history_id], _slot(view), build_id()):
        with suppress(msgspec.DecodeError, zlib.error):
            copy = msgspec.msgpack.decode(zlib.decompress(body), type=Copy)
            if copy.view == view and (copy.is_current(history) or _has_only_grown(history, copy)):
                return copy
    return None


def keep(history: RepositoryHistory, view: View, build: Callable[[], Content]) -> None:
    """Keeps nothing from the middle of a long sync, when no tip stands for what is stored."""
    if _settled_tip(history) is None or history.tip is None:
        return
    version, content = _version(history), build()
    if tip := _settled_tip(history):
        people, tips = history.people.everyone, frozenset((history.tip, tip))
        copy = Copy(view, content, clock.now(), version, _concealed(history), people, tips)
        body = zlib.compress(msgspec.msgpack.encode(copy), 1)
        save_bytes(history.db, [history.history_id], _slot(view), body, build_id())


def _has_only_grown(history: RepositoryHistory, copy: Copy) -> bool:
    if copy.concealed != _concealed(history) or not set(copy.people) <= set(
        history.people.everyone
    ):
        return False
    with history.db.read() as connection:
        return all(timeline.still_reaches(connection, history.history_id, tip) for tip in copy.tips)


def _concealed(history: RepositoryHistory) -> str:
    """Changes with who is hidden, which work is theirs, and the name that the repository bears."""
    people = history.people
    hidden = sorted(
        (repr(each.person), sorted(each.account_ids), sorted(people.signatures_of(each.person)))
        for each in people.members
        if each.person.is_hidden
    )
    return hashlib.sha256(repr((history.repository, hidden)).encode()).hexdigest()


def _version(history: RepositoryHistory) -> str:
    # A page tells of the last finished month.
    return f"{history.version} {history.this_month()}"


def _settled_tip(history: RepositoryHistory) -> str | None:
    with history.db.read() as connection:
        state = histories.get(connection, history.history_id)
    return state.tip if state and state.in_step else None


def _slot(view: View) -> str:
    span = "all" if view.period == ALL_TIME else view.period.month
    if span is None:
        return f"copy of range {zlib.crc32(repr(view).encode()) % _RANGE_SLOTS}"
    return f"copy of {span} {view.form}"
