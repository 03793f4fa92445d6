"""Groups related commits into work items.

Commits are grouped for one author and one month at a time, and a group may then join one of the
month before. So an item counts once, in the month that it began, and a month's figures depend on
that month and the one before alone: they are the same in a profile and in a summary.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.period import shift_month
from bot.analysis.runs import Run, Runs, runs_of_pulls
from bot.analysis.subjects import Subject, parse
from bot.analysis.words import has_topic


class WorkItem(Struct, frozen=True, gc=False):
    kind: Kind
    changes: tuple[Change, ...]  # oldest first
    lead: Change  # the one that best stands for the item
    subject: Subject  # of its pull request where that is known, else of the lead
    month: str  # in which it began, and counts


def group(changes: Iterable[Change]) -> list[WorkItem]:
    return join_shared(group_by_author(changes))


def group_after(
    earlier: Sequence[Change], changes: Sequence[Change]
) -> tuple[list[WorkItem], list[WorkItem]]:
    """Each person's items that begin among `changes`, and those that began earlier."""
    if not earlier:
        return group_by_author(changes), []
    # A period may start in the middle of a month, and what came before that is no part of it.
    start = min((change.month for change in changes), default="9999-99")
    items = group_by_author([*(change for change in earlier if change.month < start), *changes])
    return [i for i in items if i.month >= start], [i for i in items if i.month < start]


def group_by_author(changes: Iterable[Change]) -> list[WorkItem]:
    """Each person's own items, oldest first. A release's pull request neither joins nor titles."""
    by_author_month: defaultdict[tuple[str, str, str], list[Change]] = defaultdict(list)
    for change in changes:
        by_author_month[change.repository.name, change.author.slug, change.month].append(
            replace(change, pull=None) if change.pull and change.pull.is_integration else change
        )
    items: list[tuple[Kind, list[Change], Change, Subject, str]] = []
    owners: dict[Run, list[Change]] = {}
    before, before_key = Runs(), ("", "", "")
    for key in sorted(by_author_month):
        repository, author, month = key
        follows = before_key == (repository, author, shift_month(month, -1))
        runs = Runs()
        for run in runs_of_pulls(by_author_month[key]):
            runs.add(run)
        for run in runs:
            if follows and (origin := before.continued_by(run)):
                owners[run] = owners[origin]
            else:
                owners[run] = []
                items.append((run.kind, owners[run], run.lead, run.subject, month))
            owners[run].extend(run.changes)
        before, before_key = runs, key
        owners = {run: owners[run] for run in runs}  # lets older runs and their paths go
    found = [_item(*each) for each in items]
    return sorted(found, key=lambda item: _when(item.changes[0]))


def join_shared(items: Iterable[WorkItem]) -> list[WorkItem]:
    """A pull request that several people wrote is an item for each, but one for the repository."""
    shared: defaultdict[object, list[WorkItem]] = defaultdict(list)
    for item in items:
        lead = item.lead
        shared[
            lead.repository.name, lead.pull.number if lead.pull else lead.sha, item.month
        ].append(item)
    return [parts[0] if len(parts) == 1 else _joined(parts) for parts in shared.values()]


def _joined(parts: list[WorkItem]) -> WorkItem:
    main = max(parts, key=lambda p: (p.kind is Kind.FEATURE, p.kind is Kind.FIX, p.lead.lines))
    changes = [change for part in parts for change in part.changes]
    return _item(main.kind, changes, main.lead, main.subject, main.month)


def _item(
    kind: Kind, changes: list[Change], lead: Change, subject: Subject, month: str
) -> WorkItem:
    """A pull request's title also covers its commits of the next month, and other people's."""
    pull = lead.pull
    if pull and len(changes) > 1 and not lead.commit.is_reland:
        others = (c.pull.number for c in changes if c.pull and c is not lead)
        title = parse(pull.own_title, "", lead.conventions) if pull.number in others else None
        if title and has_topic(title.text):
            subject = subject.retitled(title)
    return WorkItem(kind, _oldest_first(changes), lead, subject, month)


def _oldest_first(changes: list[Change]) -> tuple[Change, ...]:
    return tuple(sorted(changes, key=_when) if len(changes) > 1 else changes)


def _when(change: Change) -> int:
    return change.commit.authored_at
