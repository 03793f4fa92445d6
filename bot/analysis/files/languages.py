"""A file's language, from the table that Pygments keeps."""

from collections import Counter
from collections.abc import Iterable
from functools import cache

# Pygments names a lexer. These are the languages that people would name instead.
_RENAMED = {
    "Base Makefile": "Makefile",
    "Bash": "Shell",
    "Docker": "Dockerfile",
    "GAS": "Assembly",
    "JSX": "JavaScript",
    "LessCss": "Less",
    "Protocol Buffer": "Protocol Buffers",
    "TSX": "TypeScript",
    "VB.net": "Visual Basic",
    "VimL": "Vim Script",
    "WebGPU Shading Language": "WGSL",
    "systemverilog": "SystemVerilog",
    "vhdl": "VHDL",
}
# As on GitHub, prose and data formats count as lines but are no language.
_NOT_LANGUAGES = {
    *("Text only", "Markdown", "reStructuredText", "Org Mode", "Groff", "BibTeX", "Diff"),
    *("JSON", "JSON5", "JSON-LD", "YAML", "TOML", "INI", "XML", "DTD", "Properties", "Todotxt"),
    *("Gettext Catalog", "ASCII armored", "Procfile", "PkgConfig", "Desktop file", "Systemd"),
}
# Endings that Pygments lacks, or gives to several languages or to a far rarer one.
_CHOSEN = {
    "Assembly": ".s .asm",
    "Astro": ".astro",
    "C++": ".hh .inl .ipp",
    "F#": ".fs",
    "FlatBuffers": ".fbs",
    "GDScript": ".gd",
    "GLSL": ".glsl .glslh .comp",
    "Gherkin": ".feature",
    "Jinja": ".j2 .jinja .jinja2",
    "Jupyter Notebook": ".ipynb",
    "Lean": ".lean",
    "Metal": ".metal",
    "MLIR": ".mlir",
    "Objective-C": ".m",
    "Objective-C++": ".mm",
    "OpenCL": ".cl",
    "Perl": ".pl .pm .t",
    "R": ".r",
    "SQL": ".sql",
    "Starlark": ".bzl .bazel .star BUILD BUCK TARGETS WORKSPACE",
    "Svelte": ".svelte",
    "TypeScript": ".mts .cts",
    "Verilog": ".v",
    "": ".pb .map .lock .conf .spec .in .plist .snap .tmpl .tpl .mod .sum .pyc control",
}
_SOURCES_BESIDE_HEADERS = {
    **dict.fromkeys((".cc", ".cpp", ".cxx", ".cu"), "C++"),
    **dict.fromkeys((".m", ".mm"), "Objective-C"),
    ".c": "C",
}


def language_of(path: str, header_language: str = "C") -> str | None:
    name = path.rpartition("/")[2]
    ending = name[name.rfind(".") :] if "." in name else ""
    if ending == ".h":
        return header_language
    table = _table()
    language = table.get(name, table.get(ending.lower()))
    if language is None and name.startswith(("Dockerfile.", "Makefile.")):
        return name.partition(".")[0]
    return language or None


def header_language_of(paths: Iterable[str]) -> str:
    """A `.h` file is in whichever language most of the sources in its tree are."""
    sources = Counter(_SOURCES_BESIDE_HEADERS.get(path[path.rfind(".") :]) for path in paths)
    return max(("C", "C++", "Objective-C"), key=lambda language: sources[language])


def tells_header_language(path: str) -> bool:
    return path.endswith(tuple(_SOURCES_BESIDE_HEADERS))


@cache
def _table() -> dict[str, str]:
    from pygments.lexers import get_all_lexers

    claims: dict[str, set[str]] = {}
    for lexer, _aliases, patterns, _types in get_all_lexers(plugins=False):
        language = "" if lexer in _NOT_LANGUAGES else _RENAMED.get(lexer, lexer)
        for pattern in patterns:
            key = pattern[1:].lower() if pattern.startswith("*.") else pattern
            claims.setdefault(key, set()).add(language)
    table = {key: names.pop() for key, names in claims.items() if len(names) == 1}
    return table | {key: name for name, keys in _CHOSEN.items() for key in keys.split()}
