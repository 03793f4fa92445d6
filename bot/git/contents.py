"""Reading the files whose content can change how their lines are counted."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from bot.analysis.facts import FileChange
from bot.analysis.files.content import HEAD_BYTES, LFS_POINTER, judge_content
from bot.analysis.files.languages import needs_content
from bot.analysis.files.notebooks import is_notebook, source_lines, without_output
from bot.git.objects import Git

LARGEST_FILE_BYTES = 64 << 20
# Reading every version of every file would cost a sixth more. So an edit below this size is not
# read, and is judged by the same file at the tip.
LARGE_EDIT_LINES = 200

# A file's change, with the ids of its old and new blobs. An id is empty where there is no file.
Versions = tuple[FileChange, str, str]


def is_worth_reading(file: FileChange) -> bool:
    lines = file.added + file.deleted
    if file.is_link or not lines:
        return False
    return file.status in ("A", "D") or lines >= LARGE_EDIT_LINES or is_always_read(file.path)


@lru_cache(maxsize=1 << 14)
def is_always_read(path: str) -> bool:
    return is_notebook(path) or needs_content(path)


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
    git: Git, files: Iterable[tuple[str, str]], max_bytes: int = LARGEST_FILE_BYTES
) -> Iterator[tuple[str, str, str | None]]:
    """Each path and blob, with `judge_content` of it, or None if it is absent or too large."""
    paths: defaultdict[str, set[str]] = defaultdict(set)
    for path, blob in files:
        paths[blob].add(path)
    for blob, head in git.read_blobs(paths, max_bytes, HEAD_BYTES):
        for path in paths[blob]:
            yield path, blob, None if head is None else judge_content(path, head)
