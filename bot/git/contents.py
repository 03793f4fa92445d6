"""Reading the files whose content can change how their lines are counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from functools import lru_cache
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from bot.analysis.facts import FileChange
from bot.analysis.files.content import HEAD_BYTES, LFS_POINTER, judge_content
from bot.analysis.files.languages import needs_content
from bot.analysis.files.notebooks import is_notebook, source_lines, without_output
from bot.analysis.files.rules import built_in_rule
from bot.git.objects import Git

LARGEST_FILE_BYTES = 64 << 20
# Most versions of a file come from small edits, and reading them all is slow. So an edit below
# this size is not read, and is judged by the same file at the tip.
LARGE_EDIT_LINES = 200

# A file's change, with the ids of its old and new blobs. An id is empty where there is no file.
Versions = tuple[FileChange, str, str]

# By path and blob. A file that was never edited is asked about at the tip, and where it began.
_JUDGED: WeakKeyDictionary[Git, dict[tuple[str, str], str]] = WeakKeyDictionary()


class Reading(Enum):
    """Which versions of a file are read."""

    NEVER = auto()  # its name excludes it already
    AT_TIMES = auto()  # when it is added, deleted or much changed, and at the tip
    ALWAYS = auto()


def is_worth_reading(file: FileChange) -> bool:
    lines = file.added + file.deleted
    if file.is_link or not lines:
        return False
    reading = reading_of(file.path)
    if reading is Reading.AT_TIMES:
        return file.status in ("A", "D") or lines >= LARGE_EDIT_LINES
    return reading is Reading.ALWAYS


@lru_cache(maxsize=1 << 15)
def reading_of(path: str) -> Reading:
    if is_notebook(path):
        return Reading.ALWAYS
    # Stored facts may not depend on the repository's settings, so only the fixed rules apply.
    if built_in_rule(path, {}):
        return Reading.NEVER
    return Reading.ALWAYS if needs_content(path) else Reading.AT_TIMES


def with_content(git: Git, changes: Sequence[Versions]) -> list[FileChange]:
    """The same changes with what their content says, and a notebook's without its output."""
    notebooks = [blob for file, *blobs in changes if is_notebook(file.path) for blob in blobs]
    sources: dict[str, Counter[int] | None] = {"": Counter()}
    pointers = set()
    for blob, data in git.read_blobs(filter(None, notebooks), LARGEST_FILE_BYTES):
        sources[blob] = None if data is None else source_lines(data)
        if data and judge_content("", data) == LFS_POINTER:
            pointers.add(blob)
    others = ((file.path, new or old) for file, old, new in changes if not is_notebook(file.path))
    verdicts = {(path, blob): verdict for path, blob, verdict in judge_blobs(git, others)}

    def judged(file: FileChange, old: str, new: str) -> FileChange:
        if not is_notebook(file.path):
            return replace(file, content=verdicts[file.path, new or old])
        if (new or old) in pointers:
            return replace(file, content=LFS_POINTER)
        return replace(without_output(file, sources[old], sources[new]), content="")

    return [judged(*change) for change in changes]


def judge_blobs(
    git: Git, files: Iterable[tuple[str, str]]
) -> Iterator[tuple[str, str, str | None]]:
    """Each path and blob, with `judge_content` of it, or None if it is absent or too large."""
    judged = _JUDGED.setdefault(git, {})
    paths: defaultdict[str, set[str]] = defaultdict(set)
    for path, blob in files:
        if (path, blob) in judged:
            yield path, blob, judged[path, blob]
        else:
            paths[blob].add(path)
    for blob, head in git.read_blobs(paths, LARGEST_FILE_BYTES, HEAD_BYTES):
        for path in paths[blob]:
            if head is not None:
                judged[path, blob] = judge_content(path, head)
            yield path, blob, None if head is None else judged[path, blob]
