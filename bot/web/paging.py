"""One page of a long list."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from flask import request

from bot.errors import InputError

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Page(Generic[Entry]):
    entries: Sequence[Entry]
    total: int
    number: int
    last: int
    previous: str | None
    next: str | None


def requested_page(entries: Sequence[Entry], size: int, anchor: str = "") -> Page[Entry]:
    """A page past the end gives the last one, since lists shrink after they are linked to."""
    asked = request.args.get("page") or "1"
    if not (asked.isascii() and asked.isdecimal() and len(asked) < 10 and int(asked)):
        raise InputError("The page must be a number, from 1 up.")
    last = max(math.ceil(len(entries) / size), 1)
    number = min(int(asked), last)

    def link(to: int) -> str | None:
        query = urlencode({**request.args.to_dict(), "page": to})
        return f"?{query}{anchor}" if 1 <= to <= last else None

    shown = entries[(number - 1) * size : number * size]
    return Page(shown, len(entries), number, last, link(number - 1), link(number + 1))
