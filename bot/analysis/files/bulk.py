"""Noticing when line counts say more about a folder of unmarked output than about anyone's work."""

from collections import Counter
from collections.abc import Sequence

from bot.analysis.changes import Change

BULK_LINES = 5000  # in the new files of one commit
_MOST_FOLDERS = 3
_NEARLY_ALL = 0.95


def bulk_folders(changes: Sequence[Change]) -> tuple[float, list[str]] | None:
    """The share of added lines that came in bulk, and where they went, if that is most of them."""
    by_folder: Counter[str] = Counter()
    for change in changes:
        if change.lines_added >= BULK_LINES:
            new = [file for file in change.files if file.status == "A"]
            if sum(file.added for file in new) >= BULK_LINES:
                for file in new:
                    by_folder[file.path[: file.path.rfind("/") + 1] or file.path] += file.added
    bulk, added = by_folder.total(), sum(change.lines_added for change in changes)
    if bulk * 2 <= added:
        return None
    return bulk / added, _covering(by_folder, "")


def _covering(by_folder: Counter[str], parent: str) -> list[str]:
    children: Counter[str] = Counter()
    for folder, lines in by_folder.items():
        if folder.startswith(parent):
            name, slash, _ = folder[len(parent) :].partition("/")
            children[parent + name + slash] += lines
    chosen: list[str] = []
    covered = 0
    for child, lines in children.most_common(_MOST_FOLDERS):
        if covered < _NEARLY_ALL * children.total():
            chosen.append(child)
            covered += lines
    if len(chosen) == 1 and chosen[0] != parent and chosen[0].endswith("/"):
        deeper = _covering(by_folder, chosen[0])
        return deeper if len(deeper) == 1 else chosen
    return chosen
