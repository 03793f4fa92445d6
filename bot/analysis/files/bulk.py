"""Finding bulk additions, such as unmarked generated files, that dominate the line counts."""

from collections import Counter
from collections.abc import Iterator, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import FileChange

BULK_LINES = 5000  # in the new files of one commit
BULK_FILES = 500
_FILLED_LINES = 100  # a file that gains this many and loses none is as good as new
_MOST_FOLDERS = 3
_NEARLY_ALL = 0.95


def bulk_folders(changes: Sequence[Change]) -> tuple[float, list[str]] | None:
    """The share of added lines that came in bulk, and where they went, if that is most of them."""
    by_folder: Counter[str] = Counter()
    bulk = 0
    for change, new in _bulk_additions(changes):
        bulk += sum(file.added for file in new)
        for file in () if change.author.is_hidden else new:
            by_folder[file.path[: file.path.rfind("/") + 1] or file.path] += file.added
    added = sum(change.lines_added for change in changes)
    if bulk * 2 <= added:
        return None
    return bulk / added, _main_folders(by_folder)


def _bulk_additions(changes: Sequence[Change]) -> Iterator[tuple[Change, list[FileChange]]]:
    """New files in a huge commit, or among very many in one folder that nobody ever edits."""
    created: Counter[str] = Counter()
    edited: Counter[str] = Counter()
    for change in changes:
        for file in change.files:
            if file.status in ("A", "M"):
                (created if file.status == "A" else edited)[file.path.partition("/")[0]] += 1
    untouched = {top for top, n in created.items() if n >= BULK_FILES and edited[top] * 10 < n}
    for change in changes:
        if untouched or change.lines_added >= BULK_LINES:
            new = [file for file in change.files if _is_new(file)]
            if sum(file.added for file in new) < BULK_LINES:
                new = [file for file in new if file.path.partition("/")[0] in untouched]
            yield change, new


def _is_new(file: FileChange) -> bool:
    return file.status == "A" or (file.added >= _FILLED_LINES and not file.deleted)


def _main_folders(by_folder: Counter[str]) -> list[str]:
    """The top folders that hold nearly all the lines; if one does, its deepest such subfolder."""
    chosen = _largest_children(by_folder, "")
    while len(chosen) == 1 and chosen[0].endswith("/"):
        deeper = _largest_children(by_folder, chosen[0])
        if len(deeper) != 1 or deeper == chosen:
            break
        chosen = deeper
    return chosen


def _largest_children(by_folder: Counter[str], parent: str) -> list[str]:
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
    return chosen
