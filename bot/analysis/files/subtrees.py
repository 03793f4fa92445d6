"""Recognising the commits in which `git subtree` or `git subrepo` copies another repository."""

import re

from bot.analysis.facts import Commit

FOLDER_TRAILER = "git-subtree-dir:"

_FOLDER = re.compile(rf"^{FOLDER_TRAILER} *(.+)", re.MULTILINE)
_COPY = re.compile(r"Squashed '.+' (?:content|changes) from |git subrepo (?:clone|pull) ")


def is_copy(commit: Commit) -> bool:
    """Whether the whole commit is a copy of another repository's files."""
    return bool(_COPY.match(commit.subject))


def subtree_folder(commit: Commit) -> str | None:
    """The folder that the commit's trailer names, with a slash at its end."""
    found = _FOLDER.search(commit.body) if FOLDER_TRAILER in commit.body else None
    return found[1].strip().removeprefix("./").rstrip("/") + "/" if found else None
