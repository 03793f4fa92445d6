"""Turns work items into what readers see, and ranks them by how much they matter."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind
from bot.analysis.work_items import WorkItem
from bot.profile.areas import SUPPORTING, area_of
from bot.profile.hidden import Mask
from bot.profile.model import ShownWorkItem
from bot.profile.prose.openings import opening_of
from bot.profile.results import result_among
from bot.profile.sanitize import public
from bot.profile.spans import Ref
from bot.profile.titles import title_of

DELIVERED = (Kind.FEATURE, Kind.PERFORMANCE)
_TIER = {Kind.FEATURE: 0, Kind.PERFORMANCE: 0, Kind.FIX: 1, Kind.CHORE: 3, Kind.REVERT: 4}
# Beyond these, more lines do not make a work item matter more.
_LARGE = {Kind.FIX: 150}
_LARGE_OTHERWISE = 1500
_LONG_TITLE = 85
_MORE_THAN_BY_HAND = 10_000
_SERIOUS = re.compile(
    r"\b(?:crash|segfault|leak|deadlock|race|hang|corrupt|(?:buffer|integer|stack).overflow"
    r"|security|vulnerab|cve-|xss"
    r"|data loss|regression|out.of.bounds|use.after.free|infinite|incorrect|wrong"
    r"|panic|oom\b|injection)"
)
_NOVEL = ("add ", "implement ", "introduce ", "support ", "enable ", "allow ")
_ROUTINE = ("update ", "rename ", "remove ", "move ", "tweak ", "bump ", "change ", "modify ")
_SLIGHT = re.compile(
    r"\b(?:typos?|lint\w*|format(?:ting)?|warnings?|tests?|unittests?|ci|readme|comments?|flaky"
    r"|mypy|pyre|minor|small|nits?|wip|internal|buck|docs?|links?|changelog|docstrings?"
    r"|documentation|misc|random|various|tmp|temp)\b"
)


class RankedWorkItem(Struct, frozen=True, gc=False):
    """A shown work item, with what the prose needs to choose and place it."""

    item: ShownWorkItem
    month: str
    place: str | None  # the area, if it is worth naming in a sentence
    weight: float  # orders one list of work; it is never shown, and never compares people
    is_telling: bool  # false for a title of one word, or one made from file names

    @property
    def ref(self) -> Ref:
        return self.item.commits[0]


class Story(Struct, frozen=True):
    """One person's work items that may be named, by their part in them."""

    begun: list[RankedWorkItem] = field(default_factory=list)
    continued: list[RankedWorkItem] = field(default_factory=list)  # begun, and counted, earlier
    assisted: list[RankedWorkItem] = field(
        default_factory=list
    )  # others' work that they co-authored


def ref_of(change: Change) -> Ref:
    return Ref(
        change.repository.name, change.commit.sha, change.pull.number if change.pull else None
    )


def describe(
    items: Iterable[WorkItem], undone: Mapping[str, Change], mask: Mask
) -> list[RankedWorkItem]:
    """Titles and ranks the work items that may be named, the most important first."""
    return by_importance(
        _rank(work, undone, mask) for work in items if not work.lead.author.is_hidden
    )


def by_importance(ranked_items: Iterable[RankedWorkItem]) -> list[RankedWorkItem]:
    def order(ranked: RankedWorkItem) -> tuple[bool, int, float]:
        item = ranked.item
        tier = _TIER.get(item.kind, 2)
        return item.reverted, min(tier, 2) if item.result else tier, -ranked.weight

    return sorted(ranked_items, key=order)


def _rank(work: WorkItem, undone: Mapping[str, Change], mask: Mask) -> RankedWorkItem:
    lead = work.lead
    area = area_of(work)
    changes = [lead, *(c for c in work.changes if c is not lead and not c.author.is_hidden)]
    title, is_specific = title_of(work)
    revert = _standing_revert(work, undone)
    result = result_among(changes, mask)
    item = ShownWorkItem(
        kind=work.kind,
        title=mask.title(title, lead),
        commits=tuple(map(ref_of, changes)),
        area=area and mask.text(public(area)),
        lines=sum(change.lines for change in changes),
        result=result.text if result else None,
        reverted_by=ref_of(revert) if revert and not revert.author.is_hidden else None,
        people=_people(changes),
        reverted=revert is not None,
    )
    weight = _weight(item, changes) - (0 if is_specific else 4)
    is_telling = is_specific and (" " in title or not title.isascii())
    return RankedWorkItem(item, work.month, item.area, weight, is_telling)


def _standing_revert(work: WorkItem, undone: Mapping[str, Change]) -> Change | None:
    """The revert of a work item, unless the same kind of change followed to land it again."""
    revert = undone.get(work.lead.commit.sha)
    if revert is None:
        return None
    later = [c for c in work.changes if c.commit.committed_at > revert.commit.committed_at]
    return None if any(c.kind is work.kind and c.sha not in undone for c in later) else revert


def _people(changes: Sequence[Change]) -> tuple[Person, ...]:
    everyone = [change.author for change in changes]
    everyone += [person for change in changes for person in change.coauthors]
    return tuple({p.slug: p for p in everyone if not (p.is_hidden or p.is_automation)}.values())


def _weight(item: ShownWorkItem, changes: Sequence[Change]) -> float:
    """A point for each doubling of size, more or less for what the title says."""
    size = sum(change.lines_added + change.lines_deleted // 4 for change in changes)
    weight = math.log2(1 + min(size, _LARGE.get(item.kind, _LARGE_OTHERWISE)))
    weight += min(math.log2(len(changes)), 2) / 2
    title, area = item.title.lower(), item.area or ""
    signs = (
        (2, item.result),
        (3, item.kind is Kind.FIX and _SERIOUS.search(title)),
        (1, item.kind is Kind.FEATURE and title.startswith(_NOVEL)),
        (1, item.kind is Kind.FIX and title.startswith(("fix ", "prevent "))),
        (-1, title.startswith(_ROUTINE)),
        (-1.5, size > _MORE_THAN_BY_HAND),
        (-3, area in SUPPORTING or _SLIGHT.search(title)),
        (-1.5, "example" in area or "sample" in area),
        # These titles tell a reader little: two words, a list of things, or no verb.
        (-2, title.count(" ") < 2),
        (-1, len(title) > _LONG_TITLE or ", " in title or "; " in title),
        (-2, title.endswith("…")),
        (-1.5, not title.startswith(_NOVEL) and opening_of(item.title) is None),
    )
    return weight + sum(points for points, applies in signs if applies)
