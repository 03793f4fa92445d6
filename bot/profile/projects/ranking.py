"""The projects of a period or of a month, the most important first."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.runs import is_much_larger
from bot.analysis.words import action_of
from bot.profile.hidden import Mask
from bot.profile.importance import combined
from bot.profile.projects.grouping import group_items
from bot.profile.projects.removals import Removals
from bot.profile.projects.terms import Strength, terms_of
from bot.profile.work_items import RankedWorkItem

# Only the weightiest items of a long history are compared. The rest are projects of one item.
MOST_GROUPED = 3000
# Below this weight work is upkeep, which is a highlight only where there is nothing else.
_WORTH_TELLING = 2
# Work that users do not see has to be substantial.
_UPKEEP_WORTH_TELLING = 3
_UPKEEP = (Kind.CHORE, Kind.BUILD, Kind.TEST)
_VERSION = re.compile(r"(?<=\bto )(?:\w+ )?v?\d[\d.]*$")


class RankedProject(Struct, frozen=True, gc=False):
    """The work items of one project, with what orders it."""

    items: Sequence[RankedWorkItem]  # the main one first
    followers: int  # other items that build on it
    mask: Mask  # of its repository
    is_pinned: bool = False  # and then its main item is the pinned one

    @property
    def weight(self) -> float:
        return combined([ranked.weight for ranked in self.items], self.followers)


def find_projects(
    ranked_items: Sequence[RankedWorkItem],
    changes: Sequence[Change],
    earlier: Sequence[Change],
    mask: Mask,
    pins: Collection[str | int] = (),
) -> list[RankedProject]:
    """Groups one repository's items, without those that were reverted or deleted again.

    `changes` are all of the period's, oldest first, and `earlier` those just before it.
    """
    reverted = {c.sha for ranked in ranked_items if ranked.item.reverted for c in ranked.changes}
    removals = Removals(changes, reverted)
    standing = [
        ranked
        for ranked in sorted(ranked_items, key=lambda ranked: -ranked.weight)
        if not ranked.item.reverted
        if is_pinned(ranked, pins) or not (ranked.item.kind is Kind.REVERT or removals.undo(ranked))
    ]
    titles = [change.commit.subject for change in earlier[-MOST_GROUPED:]]
    groups = group_items(standing[:MOST_GROUPED], titles)
    groups += [([ranked], 0) for ranked in standing[MOST_GROUPED:]]
    projects = []
    for items, followers in groups:
        origin = _origin(items)
        items.sort(key=lambda ranked: (not is_pinned(ranked, pins), ranked is not origin))
        projects.append(RankedProject(items, followers, mask, is_pinned(items[0], pins)))
    return projects


def _origin(items: Sequence[RankedWorkItem]) -> RankedWorkItem:
    """The item that added the thing which the weightiest one only changes, or else that one."""
    main = next((ranked for ranked in items if ranked.is_telling or ranked.is_security), items[0])
    if not main.is_security:  # "Move to Go 1.24" supersedes "Move to Go 1.23".
        wording = _VERSION.sub("", main.subject)
        steps = [ranked for ranked in items if _VERSION.sub("", ranked.subject) == wording]
        if len({ranked.subject for ranked in steps}) > 1:
            return max(steps, key=lambda ranked: ranked.changes[0].commit.authored_at)
    first = min(items, key=lambda ranked: ranked.changes[0].commit.authored_at)
    is_a_sketch = len(main.changes) > 1 and is_much_larger(main.item.lines, first.item.lines)
    if first.is_telling and first.ref.pull and first.ref.pull == main.ref.pull and not is_a_sketch:
        return first  # What was added to a pull request months later answers its review.
    if first is main or main.is_security or action_of(main.subject) == "add":
        return main
    terms = terms_of(main.subject)
    is_shared = any(terms.get(term) is Strength.SPECIFIC for term in terms_of(first.subject))
    adds_it = first.item.kind is Kind.FEATURE and action_of(first.subject) == "add"
    return first if is_shared and adds_it else main


def is_pinned(ranked: RankedWorkItem, pins: Collection[str | int]) -> bool:
    return bool(pins) and any(ref.sha in pins or ref.pull in pins for ref in ranked.item.commits)


def foremost(projects: Iterable[RankedProject], most: int) -> list[RankedProject]:
    """Pinned projects, then the weightiest. Upkeep does not pad a short list."""
    ordered = sorted(projects, key=lambda project: (not project.is_pinned, -project.weight))[:most]
    telling = [
        project
        for project in ordered
        if project.is_pinned or any(map(_is_worth_telling, project.items))
    ]
    return telling or [p for p in ordered if p.items[0].is_telling][:3] or ordered[:3]


def by_month(projects: Iterable[RankedProject]) -> defaultdict[str, list[RankedProject]]:
    """Each month's part of each project."""
    months: defaultdict[str, list[RankedProject]] = defaultdict(list)
    for project in projects:
        parts: defaultdict[str, list[RankedWorkItem]] = defaultdict(list)
        for ranked in project.items:
            parts[ranked.month].append(ranked)
        for month, items in parts.items():
            is_main = items[0] is project.items[0]
            part = replace(project, items=items)
            months[month].append(part if is_main else replace(part, followers=0, is_pinned=False))
    return months


def _is_worth_telling(ranked: RankedWorkItem) -> bool:
    least = _UPKEEP_WORTH_TELLING if ranked.item.kind in _UPKEEP else _WORTH_TELLING
    return ranked.is_security or (ranked.is_telling and ranked.weight >= least)
