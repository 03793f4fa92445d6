"""Turns work items into what readers see, and ranks them by how much they matter."""

import re
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind
from bot.analysis.work_items import WorkItem
from bot.profile.areas import area_of
from bot.profile.hidden import Mask
from bot.profile.importance import is_security_fix, weight_of
from bot.profile.model import ShownWorkItem
from bot.profile.projects.terms import names_something
from bot.profile.results import result_among
from bot.profile.sanitize import public
from bot.profile.spans import Ref
from bot.profile.titles import only_makes_a_release, title_of

DELIVERED = (Kind.FEATURE, Kind.PERFORMANCE)
_TIER = {Kind.FEATURE: 0, Kind.PERFORMANCE: 0, Kind.FIX: 1, Kind.CHORE: 3, Kind.REVERT: 4}
# A title that names nothing tells a reader little, however large the work.
_WITHOUT_A_TITLE = -3
_CODE = re.compile(r"`([^`\n]+)`")


class RankedWorkItem(Struct, frozen=True, gc=False):
    """A shown work item, with what is needed to rank it and to find its project."""

    item: ShownWorkItem
    month: str
    changes: Sequence[Change]  # the lead first; none by anyone hidden
    weight: float  # orders one list of work; it is never shown, and never compares people
    is_telling: bool  # false for a title that names nothing, or was made from file names
    is_security: bool
    work: WorkItem  # with hidden people's changes too; not fit to show

    @property
    def ref(self) -> Ref:
        return self.item.commits[0]

    @property
    def subject(self) -> str:
        """The author's own title, without tags and scope. It is not fit to show."""
        return self.work.subject.text


class Story(Struct, frozen=True):
    """One person's work items that may be named, by their part in them."""

    begun: list[RankedWorkItem] = field(default_factory=list)
    continued: list[RankedWorkItem] = field(default_factory=list)  # begun, and counted, earlier
    assisted: list[RankedWorkItem] = field(
        default_factory=list
    )  # others' work that they co-authored
    lookalikes: set[Person] = field(default_factory=set)  # co-authors who may be themselves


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
    is_specific = is_specific and names_something(title) and not only_makes_a_release(work)
    revert = _standing_revert(work, undone)
    title, result = mask.title(title, lead), result_among(changes, mask)
    as_written = f"{lead.commit.subject}\n{lead.pull.title if lead.pull else ''}"
    item = ShownWorkItem(
        kind=work.kind,
        title=title,
        code=tuple(part for part in _CODE.findall(as_written) if part in title),
        commits=tuple(map(ref_of, changes)),
        area=area and mask.text(public(area)),
        lines=sum(change.lines for change in changes),
        result=result.text if result else None,
        reverted_by=ref_of(revert) if revert and not revert.author.is_hidden else None,
        people=_people(changes),
        reverted=revert is not None,
    )
    is_security = is_security_fix(work, changes)
    weight = weight_of(item, work.subject, changes, is_security=is_security)
    weight += 0 if is_specific or is_security else _WITHOUT_A_TITLE
    return RankedWorkItem(item, work.month, changes, weight, is_specific, is_security, work)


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
