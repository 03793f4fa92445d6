"""The prose and tables in a commit's body or a pull request's description."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from msgspec import Struct

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

LONGEST_READ = 4000

_FOLDED = re.compile(r"<!--.*?(?:-->|\Z)|<details.*?(?:</details>|\Z)", re.DOTALL)
_LABEL = re.compile(
    r"\*\*(?P<bold>[^*\n]{1,60})\*\*(?::|$)|\*\*(?P<closed>[^*\n]{1,40}):\*\*"
    r"|(?P<plain>(?i:summary|description|context|motivation|why|what|problem|solution|background"
    r"|tl;?dr|test(?:s|ing| plan)?|notes?|changes|examples?|before|after|release notes))(?::|$)"
)
_NOT_PROSE = re.compile(
    r"\[[ xX]?\] |[\w]+(?:-\w+)+: |(?:cc|co-?authored.by)\b|bypass-|[|<@!$#]|[-=_]{3}|\[\w+\]:? "
    r"|(?:differential revision|reviewed by|pull request(?: resolved)?|refs?|related|see|bug):"
    r"|(?:fix(?:es|ed)?|close[sd]?|resolve[sd]?|refs?|issue|related to|part of)"
    r":? +\S*(?:#|/)\d+\W*$"
    r"|\(cherry picked|stack from|imported from|\W{0,3}generated with",
    re.IGNORECASE,
)
_LINK = re.compile(r"(?<![\w!])\[([^\[\]]{1,200})\](?:\([^()\s]*\)|\[[^\[\]]*\])|\[(`[^`\]]+`)\]")
_EMPHASIS = re.compile(r"(?<![\w*`])(\*\*?)(?=[\w`])([^*]{1,200}?)(?<=\S)\1(?![\w*])")
_STRESS = re.compile(r"(?<= )_([a-z]+)_(?=[ ,.])")
_NUMBER_LINK = re.compile(r"\[(\d{1,9})\]\(\S{1,200}/(?:pull|issues)/\1\)")
# Sphinx's roles, in reST and in MyST. A tilde asks for a name without its module.
_NUMBER_ROLE = re.compile(r"(?::(?:pull|pr|issue|gh):|\{(?:pull|pr|issue)\})`#?(\d{1,9})`")
_ROLE = re.compile(
    r"(?<![\w`])(?:(?::\w+){1,2}: ?|\{\w+(?::\w+)?\})`(?:~(?:\w{0,60}\.){0,9}|[!.](?=\w))?"
)
# A changelog's role for an entry that has no issue, as in :bug:`-`.
_EMPTY_ROLE = re.compile(r":[a-z]{1,12}:`-[a-z ]{0,12}` ?")
_ROLES_TARGET = re.compile(r"(?<=:`)([^`<>]{1,200}) <[^`<>\s]{1,300}>`")
_REST_LINK = re.compile(r"`([^`<>]{1,200}) <[^`<>\s]{1,300}>`_{1,2}")
_SENTENCE_END = re.compile(
    r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<!\bal\.)(?<!\bcf\.)(?<!\.\.)"
    r" (?=[A-Z`\"“]|[a-z]\w*[_A-Z.(]\w)|(?<=[。！？])"
)
_UNWRAPPED_LINE = 50


class Passage(Struct, frozen=True):
    """A paragraph, an item of a list, or a table."""

    heading: str  # of its section, in lower case
    text: str = ""  # on one line; backticks still mark its code
    is_listed: bool = False
    rows: tuple[tuple[str, ...], ...] = ()  # a table's, its header first


def passages_of(text: str) -> Iterator[Passage]:
    """Leaves out code blocks, quotations, comments, checklists and trailers."""
    heading = ""
    inside: list[str] = []
    rows: list[list[str]] = []
    for token in _parser().parse(_FOLDED.sub("", _start_of(text))):
        if token.nesting > 0:
            inside.append(token.tag)
            rows += [[]] * (token.tag == "tr")
        elif token.nesting < 0 and inside.pop() == "table":
            yield Passage(heading, rows=tuple(map(tuple, rows)))
            rows = []
        elif token.type != "inline" or "blockquote" in inside:
            continue
        elif "table" in inside:
            rows[-1].append(without_markup(token.content))
        elif inside[-1] != "p":
            heading = token.content.lower()
        else:
            for label, words in _paragraphs(token.content):
                heading = label or heading
                if words:
                    yield Passage(heading, without_markup(words), is_listed="li" in inside)


def sentences_of(text: str) -> list[str]:
    found: list[str] = []
    for part in filter(None, _SENTENCE_END.split(text)):
        # A full stop within brackets or code ends no sentence.
        if found and not is_balanced(found[-1]):
            found[-1] += f" {part}"
        else:
            found.append(part)
    return found


def is_balanced(text: str) -> bool:
    return text.count("(") == text.count(")") and not (text.count("`") % 2 or text.count('"') % 2)


def without_markup(text: str) -> str:
    """Links and emphasis become their words."""
    text = _NUMBER_ROLE.sub(r"#\1", _REST_LINK.sub(r"\1", text).replace("``", "`"))
    text = _NUMBER_LINK.sub(r"[#\1]", _ROLES_TARGET.sub(r"\1`", text))
    text = _LINK.sub(r"\1\2", _ROLE.sub("`", _EMPTY_ROLE.sub("", text)))
    return _STRESS.sub(r"\1", _EMPHASIS.sub(r"\2", text)).strip()


def _start_of(text: str) -> str:
    """Whole paragraphs only, so that no sentence is quoted in part."""
    return text if len(text) < LONGEST_READ else text[:LONGEST_READ].rpartition("\n\n")[0]


def _paragraphs(block: str) -> Iterator[tuple[str, str]]:
    """Markdown joins lines that people meant apart. Yields each run's label, if any, and words."""
    label, words, previous = "", list[str](), ""
    for line in map(str.strip, block.split("\n")):
        labelled = _LABEL.match(line)
        line = line[labelled.end() :].lstrip() if labelled else line
        is_prose = not _NOT_PROSE.match(line) or (
            len(previous) >= _UNWRAPPED_LINE and line[0] in "#<@"
        )
        # A short line was not wrapped, so a capital after it starts something new.
        starts_anew = len(previous) < _UNWRAPPED_LINE and line[:1].isupper() and line[1:2].islower()
        if labelled or not is_prose or (starts_anew and not previous.endswith((".", ","))):
            yield label, " ".join(words)
            label, words = labelled[labelled.lastgroup or 0].lower() if labelled else "", []
        previous = line if is_prose else ""
        words += [line] * bool(previous)
    yield label, " ".join(words)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most commands never need it

    # Blocks only: Markdown's inline rules would take `__init__` for bold, and `<T>` for a tag.
    return MarkdownIt("commonmark").enable("table").disable("inline")
