"""The public functions and types that a source file defines, and what its docs say of each."""

import re
from collections.abc import Iterator
from functools import cache

from bot.analysis.facts import Definition

LONGEST_DOC = 300

_NAME = r"(?P<name>[A-Za-z]\w{0,80})"
_MODIFIERS = r"(?:(?:static|final|abstract|sealed|open|data|async|suspend|partial|enum) +){0,4}"
_FUNCTION = r"(?:[\w:<>\[\],.?*&]{1,80} +){1,5}[*&]?(?P<function>[A-Za-z]\w{0,80})\("
_SCRIPT = (
    r"export +(?:(?:default|declare|abstract|async) +){0,3}"
    rf"(?:function\*?|class|interface|type|enum|const) +{_NAME}"
)
_HEADER = (
    rf"(?:class|struct|enum class|enum) +(?:[A-Z_]{{3,40}} +)?{_NAME}\b[^;\n]{{0,200}}$"
    rf"|(?!static |return |else |typedef |using ){_FUNCTION}"
)
# How a public definition starts its line, by the file's ending.
_STARTS = {
    "py": rf"(?: {{4}})?(?:async +)?(?:def|class) +{_NAME}",
    "go": r"(?:func +(?:\([^)\n]{1,80}\) +)?|type +)(?P<name>[A-Z]\w{0,80})",
    "rs": r" {0,4}pub +(?:(?:const|async|unsafe) +){0,3}"
    rf"(?:fn|struct|enum|trait|type) +{_NAME}",
    "js jsx mjs ts tsx mts": _SCRIPT,
    "java cs": rf"[ \t]{{0,8}}public +{_MODIFIERS}"
    rf"(?:(?:class|interface|record|struct|enum) +{_NAME}|{_FUNCTION})",
    "kt scala": rf" {{0,4}}(?:public +)?{_MODIFIERS}"
    rf"(?:fun|def|class|interface|object|trait) +{_NAME}",
    "swift": rf" {{0,4}}(?:public|open) +{_MODIFIERS}(?:func|class|struct|enum|protocol) +{_NAME}",
    "rb": rf" {{0,6}}(?:def +(?:self\.)?|class +){_NAME}",
    "php": rf" {{0,4}}(?:public +)?{_MODIFIERS}(?:function|class|interface|trait) +{_NAME}",
    "h hpp hh cuh": _HEADER,
}
_START_BY_ENDING = {ending: start for key, start in _STARTS.items() for ending in key.split()}
_PRIVATE_PATH = re.compile(r"(?:^|/)(?:internal|private|detail|scripts?)/")
_DOCSTRING = re.compile(
    r""":[ \t]*(?:#.*)?\r?\n\s*(?:[rRuU]?(\"{3}|'{3})((?s:.){0,1000}?)(?:\1|\Z))?"""
)
_COMMENT = re.compile(r"\s*(?:/\*[*!]?|\*/|\*|//[/!]?|#(?= |$))(.*)")
_ANNOTATION = re.compile(r"\s*(?:@\w|#\[|\[\w|template ?<)")
_DOC_MARKUP = re.compile(r"[@\\]brief\b|</?(?:summary|p|code|c)>|\{@\w+ +#?([^{}]*)\}")
_LINKED_NAME = re.compile(r"(?<= )\[([A-Z][\w.]*)\](?![(\[])")
_END_OF_SUMMARY = re.compile(r"\n\s*(?:\n|[@\\]\w|:\w+.*:|<\w|(?:Args|Arguments|Returns):)")
_NEARBY_CHARACTERS = 3000


def has_definitions(path: str) -> bool:
    """Whether the file is in a language that is read, and in no private folder."""
    return path.rpartition(".")[2] in _START_BY_ENDING and not _PRIVATE_PATH.search(path)


def new_definitions(path: str, source: str, before: str = "") -> Iterator[Definition]:
    """Those in `source` whose names `before` did not define, in the file's order."""
    ending = path.rpartition(".")[2]
    start = _compiled(_START_BY_ENDING[ending])
    source = "\n" + source
    known = {found[found.lastgroup or 0] for found in start.finditer("\n" + before)}
    for found in start.finditer(source):
        if (name := found[found.lastgroup or 0]) not in known:
            known.add(name)
            doc = (
                _docstring(source, found.end()) if ending == "py" else _above(source, found.start())
            )
            doc = _LINKED_NAME.sub(r"\1", doc)
            summary = _END_OF_SUMMARY.split(_DOC_MARKUP.sub(r"\1", doc).strip(), maxsplit=1)[0]
            yield Definition(name, " ".join(summary.split())[:LONGEST_DOC])


def _docstring(source: str, position: int) -> str:
    found = _DOCSTRING.search(source[position : position + _NEARBY_CHARACTERS])
    return (found[2] or "") if found else ""


def _above(source: str, position: int) -> str:
    """The comment that ends just above a line, annotations aside."""
    comment: list[str] = []
    for line in reversed(source[max(position - _NEARBY_CHARACTERS, 0) : position].split("\n")):
        if found := _COMMENT.match(line.rstrip()):
            comment.append(found[1].removesuffix("*/"))
        elif comment or not _ANNOTATION.match(line):
            return "\n".join(reversed(comment))
    return ""  # it began further up than was read


@cache
def _compiled(start: str) -> re.Pattern[str]:
    # A leading literal lets the search skip from line to line.
    return re.compile(rf"\n(?:{start})", re.MULTILINE)
