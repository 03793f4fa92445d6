"""What a release claims: the commits that it is the first to reach, and the files that it adds."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from bot.analysis.facts import Commit
from bot.analysis.integration import names_a_release
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.releases import Made, Release, padded, version_of
from bot.analysis.subjects import without_pull_number

_MADE_VERSION = re.compile(r"(?<![\d.])(\d{1,4}(?:\.\d{1,4}){1,2})(?![\w.+-])")
_SETS_THE_VERSION = re.compile(
    r"(?:(?:update|bump|set)\w{0,2} (?:the )?version to v?"
    r"|\[maven-release-plugin\] prepare release \S{0,80})$",
    re.I,
)
_OF_SOMETHING_ELSE = re.compile(r" (?:for|in|of|on) ")
_COMPARED_CHARACTERS = 50
_NEW_FILES_TRACED = 3


def claim(
    tips: Iterable[str], parents: Mapping[str, Sequence[str]]
) -> Iterator[tuple[list[str], list[str]]]:
    """For each tip: the commits that it reaches and no earlier tip does, and their boundary."""
    claimed: set[str] = set()
    for tip in tips:
        own: dict[str, None] = {}
        boundary = set()
        waiting = [tip]
        while waiting:
            sha = waiting.pop()
            if sha in claimed or sha not in parents:
                boundary.add(sha)
            elif sha not in own:
                own[sha] = None
                waiting.extend(parents[sha])
        claimed.update(own)
        yield list(own), sorted(boundary)


def commit_key(sha: str) -> int:
    """A number that stands for a commit in the store."""
    return int(sha[:15], 16)


def copy_key(email: str, authored_at: int, subject: str) -> int:
    """A number that a commit shares with its cherry-picks, and with no `commit_key`."""
    return _key(f"{email}\n{authored_at}\n{subject[:_COMPARED_CHARACTERS].rstrip()}")


def path_key(path: str) -> int:
    """A number by which the first release to hold a file claims it."""
    return _key(path)


def keys_of(commit: Commit) -> tuple[int, int]:
    """A release holds the commit's work if it has claimed either."""
    return commit_key(commit.sha), copy_key(commit.author.email, commit.authored_at, commit.subject)


def new_file_keys(commit: Commit) -> list[int]:
    """Those of its largest new source files, if they are most of the code that it added."""
    if all(file.status != "A" for file in commit.files):
        return []
    code = [file for file in commit.files if role_of(file.path) is Role.CODE]
    new = sorted((file for file in code if file.status == "A"), key=lambda file: -file.added)
    is_most = 2 * sum(file.added for file in new) > sum(file.added for file in code)
    return [path_key(file.path) for file in new[:_NEW_FILES_TRACED]] if is_most else []


def version_made_by(subject: str) -> tuple[int, ...] | None:
    """The version that a subject such as "Prepare 1.4.0 release" gives to the project."""
    found = _MADE_VERSION.search(subject)
    if not found:
        return None
    is_set = _SETS_THE_VERSION.match(subject[: found.start()])
    is_set = None if _OF_SOMETHING_ELSE.match(subject, found.end()) else is_set
    is_a_release = is_set or names_a_release(without_pull_number(subject))
    return tuple(map(int, found[1].split("."))) if is_a_release else None


def lower_than(release: Release, made: Iterable[Made]) -> tuple[Made, ...]:
    own = padded(version_of(release).numbers)
    return tuple(sorted((padded(numbers), at) for numbers, at in made if padded(numbers) < own))


def _key(text: str) -> int:
    return -1 - int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())
