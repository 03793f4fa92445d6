"""Adds the model's accepted sentences to the lead of a profile or a summary."""

import hashlib
import logging
import secrets
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot import clock
from bot.indexing.history import RepositoryHistory
from bot.narrator.endpoint import Endpoint, NoAnswerError
from bot.narrator.facts import INSTRUCTIONS, Facts, main_facts
from bot.narrator.guard import UnfaithfulError, checked
from bot.profile.model import Profile, ShownWorkItem, Summary
from bot.profile.spans import Span
from bot.store import caches

PAUSE_AFTER_FAILURE = 300  # seconds
_STAMP = "narration stamp"

Report = TypeVar("Report", Profile, Summary)
log = logging.getLogger(__name__)


class _Memory(Struct, frozen=True):
    """What the model wrote for one report, and its last failure."""

    # By a digest of a project's facts. Each is checked when used, so refused ones are kept too.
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
    items = (item for month in profile.months for item in month.items)
    return _narrate(profile, f"profile {profile.person.slug}", items, histories, narrator)


def narrate_summary(
    summary: Summary, histories: Sequence[RepositoryHistory], narrator: Narrator
) -> Summary:
    items = chain(*(area.items for area in summary.shipped), summary.fixes)
    return _narrate(summary, "summary", items, histories, narrator)


def narration_stamp(history: RepositoryHistory) -> bytes | None:
    """Changes whenever the model writes for a report that starts with this history."""
    return caches.load_bytes(history.db, [history.history_id], _STAMP)


def _narrate(
    report: Report,
    subject: str,
    items: Iterable[ShownWorkItem],
    histories: Sequence[RepositoryHistory],
    narrator: Narrator,
) -> Report:
    if (endpoint := narrator.endpoint_for(histories)) is None:
        return report
    db, period = histories[0].db, report.period
    history_ids = [history.history_id for history in histories if history.db.engine is db.engine]
    names = _digest([history.repository.name for history in histories])[:16]
    slot = f"narration {subject} {names} {period.since} {period.until}"
    projects = main_facts(report.projects, items)
    keys = {ref: _digest(endpoint.model, INSTRUCTIONS, facts) for ref, facts in projects.items()}

    memory = before = _decode(caches.load_bytes(db, history_ids, slot))
    if narrator.ask:
        memory = _complete(before, {keys[ref]: projects[ref] for ref in projects}, endpoint)
    if memory != before:
        caches.save_bytes(db, history_ids, slot, msgspec.json.encode(memory))
        caches.save_bytes(db, history_ids[:1], _STAMP, secrets.token_bytes(8))

    added: list[Span] = []
    for ref, key in keys.items():
        if key not in memory.replies:
            continue
        try:
            sentence = checked(memory.replies[key], projects[ref])
        except UnfaithfulError as error:
            if key not in before.replies:
                log.warning("The narrator's sentence on %s was refused. %s", ref.sha[:7], error)
        else:
            added += [Span(" " if added else "\n\n"), Span(sentence[:-1], ref, True), Span(".")]
    if not added:
        return report
    return replace(report, overview=(*report.overview, *added), narrated_by=endpoint.model)


def _complete(memory: _Memory, wanted: Mapping[str, Facts], endpoint: Endpoint) -> _Memory:
    """Asks for the missing replies in one call, and drops those whose facts no longer hold."""
    replies = {key: memory.replies[key] for key in wanted if key in memory.replies}
    missing = [key for key in wanted if key not in replies]
    if not missing:
        return _Memory(replies)
    server = _digest(endpoint)
    if memory.paused_for == server and clock.now() < memory.paused_until:
        log.warning("The narrator failed a moment ago, and is not asked yet. %s", memory.failure)
        return replace(memory, replies=replies)
    asked = {str(number): key for number, key in enumerate(missing, 1)}
    message = msgspec.json.encode({part: wanted[key] for part, key in asked.items()}).decode()
    try:
        written = endpoint.ask(INSTRUCTIONS, message, list(asked))
    except NoAnswerError as error:
        log.warning("The narrator failed, so the report goes without it. %s", error)
        return _Memory(replies, str(error), clock.now() + PAUSE_AFTER_FAILURE, server)
    return _Memory(replies | {key: written[part] for part, key in asked.items()})


def _decode(stored: bytes | None) -> _Memory:
    try:
        return msgspec.json.decode(stored or b"{}", type=_Memory)
    except msgspec.DecodeError:
        return _Memory()


def _digest(*parts: object) -> str:
    return hashlib.sha256(msgspec.json.encode(parts)).hexdigest()
