"""The libraries that added lines import, or that a manifest adds.

A name is `ecosystem:segment/segment`, in lower case, such as `py:torch/cuda` or `js:react`.
One from a manifest starts with `DECLARED`, and one from a test with `IN_A_TEST`.
"""

import re
from collections.abc import Iterable
from functools import cache

VERSION = "2"
DECLARED = "+"
IN_A_TEST = "?"

_LONGEST_LINE = 400
_MOST_LIBRARIES = 500

# Each pattern is matched at the start of a stripped line; the group that matched is the name.
_PYTHON = r"from ([A-Za-z_][\w.]*) import\b|import ([A-Za-z_][\w., ]*?)\s*(?:[#;]|$)"
_JAVASCRIPT = (
    r"""(?:import\b|export\b|\})[^'"]*?\bfrom\s*['"]([@\w][^'"\s]*)['"]"""
    r"""|import\s*['"]([@\w][^'"\s]*)['"]"""
    r"""|(?![/*])[^'"]*?\b(?:require|import)\(\s*['"]([@\w][^'"\s]*)['"]"""
)
_JVM = r"import (?:static )?([a-z][\w.]*)"
_C = r"""[#@]\s*(?:include|import)\s*[<"]?(\w[\w./+-]*)"""
_GO = r"""(?:import )?(?:[\w.]+ )?"([a-z][\w.-]*/[\w./-]+)"\s*(?://|$)"""
_SOURCES = {
    "py pyi pyx": ("py", _PYTHON),
    "ipynb": ("py", r'"\s*(?:from ([A-Za-z_][\w.]*) import\b|import ([A-Za-z_][\w.]*))'),
    "js jsx mjs cjs ts tsx mts cts vue svelte astro": ("js", _JAVASCRIPT),
    "java kt scala groovy": ("jvm", _JVM),
    "c cc cpp cxx h hh hpp cu cuh m mm": ("c", _C),
    "swift": ("swift", r"(?:@\w+ )?import (\w+)"),
    "go": ("go", _GO),
    "rs": ("rust", r"(?:pub )?(?:use|extern crate) (?!crate\b|self\b|super\b|std\b)(\w+)"),
    "rb": ("ruby", r"""require ['"]([\w/-]+)"""),
    "php": ("php", r"use ([A-Z][\w\\]*\\\w+)"),
    "cs fs": ("net", r"(?:global )?(?:using|open) (?:static )?([A-Z][\w.]*);?$"),
    "dart": ("dart", r"""import ['"]package:(\w+)"""),
    "ex exs": ("elixir", r"(?:use|import|alias) ([A-Z]\w*)"),
    "r": ("r", r"""(?:library|require)\(['"]?([\w.]+)"""),
}
_SOURCE_BY_SUFFIX = {suffix: rule for key, rule in _SOURCES.items() for suffix in key.split()}

_REQUIREMENT = ("py", r"([A-Za-z][\w.-]*)\s*(?:[\[<>=~!;@#]|$)")
_LISTED_REQUIREMENT = (
    "py",
    r"""['"]([A-Za-z][\w.-]*)(?:\[[\w, -]*\])?\s*(?:[<>=~!;][^'"]*)?['"],?$"""
    r"""|([A-Za-z][\w.-]*) = (?:"[\^~>*\d]|\{ ?version)"""
    r"|(?:dependencies|install_requires) ?= ?\[(.+)\]",
)
_JSON_DEPENDENCY = r'"([@\w][\w./-]*)":\s*"(?:[\^~><=*\d]|latest|workspace:|catalog:)'
_GRADLE = ("jvm", r"""\w+[ (]+(?:platform\()?['"]([a-z][\w.]*):[\w.-]+""")
_MANIFESTS = {
    "pyproject.toml": _LISTED_REQUIREMENT,
    "setup.py": _LISTED_REQUIREMENT,
    "pipfile": _LISTED_REQUIREMENT,
    "package.json": ("js", _JSON_DEPENDENCY),
    "composer.json": ("php", _JSON_DEPENDENCY),
    "cargo.toml": ("rust", r"""([\w-]+)(?:\.workspace| = (?:"[\^~=\d]|\{))"""),
    "go.mod": ("go", r"(?:require )?([\w.-]+/[\w./-]+) v\d\S*$"),
    "gemfile": ("ruby", r"""gem ['"]([\w-]+)"""),
    "pom.xml": ("jvm", r"<groupId>([\w.]+)<"),
    "build.gradle": _GRADLE,
    "build.gradle.kts": _GRADLE,
    "pubspec.yaml": ("dart", r"(\w+):\s*(?:[\^\d]|any)"),
    "podfile": ("swift", r"""pod ['"](\w+)"""),
    "mix.exs": ("elixir", r"\{:(\w+),"),
}
_PROJECT_FILE = ("net", r'<PackageReference Include="([\w.]+)')

# What separates an ecosystem's segments, and how many of them it takes to tell a library.
_SEGMENTS = {"py": (".", 3), "jvm": (".", 4), "net": (".", 3), "php": ("\\", 2), "go": ("/", 3)}


def is_scanned(path: str) -> bool:
    return _rule(path) is not None


def is_manifest(path: str) -> bool:
    rule = _rule(path)
    return rule is not None and rule[0] == DECLARED


def libraries_in(path: str, added_lines: Iterable[str]) -> set[str]:
    """The libraries that a file's added lines name. The lines have no leading plus sign."""
    rule = _rule(path)
    if rule is None:
        return set()
    mark, ecosystem, pattern = rule
    match = _compiled(pattern).match
    separator, depth = _SEGMENTS.get(ecosystem, ("/", 2))
    found: set[str] = set()
    for line in added_lines:
        if len(line) > _LONGEST_LINE or len(found) >= _MOST_LIBRARIES:
            continue
        if (hit := match(line.strip())) and hit.lastindex:
            for name in _names(hit[hit.lastindex]):
                segments = name.lower().replace(separator, "/").strip("/").split("/")
                found.add(f"{mark}{ecosystem}:{'/'.join(segments[:depth])}")
    return found


def _names(listed: str) -> list[str]:
    """`a, b as c` names a and b; a sentence that merely starts with "import" names nothing."""
    if listed.lstrip().startswith(("'", '"')):
        return re.findall(r"""(?:^|,) *['"]([A-Za-z][\w.-]*)""", listed)
    parts = [part.split() for part in listed.split(",")]
    if all(len(words) == 1 or (len(words) == 3 and words[1] == "as") for words in parts):
        return [words[0] for words in parts]
    return []


def _rule(path: str) -> tuple[str, str, str] | None:
    folder, _, name = path.lower().rpartition("/")
    _, dot, suffix = name.rpartition(".")
    if name in _MANIFESTS:
        return DECLARED, *_MANIFESTS[name]
    if suffix in ("txt", "in") and ("requirements" in name or folder.endswith("requirements")):
        return DECLARED, *_REQUIREMENT
    if suffix in ("csproj", "fsproj"):
        return DECLARED, *_PROJECT_FILE
    if dot and suffix in _SOURCE_BY_SUFFIX:
        return "", *_SOURCE_BY_SUFFIX[suffix]
    return None


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
