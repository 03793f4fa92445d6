"""Which skills someone's commits show."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from bot.analysis.changes import Change
from bot.analysis.facts import FileChange, Kind
from bot.analysis.imports import DECLARED, is_manifest
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.skills.vocabulary import hinted_by, vocabulary

# A commit that shows a skill for certain is worth this many that only hint at it.
_SURE = 3
_FILES_READ = 60
_FEWEST_LINES = 5
_COMMITS_PER_SIGN = 80
_MOST_SIGNS_ASKED = 5


class ShownSkill(Struct, frozen=True):
    """A skill, and the commits that show it."""

    skill: str
    changes: tuple[Change, ...]  # the most telling first


def evidence_in(changes: Sequence[Change]) -> list[ShownSkill]:
    """The libraries and fields that the changes show, those with the most commits first."""
    shown: defaultdict[str, list[tuple[int, int, Change]]] = defaultdict(list)
    for change in changes:
        if change.kind is not Kind.REVERT:
            for skill, (worth, lines) in _signs(change).items():
                shown[skill].append((worth, lines, change))
    needed = _SURE * signs_needed(len(changes))
    found = [
        ShownSkill(skill, tuple(sign[2] for sign in sorted(signs, key=lambda s: (-s[0], -s[1]))))
        for skill, signs in shown.items()
        if sum(worth for worth, _, _ in signs) >= needed
    ]
    return sorted(found, key=lambda one: (-len(one.changes), one.skill))


def signs_needed(commits: int) -> int:
    """How many signs a skill needs. A long history touches everything once, so it needs more."""
    return min(1 + commits // _COMMITS_PER_SIGN, _MOST_SIGNS_ASKED)


def _signs(change: Change) -> dict[str, tuple[int, int]]:
    """For each skill, what this commit is worth as evidence, and the lines behind that."""
    known = vocabulary()
    # Deleting or moving a file takes no knowledge of what is in it.
    written = [file for file in change.files if file.added]
    sweeping = len(written) > _FILES_READ
    certain: Counter[str] = Counter()
    hinted: Counter[str] = Counter()
    for file in written[:: 1 + len(written) // _FILES_READ]:
        if not sweeping or file.added >= _FEWEST_LINES:
            for skill in known.of_path(file.path):
                certain[skill] += file.added
            if role_of(file.path) is not Role.DOCS:
                for skill in {one for part in file.path.split("/") for one in hinted_by(part)}:
                    hinted[skill] += file.added
    in_subject = hinted_by(change.commit.subject[:300]) if hinted else frozenset()
    signs = {
        skill: (_SURE if skill in in_subject else 1, lines)
        for skill, lines in hinted.items()
        if skill in in_subject or lines >= max(_FEWEST_LINES, change.lines_added / 3)
    }
    for skill, lines in certain.items():
        if lines >= _FEWEST_LINES or lines == change.lines_added:
            signs[skill] = (_SURE, lines)
    for library in change.commit.imports:
        if not library.startswith(DECLARED) or _adds_dependencies(written):
            for skill in known.of_library(library.removeprefix(DECLARED)):
                signs[skill] = (_SURE, change.lines_added)
    for skill, sign in list(signs.items()):
        if field := known.entries[skill].field:
            signs[field] = max(sign, signs.get(field, (0, 0)))
    return signs


def _adds_dependencies(files: Sequence[FileChange]) -> bool:
    """Whether a manifest grew. Raising a version only replaces a line, and shows no skill."""
    return any(file.added > file.deleted and is_manifest(file.path) for file in files)
