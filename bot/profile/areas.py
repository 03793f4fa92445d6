"""The part of a repository that a work item is in, by the name that its people use."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

from bot.analysis.changes import Repository
from bot.analysis.conventions import Conventions
from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.names import kind_named
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.words import topic, word_set
from bot.analysis.work_items import WorkItem

CI, DOCUMENTATION, TESTS, TRANSLATIONS = "CI", "Documentation", "Tests", "Translations"
GENERAL = "General"
_NAMED = {Role.CI: CI, Role.DOCS: DOCUMENTATION, Role.TEST: TESTS, Role.TRANSLATION: TRANSLATIONS}
SUPPORTING = frozenset(_NAMED.values())

_FILES_WEIGHED = 200
_DEEPEST = 7
_LARGE_FILE = 300
_ABOUT_SUPPORT = (Kind.TEST, Kind.DOCS, Kind.BUILD)
_PACKAGE_ROOTS = ("/src/main/java/", "/src/main/kotlin/", "/src/main/scala/")
# Folders that only hold the parts: the name worth giving is further down.
_HOLDERS = word_set(
    """src source sources lib libs pkg internal app main include packages apps crates projects
    contrib features python"""
)
# Folders that also say what sort of thing each part is: backends/arm is the "arm backend".
_SORTS = word_set(
    "services modules plugins extensions addons backends examples providers integrations drivers"
)


def area_of(item: WorkItem) -> str | None:
    """Its name in the settings, else its scope, else the component that holds most of it.

    None if the work is at the root, or spread all over.
    """
    conventions, repository = item.lead.conventions, item.lead.repository
    files = _telling_files(item)
    if conventions.has_areas and (named := _holding_most(files, item, conventions.area_of)):
        return named
    project = _project(repository.name)
    for scope in item.subject.scopes:
        if _names_a_part(scope, files, conventions) and not is_the_project(scope, repository):
            return scope
    component = _holding_most(files, item, lambda path: _component(path, project))
    return component and _as_scoped(component, conventions)


def is_the_project(name: str, repository: Repository) -> bool:
    return _letters(name) == _project(repository.name)


def _telling_files(item: WorkItem) -> list[FileChange]:
    """Its code, if it has any: tests, docs and regenerated data only accompany that."""
    files = [file for change in item.changes for file in change.files[:_FILES_WEIGHED]]
    if item.kind in _ABOUT_SUPPORT or len(files) == 1:
        return files
    code = [file for file in files if role_of(file.path) is Role.CODE]
    return code or [file for file in files if role_of(file.path) not in _NAMED] or files


def _holding_most(
    files: Sequence[FileChange], item: WorkItem, name_of: Callable[[str], str | None]
) -> str | None:
    if len(files) == 1:
        return name_of(files[0].path)
    weights: defaultdict[str | None, int] = defaultdict(int)
    for file in files:
        weight = 10 + min(file.added + file.deleted, _LARGE_FILE)
        is_named = file.path.rpartition("/")[2] in item.subject.text
        weights[name_of(file.path)] += 4 * weight if is_named else weight
    name = max(weights, key=weights.__getitem__, default=None)
    return name if 3 * weights[name] > sum(weights.values()) else None


def _names_a_part(scope: str, files: Sequence[FileChange], conventions: Conventions) -> bool:
    """Whether a scope is in common use, or names a folder or file that the work changed."""
    if "," in scope or kind_named(scope) or role_of(scope) is not Role.CODE:
        return False
    if scope.lower() in conventions.scopes:
        return True
    name = _letters(scope)
    return any(
        name == _letters(part.partition(".")[0]) for file in files for part in file.path.split("/")
    )


@lru_cache(maxsize=1 << 14)
def _component(path: str, project: str) -> str | None:
    folder, _, name = path.rpartition("/")
    if not folder or role_of(path) is Role.DOCS:
        return _NAMED.get(role_of(path))
    component = _component_of_folder(folder, project)
    if component in _SORTS and role_of(path) is Role.CODE and name[0] != "_":
        return f"{name.partition('.')[0]} {component[:-1]}"
    return component


@lru_cache(maxsize=1 << 14)
def _component_of_folder(folder: str, project: str) -> str | None:
    if any(root in f"/{folder}" for root in _PACKAGE_ROOTS):
        # A package's name starts with its owner's, and ends with what it holds.
        package = folder.rpartition("/")[2]
        return None if _letters(package) == project else package
    parts = folder.split("/", _DEEPEST)[:_DEEPEST]
    for depth, part in enumerate(parts):
        # A pseudo-file, since roles are those of files.
        if named := _NAMED.get(role_of("/".join([*parts[: depth + 1], "_"]))):
            return named
        if part == ".github":
            return CI
        if part.lower() in _HOLDERS or _letters(part) == project:
            continue
        if part not in _SORTS or depth + 1 == len(parts):
            return part
        if parts[depth + 1] not in _SORTS | _HOLDERS:
            sort, name = part[:-1], parts[depth + 1]
            return name if sort in name.lower() else f"{name} {sort}"
    return None


@lru_cache(maxsize=1024)
def _as_scoped(component: str, conventions: Conventions) -> str:
    """The scope that people write for a component, so that work with and without it is together."""
    if component in SUPPORTING:
        return component
    spellings = (topic(component), topic(component.partition(" ")[0]))
    for spelling in filter(None, spellings):
        for key in sorted(conventions.scopes):
            if topic(key) == spelling:
                return conventions.scopes[key]
    return component


@lru_cache(maxsize=64)
def _project(repository: str) -> str:
    return _letters(repository.rpartition("/")[2])


@lru_cache(maxsize=1 << 12)
def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
