"""How much of a change stays within one component."""

from collections import Counter
from collections.abc import Iterable

from msgspec import Struct

from bot.analysis.facts import FileChange
from bot.analysis.kinds.roles import Role, role_of

_DEPTH = 2
_COMPANIONS = (Role.TEST, Role.DOCS, Role.NOTES)
# Folders that a language or a build tool asks for, which say nothing of the design.
_WRAPPERS = frozenset(
    ("src", "source", "sources", "lib", "include", "main", "java", "kotlin", "scala", "pkg")
)
_DOMAINS = frozenset(("com", "org", "io", "net"))
_JVM = (".java", ".kt", ".scala", ".groovy")

Component = tuple[str, ...]


class Focus(Struct, frozen=True, gc=False):
    share: float  # of the changed lines that are in the main component, from 0 to 1
    components: int


def focus_of(files: Iterable[FileChange]) -> Focus | None:
    """How concentrated a change is. None for one to tests and docs alone, or to no lines."""
    lines: Counter[Component] = Counter()
    for file in files:
        if (file.added or file.deleted) and role_of(file.path) not in _COMPANIONS:
            lines[component_of(file.path)] += file.added + file.deleted
    if not lines:
        return None
    # A folder's own files, which tend to wire up its parts, go with the part that changed most.
    merged: Counter[Component] = Counter()
    busiest: dict[Component, Component] = {}
    for component, _ in sorted(lines.items(), key=lambda entry: (entry[1], entry[0])):
        if len(component) == _DEPTH:
            busiest[component[:-1]] = component
    for component, changed in lines.items():
        merged[busiest.get(component, component)] += changed
    return Focus(max(merged.values()) / merged.total(), len(merged))


def component_of(path: str) -> Component:
    """The first two folders that the project named itself."""
    folders = [name for name in path.split("/")[:-1] if name.lower() not in _WRAPPERS]
    if path.endswith(_JVM):
        for index, name in enumerate(folders):
            if name in _DOMAINS:  # a package begins with its owner's domain, reversed
                del folders[index : index + 2]
                break
    return tuple(folders[:_DEPTH])
