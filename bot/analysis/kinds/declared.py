"""Kinds that people stated themselves, in a message, a label or the changelog."""

import re
from collections.abc import Iterable, Sequence

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.names import kind_named
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.subjects import parse

_LABEL_GROUP = re.compile(
    r"^\W*(?:type|kind|category|pr|pr[ -]type|changelog|[ct])\s*[:/_-]+\s*", re.I
)
_EMOJI_CODE = re.compile(r":[a-z_]+:")
_FRAGMENT_TYPE = re.compile(r"/[^/.]+\.([a-z]+)(?:\.\d+)?(?:\.(?:rst|md|txt))?$")
_FIX_ENTRY = re.compile(
    r"(?:\W{0,4}\d{1,9}\W{0,2}(?:\(http\S{1,200}\))?)?"  # its number, and a link
    r"\W*(?:(?:bug ?)?fix|(?:CVE|GHSA)-)",
    re.I,
)
_KIND_OF_FRAGMENT = dict.fromkeys(("deprecated", "deprecation", "removal", "contrib"), Kind.CHORE)
_KIND_OF_FRAGMENT |= dict.fromkeys(("misc", "trivial", "internal"), Kind.REFACTOR)


def declared_kind(subject: str, body: str = "") -> Kind | None:
    return parse(subject, body).kind


def kind_from_labels(labels: Iterable[str]) -> Kind | None:
    """The kind that a pull request's labels name; None if they name none, or disagree."""
    names = (_LABEL_GROUP.sub("", _EMOJI_CODE.sub("", label).strip()) for label in labels)
    kinds = {kind for name in names if (kind := kind_named(name))}
    if Kind.REVERT in kinds:
        return Kind.REVERT
    return _agreed(kinds)


def kind_of_fragments(files: Sequence[FileChange]) -> Kind | None:
    """The kind that new news fragments such as `12.bugfix.rst` name, if they agree."""
    notes = (f.path for f in files if f.status == "A" and role_of(f.path) is Role.NOTES)
    types = (found[1] for found in map(_FRAGMENT_TYPE.search, notes) if found)
    named = (_KIND_OF_FRAGMENT.get(name) or kind_named(name) for name in types)
    return _agreed(set(filter(None, named)))


def kind_from_changelog(entries: Sequence[str], files: Sequence[FileChange]) -> Kind | None:
    """A change to the code is a fix if its one entry opens with "Fix" or an advisory's id."""
    if len(entries) > 1 or not _FIX_ENTRY.match(entries[0]):
        return None
    # A release also changes the line that holds its version.
    lines = sum(file.added + file.deleted for file in files if role_of(file.path) is Role.CODE)
    return Kind.FIX if lines > 2 else None


def _agreed(kinds: set[Kind]) -> Kind | None:
    # "tests" or "documentation" beside "bug" only says what else was touched.
    kinds = kinds & {Kind.FEATURE, Kind.FIX} or kinds
    return kinds.pop() if len(kinds) == 1 else None
