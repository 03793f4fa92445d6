"""Rewrites a profile's or a summary's prose, and keeps the built-in prose wherever that fails."""

import hashlib
import logging
import secrets
from collections.abc import Collection, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot import clock
from bot.analysis.period import Period
from bot.indexing.history import RepositoryHistory
from bot.narrator import facts
from bot.narrator.endpoint import Endpoint, NoAnswerError
from bot.narrator.facts import Facts
from bot.narrator.guard import UnfaithfulError, checked
from bot.profile.model import Profile, Summary
from bot.profile.spans import Prose
from bot.store import caches

MONTHS_NARRATED = 3
PAUSE_AFTER_FAILURE = 300  # seconds
_STAMP = "narration stamp"

log = logging.getLogger(__name__)


class _Memory(Struct, frozen=True):
    """What is kept for one report."""

    # By a digest of the question. Replies are checked at each use, refused ones are kept too.
    replies: dict[str, str] = {}
    failure: str = ""
    paused_until: float = 0
    paused_for: str = ""  # a digest of the endpoint, so that mending a setting ends the pause


class Narrator(Struct, frozen=True):
    """The language model, if there is one, and the terms on which a report may use it."""

    endpoint: Endpoint | None = None
    private: Collection[int] = ()  # the ids of the histories that are private
    ask: bool = True  # False uses only what it wrote before

    def endpoint_for(self, histories: Sequence[RepositoryHistory]) -> Endpoint | None:
        """None if one of them is private, and its settings keep it from the model."""
        private = (each for each in histories if each.history_id in self.private)
        return self.endpoint if all(each.config.narrate_private for each in private) else None


NO_NARRATOR = Narrator()


def narrate_profile(
    profile: Profile, histories: Sequence[RepositoryHistory], narrator: Narrator
) -> Profile:
    if (endpoint := narrator.endpoint_for(histories)) is None:
        return profile
    latest = profile.months[:MONTHS_NARRATED]
    passages = [facts.of_overview(profile), *(facts.of_month(profile, month) for month in latest)]
    slot = _slot(f"profile {profile.person.slug}", histories, profile.period)
    overview, *stories = _rewrite(passages, endpoint, histories, slot, narrator.ask)
    if not overview and not any(stories):
        return profile
    months = (
        replace(month, summary=story or month.summary)
        for month, story in zip(latest, stories, strict=True)
    )
    return replace(
        profile,
        overview=overview or profile.overview,
        months=(*months, *profile.months[MONTHS_NARRATED:]),
        narrated_by=endpoint.model,
    )


def narrate_summary(
    summary: Summary, histories: Sequence[RepositoryHistory], narrator: Narrator
) -> Summary:
    if (endpoint := narrator.endpoint_for(histories)) is None:
        return summary
    slot = _slot("summary", histories, summary.period)
    [overview] = _rewrite([facts.of_summary(summary)], endpoint, histories, slot, narrator.ask)
    return replace(summary, overview=overview, narrated_by=endpoint.model) if overview else summary


def narration_stamp(history: RepositoryHistory) -> bytes | None:
    """Changes whenever the model writes for a report that starts with this history."""
    return caches.load_bytes(history.db, [history.history_id], _STAMP)


def _slot(subject: str, histories: Sequence[RepositoryHistory], period: Period) -> str:
    names = " ".join(history.repository.name for history in histories)
    return f"narration {subject} {_digest(names)[:16]} {period.since} {period.until}"


def _rewrite(
    passages: Sequence[Facts],
    endpoint: Endpoint,
    histories: Sequence[RepositoryHistory],
    slot: str,
    ask: bool,
) -> list[Prose]:
    """Each passage anew, or empty where the built-in prose stays."""
    db = histories[0].db
    history_ids = [history.history_id for history in histories if history.db.engine is db.engine]
    before = _decode(caches.load_bytes(db, history_ids, slot))
    keys = [_digest(endpoint.model, facts.INSTRUCTIONS, each.message()) for each in passages]
    memory = before
    if ask:
        wanted = {key: each for key, each in zip(keys, passages, strict=True) if each.work}
        memory = _complete(before, wanted, endpoint)
    if memory != before:
        caches.save_bytes(db, history_ids, slot, msgspec.json.encode(memory))
        caches.save_bytes(db, history_ids[:1], _STAMP, secrets.token_bytes(8))
    return [
        _accepted(memory.replies[key], each, fresh=key not in before.replies)
        if key in memory.replies
        else ()
        for key, each in zip(keys, passages, strict=True)
    ]


def _complete(memory: _Memory, wanted: dict[str, Facts], endpoint: Endpoint) -> _Memory:
    """Asks for what is missing, and lets go of replies to facts that no longer hold."""
    replies = {key: memory.replies[key] for key in wanted if key in memory.replies}
    server = _digest(endpoint.url, endpoint.model, endpoint.key or "")
    missing = [key for key in wanted if key not in replies]
    if missing and memory.paused_for == server and clock.now() < memory.paused_until:
        log.warning("The narrator failed a moment ago, and is not asked yet. %s", memory.failure)
        return replace(memory, replies=replies)
    try:
        for key in missing:
            replies[key] = endpoint.ask(facts.INSTRUCTIONS, wanted[key].message())
    except NoAnswerError as error:
        log.warning("The narrator failed, so the built-in prose is used. %s", error)
        return _Memory(replies, str(error), clock.now() + PAUSE_AFTER_FAILURE, server)
    return _Memory(replies)


def _accepted(reply: str, passage: Facts, *, fresh: bool) -> Prose:
    try:
        return checked(reply, passage)
    except UnfaithfulError as error:
        if fresh:
            log.warning("The narrator's reply was dropped for the built-in prose. %s", error)
        return ()


def _decode(stored: bytes | None) -> _Memory:
    try:
        return msgspec.json.decode(stored or b"{}", type=_Memory)
    except msgspec.DecodeError:
        return _Memory()


def _digest(*parts: str) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
