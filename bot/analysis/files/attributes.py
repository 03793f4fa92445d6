"""The Linguist attributes that `.gitattributes` files give to paths."""

import re
from collections.abc import Mapping

from bot.analysis.files.patterns import attribute_pattern

GENERATED = "linguist-generated"
VENDORED = "linguist-vendored"
LANGUAGE = "linguist-language"

_LINE = re.compile(r'"((?:[^"\\]|\\.)*)"\s+(.*)|(\S+)\s+(.*)')
_MACRO = "[attr]"

Values = dict[str, str | None]  # "true", "false" or a word; None takes an earlier value back


class Attributes:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` holds each file's text by its folder: "" for the root, else with a slash."""
        self._rules: list[tuple[str, re.Pattern[str], Values]] = []
        macros: dict[str, Values] = {}
        # A deeper file overrides a shallower one, and a later line an earlier one.
        for folder in sorted(files, key=len):
            for line in files[folder].split("\n"):
                parts = _LINE.fullmatch(line.strip())
                if not parts or line.lstrip().startswith(("#", "!")):
                    continue
                pattern = parts[1] or parts[3] or ""
                values = _values(parts[2] or parts[4] or "", macros)
                if pattern.startswith(_MACRO):
                    macros[pattern.removeprefix(_MACRO)] = values
                elif values and (matcher := attribute_pattern(pattern)):
                    self._rules.append((folder, matcher, values))

    def of(self, path: str) -> Values:
        found: Values = {}
        for folder, matcher, values in self._rules:
            if path.startswith(folder) and matcher.fullmatch(path, len(folder)):
                found |= values
        return found


def _values(words: str, macros: Mapping[str, Values]) -> Values:
    values: Values = {}
    for word in words.split():
        values |= macros.get(word, {})
        name, _, value = word.lstrip("-!").partition("=")
        if name in (GENERATED, VENDORED, LANGUAGE):
            values[name] = {"-": "false", "!": None}.get(word[0], value or "true")
    return values
