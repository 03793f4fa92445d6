"""Git's path patterns, as regular expressions that cannot backtrack without end."""

import fnmatch
import re

_ANY_FOLDERS = r"(?:[^/]+/)*"


def attribute_pattern(pattern: str) -> re.Pattern[str] | None:
    """As in `.gitattributes`: a pattern matches files, never the contents of a folder."""
    return None if pattern.endswith("/") else _compile(pattern, "")


def exclude_pattern(pattern: str) -> re.Pattern[str] | None:
    """As in `.gitignore`: a folder's name stands for everything in it."""
    pattern = pattern.replace("\\", "/")
    if pattern.startswith("./"):
        pattern = pattern[1:]
    return _compile(pattern.rstrip("/"), "/.+" if pattern.endswith("/") else "(?:/.+)?")


def _compile(pattern: str, tail: str) -> re.Pattern[str] | None:
    if not pattern:
        return None
    if "/" not in pattern:
        pattern = "**/" + pattern
    if pattern.endswith("/**"):
        pattern += "/*"
    first, *later = re.split(r"(?<![^/])(?:\*\*/)+", pattern.lstrip("/"))
    regex = _names(first)
    for part in later[:-1]:
        regex += f"(?>{_ANY_FOLDERS}?{_names(part)})"
    if later:
        regex += _ANY_FOLDERS + _names(later[-1])
    return re.compile(regex + tail, re.DOTALL)


def _names(part: str) -> str:
    return "/".join(map(_name, part.split("/")))


def _name(name: str) -> str:
    name = re.sub(r"\\([^*?\[])", r"\1", name).replace("[[:space:]]", " ").replace("[^", "[!")
    # fnmatch keeps runs of stars linear, but lets its wildcards cross a slash.
    regex = fnmatch.translate(name)[len("(?s:") : -len(r")\Z")]
    return re.sub(r"\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|\.", _within_a_name, regex)


def _within_a_name(token: re.Match[str]) -> str:
    if token[0] == ".":
        return "[^/]"
    return f"(?:(?!/){token[0]})" if token[0].startswith("[") else token[0]
