"""Which fixes and reverts count against a change."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.kinds.roles import role_of
from bot.analysis.reverts import undone
from bot.analysis.work_items import group
from bot.quality.metrics.marks import Mark, Marks
from bot.quality.metrics.origins import PROSE_ROLES


def could_break(change: Change) -> bool:
    """No fix is traced to prose, so it would score for nothing. A revert restores others' lines."""
    return change.kind is not Kind.REVERT and (
        not change.commit.lines_known
        or any(
            (file.added or file.deleted) and role_of(file.path) not in PROSE_ROLES
            for file in change.files
        )
    )


def reverted(changes: Sequence[Change], reverts: Sequence[Change]) -> list[tuple[str, Change]]:
    """Each change that was reverted, even if it came back later, with its revert."""
    while relands := {reland.sha for reland in undone((), reverts).values()}:
        reverts = [revert for revert in reverts if revert.sha not in relands]
    return list(undone(changes, reverts).items())


def judge(
    sample: Sequence[Change],
    own: Sequence[Change],
    charges: Iterable[tuple[str, Change]],
    doubted: Collection[str],
    fixes: int,
) -> Marks:
    """`charges` pair a sha with a fix or revert of it, and `own` is the work around the sample.

    A doubted change has a later fix that could not be traced, so it is given no benefit.
    """
    by_sha = {change.sha: change for change in sample}
    pairs = [(by_sha[sha], cause) for sha, cause in charges if sha in by_sha]
    pairs.sort(key=lambda pair: (pair[1].commit.committed_at, pair[1].sha))
    by_their_author = [cause for change, cause in pairs if cause.author == change.author]
    items = _items([*own, *by_their_author]) if by_their_author else {}
    causes: dict[str, Change] = {}
    for change, cause in pairs:
        if not _is_touch_up(change, cause, items):
            causes.setdefault(change.sha, cause)
    marks = tuple(
        Mark(change, float(change.sha not in causes), causes.get(change.sha))
        for change in sample
        if change.sha in causes or (change.commit.lines_known and change.sha not in doubted)
    )
    return Marks(marks, len(sample) - len(marks), fixes)


def _items(changes: Iterable[Change]) -> dict[str, int]:
    items = group({change.sha: change for change in changes}.values())
    return {change.sha: index for index, item in enumerate(items) for change in item.changes}


def _is_touch_up(change: Change, cause: Change, items: Mapping[str, int]) -> bool:
    if change.pull and cause.pull and change.pull.number == cause.pull.number:
        return True
    return cause.sha in items and items[cause.sha] == items.get(change.sha)
