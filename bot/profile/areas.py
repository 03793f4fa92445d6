"""The part of a repository that a work item is in."""

from collections import defaultdict
from functools import lru_cache

from bot.analysis.changes import Repository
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
_PACKAGE_ROOTS = ("src/main/java/", "src/main/kotlin/", "src/main/scala/")
# Folders that only hold the parts: the name worth giving is further down.
_HOLDERS = word_set(
    """src source sources lib libs pkg internal cmd app main include packages apps crates services
    modules plugins extensions extension backends examples providers integrations features projects
    drivers contrib"""
)


def is_a_part(area: str, repository: Repository) -> bool:
    """Whether an area is worth naming: "src" and the project's own package are not."""
    return area == "examples" or not _holds_parts(
        area.rpartition("/")[2], _project(repository.name)
    )


def area_of(item: WorkItem) -> str | None:
    """The area that holds most of a work item; None if it is at the root, or spread all over."""
    project = _project(item.lead.repository.name)
    weights: defaultdict[str, int] = defaultdict(int)
    for change in item.changes:
        for file in change.files[:_FILES_WEIGHED]:
            folder, _, name = file.path.rpartition("/")
            area = _area_of_folder(folder, project) if folder else _NAMED.get(role_of(name), "")
            weight = 10 + min(file.added + file.deleted, _LARGE_FILE)
            if name in item.subject.text:
                weight *= 4
            # Tests and docs accompany a change, and may be far longer than it.
            weights[area] += weight if area in SUPPORTING else 20 * weight
    if not weights:
        return None
    area = max(weights, key=weights.__getitem__)
    return area if area and 3 * weights[area] > sum(weights.values()) else None


@lru_cache(maxsize=1 << 14)
def _area_of_folder(folder: str, project: str) -> str:
    if folder.startswith(_PACKAGE_ROOTS):
        # A package's name starts with its owner's, and ends with what it holds.
        return "/".join(folder.split("/")[3:][-2:])
    parts = folder.split("/", _DEEPEST)[:_DEEPEST]
    depth = 1
    while depth < len(parts) and _holds_parts(parts[depth - 1], project):
        depth += 1
    area = "/".join(parts[:depth])
    # A pseudo-file, since roles are those of files.
    return _NAMED.get(role_of(f"{area}/_")) or (CI if folder.startswith(".github/") else area)


def _holds_parts(folder: str, project: str) -> bool:
    return folder.lower() in _HOLDERS or _letters(folder) == project


@lru_cache(maxsize=64)
def _project(repository: str) -> str:
    return _letters(repository.rpartition("/")[2])


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
