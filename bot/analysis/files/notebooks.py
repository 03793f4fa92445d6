"""The lines of a Jupyter notebook that someone typed, apart from its outputs and metadata."""

from collections import Counter

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.facts import FileChange


class _Cell(Struct):
    source: str | list[str] = ""
    input: str | list[str] = ""  # a code cell's source, before version 4 of the format


class _Notebook(Struct):
    cells: list[_Cell] = []
    worksheets: list["_Notebook"] = []


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def source_lines(data: bytes) -> Counter[int] | None:
    """How often each line of the cells occurs, by its hash. None if this is no valid notebook."""
    try:
        notebook = msgspec.json.decode(data.removeprefix(b"\xef\xbb\xbf"), type=_Notebook)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    cells = (cell for sheet in (notebook, *notebook.worksheets) for cell in sheet.cells)
    texts = ("".join(cell.source or cell.input) for cell in cells)
    return Counter(hash(line) for text in texts for line in text.splitlines())


def without_output(
    file: FileChange, before: Counter[int] | None, after: Counter[int] | None
) -> FileChange:
    """Count only the source lines that came or went. None did, if a version cannot be read."""
    added = deleted = 0
    if before is not None and after is not None:
        # A notebook that is saved on one line has more source lines than git counts.
        added = min((after - before).total(), file.added)
        deleted = min((before - after).total(), file.deleted)
    output = file.added + file.deleted - added - deleted
    return replace(file, added=added, deleted=deleted, output_lines=output)
