"""Kinds that people stated themselves, in a message or in a pull request's labels."""

import re
from collections.abc import Iterable

from bot.analysis.facts import Kind
from bot.analysis.kinds.names import kind_named
from bot.analysis.subjects import parse

_LABEL_GROUP = re.compile(
    r"^\W*(?:type|kind|category|pr|pr[ -]type|changelog|[ct])\s*[:/_-]+\s*", re.I
)
_EMOJI_CODE = re.compile(r":[a-z_]+:")


def declared_kind(subject: str, body: str = "") -> Kind | None:
    return parse(subject, body).kind


def kind_from_labels(labels: Iterable[str]) -> Kind | None:
    """The kind that a pull request's labels name; None if they name none, or disagree."""
    names = (_LABEL_GROUP.sub("", _EMOJI_CODE.sub("", label).strip()) for label in labels)
    kinds = {kind for name in names if (kind := kind_named(name))}
    if Kind.REVERT in kinds:
        return Kind.REVERT
    # "tests" or "documentation" beside "bug" only says what else was touched.
    kinds = kinds & {Kind.FEATURE, Kind.FIX} or kinds
    return kinds.pop() if len(kinds) == 1 else None
