"""The part of a repository that a piece of work is in."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.subjects import word_set
from bot.analysis.work_items import WorkItem

CI, DOCUMENTATION, TESTS, TRANSLATIONS = "CI", "Documentation", "Tests", "Translations"
GENERAL = "General"
_NAMED = {Role.CI: CI, Role.DOCS: DOCUMENTATION, Role.TEST: TESTS, Role.TRANSLATION: TRANSLATIONS}
SUPPORTING = frozenset(_NAMED.values())

_FILES_WEIGHED = 200
_DEEPEST = 7
_LARGE_FILE = 300
# Folders that only hold the parts: the name worth giving is further down.
_HOLDERS = word_set(
    """src source sources lib libs pkg internal cmd app main java kotlin scala com org io net include
    packages apps crates services modules plugins extensions extension backends examples providers
    integrations features projects drivers contrib"""
)


def areas_of(items: Sequence[WorkItem]) -> list[str | None]:
    """For items of one repository. None where the work is at the root, or spread over all."""
    if not items:
        return []
    project = _letters(items[0].lead.repository.name.rpartition("/")[2])
    return [_area(item, project) for item in items]


def _area(item: WorkItem, project: str) -> str | None:
    weights: Counter[str] = Counter()
    for change in item.changes:
        for file in change.files[:_FILES_WEIGHED]:
            folder, _, name = file.path.rpartition("/")
            area = _area_of_folder(folder, project) if folder else _NAMED.get(role_of(name), "")
            weight = 10 + min(file.added + file.deleted, _LARGE_FILE)
            # Tests and docs accompany a change, and may be far longer than it.
            weights[area] += weight if area in SUPPORTING else 20 * weight
    if not weights:
        return None
    area = max(weights, key=weights.__getitem__)
    return area if area and 3 * weights[area] > weights.total() else None


@lru_cache(maxsize=1 << 14)
def _area_of_folder(folder: str, project: str) -> str:
    parts = folder.split("/", _DEEPEST)[:_DEEPEST]
    depth = 1
    while depth < len(parts) and _holds_parts(parts[depth - 1], project):
        depth += 1
    area = "/".join(parts[:depth])
    # A pseudo-file, since roles are those of files.
    return _NAMED.get(role_of(f"{area}/_")) or (CI if folder.startswith(".github/") else area)


def _holds_parts(folder: str, project: str) -> bool:
    return folder.lower() in _HOLDERS or _letters(folder) == project


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
