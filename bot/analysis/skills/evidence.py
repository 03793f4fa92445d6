"""Which skills someone's commits show."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from bot.analysis.changes import Change
from bot.analysis.facts import FileChange, Kind
from bot.analysis.imports import DECLARED, IN_A_TEST, is_manifest
from bot.analysis.kinds.roles import Role, is_docs_site, role_of
from bot.analysis.skills.vocabulary import KIND_OF_GENERIC, hinted_by, shown_by, vocabulary

# A commit that shows a skill for certain is worth this many that only hint at it.
_SURE = 3
_FILES_READ = 60
_FEWEST_LINES = 5
# The added lines that a skill needs in all, and that make one commit of the right words sure.
_LINES_OF_A_SKILL = 20
_LINES_OF_A_SURE_HINT = 50
_COMMITS_PER_SIGN = 80
_MOST_SIGNS_ASKED = 5
# A generic field is someone's work where it has this many commits, and one in so many of theirs.
_FEWEST_GENERIC_COMMITS = 3
_COMMITS_PER_GENERIC_ONE = 4
_UPKEEP = (Kind.DOCS, Kind.BUILD)


class ShownSkill(Struct, frozen=True):
    """A skill, and the commits that show it."""

    skill: str
    changes: tuple[Change, ...]  # the most telling first


class _Sign(NamedTuple):
    worth: int
    lines: int


def evidence_in(changes: Sequence[Change]) -> list[ShownSkill]:
    """Libraries and fields: the distinctive ones first, then those with the most commits."""
    known = vocabulary()
    shown: defaultdict[str, list[tuple[_Sign, Change]]] = defaultdict(list)
    for change in changes:
        if change.kind is not Kind.REVERT:
            for skill, sign in _signs(change).items():
                shown[skill].append((sign, change))
    found = []
    packages = _python_packages(changes)
    for skill, signs in shown.items():
        names = {change.repository.name for _, change in signs}
        own = {name for name in names if known.is_named(skill, name.rpartition("/")[2])}
        own.update(name for name in names if known.is_shadowed(skill, packages[name]))
        signs = [entry for entry in signs if entry[1].repository.name not in own]
        if _is_enough(skill, [sign for sign, _ in signs], len(changes)):
            signs.sort(key=lambda entry: entry[0], reverse=True)
            found.append(ShownSkill(skill, tuple(change for _, change in signs)))
    return sorted(found, key=lambda e: (known.is_generic(e.skill), -len(e.changes), e.skill))


def signs_needed(commits: int) -> int:
    """How many signs a skill needs. A long history touches everything once, so it needs more."""
    return min(1 + commits // _COMMITS_PER_SIGN, _MOST_SIGNS_ASKED)


def _python_packages(changes: Sequence[Change]) -> defaultdict[str, set[str]]:
    """By repository, the top folders of its Python files. A clone may have any name."""
    packages: defaultdict[str, set[str]] = defaultdict(set)
    for change in changes:
        for file in change.files[:_FILES_READ]:
            if file.path.endswith(".py"):
                packages[change.repository.name].add(file.path.removeprefix("src/").split("/")[0])
    return packages


def _is_enough(skill: str, signs: Sequence[_Sign], commits: int) -> bool:
    if sum(sign.lines for sign in signs) < _LINES_OF_A_SKILL:
        return False
    if skill in KIND_OF_GENERIC:
        return len(signs) >= max(_FEWEST_GENERIC_COMMITS, commits / _COMMITS_PER_GENERIC_ONE)
    if vocabulary().is_generic(skill) and len(signs) < _FEWEST_GENERIC_COMMITS:
        return False
    return sum(sign.worth for sign in signs) >= _SURE * signs_needed(commits)


def _signs(change: Change) -> dict[str, _Sign]:
    """For each skill, what this commit is worth as evidence, and the lines behind that."""
    known = vocabulary()
    # Deleting or moving a file takes no knowledge of what is in it.
    written = [file for file in change.files if file.added]
    # The site that documents a product is made with other things than the product is.
    site = {f.path for f in written if is_docs_site(f.path) and role_of(f.path) is not Role.DOCS}
    written = [file for file in written if file.path not in site]
    sweeping = len(written) > _FILES_READ
    certain: Counter[str] = Counter()
    hinted: Counter[str] = Counter()
    code = 0
    for file in written[:: 1 + len(written) // _FILES_READ]:
        if not sweeping or file.added >= _FEWEST_LINES:
            surely, perhaps = shown_by(file.path)
            for skill in surely:
                certain[skill] += file.added
            for skill in perhaps:
                hinted[skill] += file.added
            code += file.added if role_of(file.path) is Role.CODE else 0
    signs = _signs_in_words(change, hinted, code)
    for skill, lines in certain.items():
        is_its_work = KIND_OF_GENERIC.get(skill, change.kind) is change.kind
        if is_its_work and (lines >= _FEWEST_LINES or lines == change.lines_added):
            signs[skill] = _Sign(_SURE, lines)
    for marked in change.commit.imports if code or not site else ():
        library = marked.removeprefix(IN_A_TEST)
        if not library.startswith(DECLARED) or _adds_dependencies(written):
            for skill in known.of_library(library.removeprefix(DECLARED)):
                # A test imports whatever the product has to work beside.
                is_sure = library == marked or known.is_generic(skill)
                sign = _Sign(_SURE if is_sure else 1, change.lines_added)
                signs[skill] = max(sign, signs.get(skill, sign))
    for skill, sign in list(signs.items()):
        if (field := known.entries[skill].field) and field not in KIND_OF_GENERIC:
            signs[field] = max(sign, signs.get(field, sign))
    return signs


def _signs_in_words(change: Change, in_paths: Counter[str], code: int) -> dict[str, _Sign]:
    """Words only hint, unless the subject and the paths of a sizeable change agree."""
    tokens = change.commit.subject[:300].split()
    signs = {}
    if code >= _FEWEST_LINES and change.kind not in _UPKEEP:
        for token in tokens:
            for skill in hinted_by(token, "terms"):
                signs[skill] = _Sign(1, code)
    in_subject = {skill for token in tokens for skill in hinted_by(token)} if in_paths else ()
    for skill, lines in in_paths.items():
        if skill in in_subject:
            signs[skill] = _Sign(_SURE if lines >= _LINES_OF_A_SURE_HINT else 1, lines)
        elif lines >= max(_FEWEST_LINES, change.lines_added / 3):
            signs[skill] = _Sign(1, lines)
    return signs


def _adds_dependencies(files: Sequence[FileChange]) -> bool:
    """Whether a manifest grew. Raising a version only replaces a line, and shows no skill."""
    return any(file.added > file.deleted and is_manifest(file.path) for file in files)
