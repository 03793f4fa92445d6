"""What the model sees of a diff: which sorts of file changed, by how much, and their names."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.analysis.facts import FileChange
from bot.analysis.kinds.roles import Role, role_of

_NAMED_FILES = 8
_NEW_FILE_LINES = 20
_PATH_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{3,}")


class Shape(NamedTuple):
    details: list[str]
    outline: list[str]  # few and coarse enough to pair with words; the main role comes first


def shape_of(files: Sequence[FileChange]) -> Shape:
    if not files:
        return Shape(["no files"], ["no files"])
    totals: dict[Role, tuple[int, int, int]] = {}
    details = set()
    for file in files:
        role = role_of(file.path)
        count, added, deleted = totals.get(role, (0, 0, 0))
        totals[role] = count + 1, added + file.added, deleted + file.deleted
        if file.status != "M":
            details.add(f"{role} status {file.status}")
        if not file.deleted and file.added > _NEW_FILE_LINES:
            details.add(f"{role} grown")

    lines = {role: added + deleted for role, (_, added, deleted) in totals.items()}
    everything = sum(lines.values()) + 1
    for role, (_, added, _) in totals.items():
        details.update(_part(role, 4 * lines[role] // everything, 5 * added // (lines[role] + 1)))
    largest = max(lines, key=lines.__getitem__)
    details.update(("only " + " ".join(sorted(totals)), "mostly " + largest))

    main = Role.CODE if Role.CODE in totals else largest
    sort = "code" if main is Role.CODE else "support"
    count, added, deleted = totals[main]
    trend = f"{sort} {_trend(added - deleted)}"
    _, tests_added, tests_deleted = totals.get(Role.TEST, (0, 0, 0))
    tests = "more tests" if tests_added > tests_deleted else f"tests {Role.TEST in totals}"
    return Shape(
        [
            *details,
            *_sizes(sort, _magnitude(count), _magnitude(added), _magnitude(deleted)),
            f"{sort} net {added > deleted} {_magnitude(abs(added - deleted))}",
            f"{trend} {tests}",
        ],
        [main, trend, f"{sort} size {_magnitude(added + deleted) // 3}", tests],
    )


def path_words(files: Sequence[FileChange]) -> set[str]:
    return set().union(*[_words_of(file.path[-100:]) for file in files[:_NAMED_FILES]])


def _magnitude(number: int) -> int:
    return min(number.bit_length(), 11)


def _trend(net: int) -> str:
    if net <= 0:
        return "shrank" if net else "even"
    return "grew " + ("little" if net < 16 else "some" if net < 64 else "much")


@lru_cache(maxsize=512)
def _part(role: Role, quarters_of_diff: int, fifths_added: int) -> tuple[str, ...]:
    return f"has {role}", f"{role} share {quarters_of_diff}", f"{role} added {fifths_added}"


@lru_cache(maxsize=4096)
def _sizes(sort: str, files: int, added: int, deleted: int) -> tuple[str, ...]:
    """Each step that a size passes is a feature, so that near sizes share most of theirs."""
    steps = {"files": files, "added": added, "deleted": deleted}
    return (
        f"{sort} grid {added // 2} {deleted // 2}",
        *(f"{sort} {name}>{step}" for name, size in steps.items() for step in range(size)),
    )


@lru_cache(maxsize=20_000)
def _words_of(path: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _PATH_WORD.findall(path))
