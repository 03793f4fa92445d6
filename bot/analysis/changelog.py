"""The entries that a commit added to a changelog, or as a fragment for the next one."""

import re
from collections.abc import Sequence
from functools import lru_cache

from bot.analysis.facts import FileChange
from bot.analysis.files.rules import built_in_rule
from bot.analysis.kinds.roles import Role, role_of

# More than this is a release's notes, which tell of other commits' work.
MOST_ENTRIES = 8
MOST_LINES = 80
LONGEST_ENTRY = 500

_MAY_BE_A_CHANGELOG = re.compile("change|news|history|release|whats|unreleased")
_NO_CHANGELOG = re.compile(
    r"(?:^|/)(?:authors|contributors|thanks|credits|readme|_?template|index|\.)[^/]*$"
    r"|\.(?:py|js|ts|json|go|rs|java|rb|sh|html|xml|sql|toml|j2|jinja2?|png|jpe?g|gif|svg)$",
    re.IGNORECASE,
)
_WHOLE_LOG = re.compile(
    r"(?:^|/)(?:change[-_]?log|changes|news|history|releases?(?:[-_]?notes)?|whats[-_]?new)"
    r"(?:[-_]v?\d[\d.x]{0,9})?(?:\.\w+)?$",
    re.I,
)
_BULLET = re.compile(r"( *)[-*+•] +(?:[>|][-+]? *$)?")
# Headings and their underlines, directives, link targets, tables, comments and YAML keys.
_MARKUP = re.compile(r"\s*(?:#|[-=~^*+]{3}|\.\. |\[[^\]]+\]: |\||<!--|\w+:\s*$|$)")
_FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n", re.DOTALL)
_UNDERLINED = re.compile(r"^\S.*\n(?:={3,}|-{3,}|~{3,})$", re.MULTILINE)
_CODE = re.compile(r"(```|~~~).*?(?:\1|\Z)", re.DOTALL)


def is_changelog(file: FileChange) -> bool:
    """Whether this change to a file may have added an entry."""
    return _names_a_changelog(file.path) and 0 < file.added <= MOST_LINES and not file.is_link


def is_a_fragment(file: FileChange) -> bool:
    """Whether it is a new file for one entry. A new changelog opens with words about itself."""
    return file.status == "A" and not _WHOLE_LOG.search(file.path)


def entries_in(added: Sequence[str], *, is_fragment: bool) -> list[str]:
    """The entries in a run of added lines, each on one line. A fragment needs no bullet."""
    text = _FRONT_MATTER.sub("", "\n".join(added) + "\n")
    text = _CODE.sub("", _UNDERLINED.sub("", text))
    entries: list[list[str]] = []
    is_open, may_be_bare = False, is_fragment
    for line in text.expandtabs(4).split("\n"):
        if bullet := _BULLET.match(line):
            entries.append([line[bullet.end() :]])
            is_open, may_be_bare = True, False
        elif _MARKUP.match(line):
            is_open = False
        elif is_open:
            entries[-1].append(line)
        elif may_be_bare:
            entries.append([line])
            is_open, may_be_bare = True, False
    joined = (" ".join(" ".join(lines).split()) for lines in entries)
    return [entry[:LONGEST_ENTRY] for entry in joined if entry]


@lru_cache(maxsize=1 << 15)
def _names_a_changelog(path: str) -> bool:
    return (
        bool(_MAY_BE_A_CHANGELOG.search(path.lower()))
        and role_of(path) is Role.NOTES
        and not (_NO_CHANGELOG.search(path) or built_in_rule(path, {}))
    )
