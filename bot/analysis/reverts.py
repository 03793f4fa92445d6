"""Which changes a revert undid."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable

from bot.analysis.changes import Change
from bot.analysis.subjects import without_pull_number

_SHORT = 7
_NAMESAKES = 20
_COMMIT = re.compile(r"\b[Rr]everts? (?:commit )?([0-9a-f]{7,64})\b")
_PULL = re.compile(r"^(?:This )?[Rr]everts? (?:PR )?(?:[\w.-]+/[\w.-]+)?#(\d{1,9})\b", re.M)
_QUOTED = re.compile(r"(?:revert|back out)(?: D\d+)?:? [\"“]?(.+)", re.I)


def undone(changes: Iterable[Change], reverts: Iterable[Change]) -> dict[str, Change]:
    """The revert that still stands against each undone change, by sha.

    A revert that was itself reverted undoes nothing.
    """
    newest_first = sorted(
        {revert.sha: revert for revert in reverts}.values(),
        key=lambda revert: (-_landed(revert), revert.sha),
    )
    if not newest_first:
        return {}
    index: defaultdict[str | int, list[Change]] = defaultdict(list)
    for change in sorted((*changes, *newest_first), key=_landed):
        index[change.sha[:_SHORT]].append(change)
        index[_bare(change.commit.subject)].append(change)
        if change.pull:
            index[change.pull.number].append(change)
    standing: dict[str, Change] = {}
    for revert in newest_first:
        if revert.sha not in standing:
            standing |= {target.sha: revert for target in _targets(revert, index)}
    return standing


def _targets(revert: Change, index: dict[str | int, list[Change]]) -> list[Change]:
    """Find what a revert undid: by the sha in its message, else a pull request, else a subject."""
    message = f"{revert.commit.subject}\n{revert.commit.body}"
    named = [
        change
        for sha in _COMMIT.findall(message)
        for change in index.get(sha[:_SHORT], ())
        if change.sha.startswith(sha)
    ]
    if pulls := _PULL.findall(message):
        named = named or [change for pull in pulls for change in index.get(int(pull), ())]
    elif not named and (quoted := _QUOTED.match(revert.commit.subject)):
        # The sha in a message is stale after a rebase, so the subject is still worth a try.
        paths = {file.path for file in revert.files}
        namesakes = index.get(_bare(quoted[1]), [])
        end = bisect_right(namesakes, _landed(revert), key=_landed)
        named = [
            change
            for change in namesakes[max(end - _NAMESAKES, 0) : end]
            if not paths or any(file.path in paths for file in change.files)
        ][-1:]
    return [change for change in named if change.sha != revert.sha]


def _bare(subject: str) -> str:
    return without_pull_number(without_pull_number(subject).rstrip('"”'))


def _landed(change: Change) -> int:
    return change.commit.committed_at
