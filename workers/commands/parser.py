"""Finds the `/profile` commands in a comment."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from enum import StrEnum

from markdown_it import MarkdownIt
from markdown_it.token import Token
from msgspec import Struct

from bot.analysis.period import Period
from bot.errors import InputError

MAX_COMMANDS = 5
MAX_COMMENT_LENGTH = 65_536  # GitHub's own limit

_COMMAND = re.compile(r"/profile(?:\s+(.*))?", re.IGNORECASE | re.ASCII)
_LOGIN = re.compile(r"@([a-z0-9][a-z0-9_-]{0,38}(?:\[bot\])?)")
_QUOTING_TAG = re.compile(r"<(/?)(?:blockquote|code|pre)\b[^<>]*>", re.IGNORECASE)
_MARKDOWN = MarkdownIt("commonmark").disable(["emphasis", "entity", "escape", "image", "link"])


class Verb(StrEnum):
    AUTHOR = "refresh"
    ME = "me"
    PERSON = "person"
    SUMMARY = "summary"
    GIST = "gist"
    QUALITY = "quality"
    QUALITY_OFF = "quality off"
    SUBSCRIBE = "subscribe"
    UNSUBSCRIBE = "unsubscribe"
    HIDE = "hide"
    SHOW = "show"
    HELP = "help"
    BAD_MONTH = "bad month"
    UNKNOWN = "unknown"


_SPELLED = {
    verb.value: verb for verb in Verb if verb not in (Verb.PERSON, Verb.BAD_MONTH, Verb.UNKNOWN)
}


class Request(Struct, frozen=True):
    verb: Verb
    argument: str = ""  # a login, a month, or for an unknown command the nearest known one


def parse(comment: str) -> list[Request]:
    """Each distinct command that has a line to itself, outside quotes and code."""
    matches = (_COMMAND.fullmatch(line) for line in _plain_lines(comment[:MAX_COMMENT_LENGTH]))
    requests: list[Request] = []
    for match in filter(None, matches):
        request = _request((match[1] or "").lower().split())
        if request not in requests:
            requests.append(request)
        if len(requests) == MAX_COMMANDS:
            break
    return requests


def _request(words: list[str]) -> Request:
    phrase = " ".join(words)
    if not words:
        return Request(Verb.AUTHOR)
    if phrase in _SPELLED:
        return Request(_SPELLED[phrase])
    if phrase == "quality on":
        return Request(Verb.QUALITY)
    if login := _LOGIN.fullmatch(phrase):
        return Request(Verb.PERSON, login[1])
    if words[0] == "summary":
        try:
            return Request(Verb.SUMMARY, Period.of_month(" ".join(words[1:])).month or "")
        except InputError:
            return Request(Verb.BAD_MONTH)
    nearest = get_close_matches(phrase[:40], _SPELLED, 1) or get_close_matches(
        words[0][:40], _SPELLED, 1
    )
    return Request(Verb.UNKNOWN, nearest[0] if nearest else "")


def _plain_lines(comment: str) -> Iterator[str]:
    """The lines of paragraphs that stand in no quote, list, code or HTML comment."""
    quoting = 0  # HTML elements that are open
    for block in _MARKDOWN.parse(comment):
        if block.type == "html_block":
            quoting = _quoting_after(block, quoting)
        if block.type != "inline":
            continue
        line = ""
        for token in block.children or ():
            if token.type in ("softbreak", "hardbreak"):
                yield line.strip()
                line = ""
            elif token.type == "text" and block.level == 1 and not quoting:
                line += token.content
            else:
                if token.type == "html_inline":
                    quoting = _quoting_after(token, quoting)
                line += "`"  # whatever it was, it is no part of a command
        yield line.strip()


def _quoting_after(html: Token, depth: int) -> int:
    for closing in _QUOTING_TAG.findall(html.content):
        depth = max(depth - 1, 0) if closing else depth + 1
    return depth
