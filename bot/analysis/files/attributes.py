"""The Linguist attributes that `.gitattributes` files give to paths."""

import re
from collections.abc import Mapping

from bot.analysis.files.patterns import PathPattern, PatternIndex

GENERATED = "linguist-generated"
VENDORED = "linguist-vendored"
LANGUAGE = "linguist-language"

_LINE = re.compile(r'"((?:[^"\\]|\\.)*)"\s+(.*)|(\S+)\s+(.*)')
_MACRO = "[attr]"
_LONGEST_LINE = 2047  # Git ignores a longer one too.

Values = dict[str, str | None]  # "true", "false" or a word; None takes an earlier value back


class Attributes:
    def __init__(self, files: Mapping[str, str]) -> None:
        """`files` holds each file's text by its folder: "" for the root, else with a slash."""
        rules: list[tuple[PathPattern, Values]] = []
        macros: dict[str, Values] = {}
        # A deeper file overrides a shallower one, and a later line an earlier one.
        for folder in sorted(files, key=len):
            for line in files[folder].split("\n"):
                parts = _LINE.fullmatch(line.strip())
                if not parts or len(line) > _LONGEST_LINE or line.lstrip().startswith(("#", "!")):
                    continue
                pattern = parts[1] or parts[3] or ""
                values = _values(parts[2] or parts[4] or "", macros)
                if pattern.startswith(_MACRO):
                    macros[pattern.removeprefix(_MACRO)] = values
                elif values and not pattern.endswith("/"):
                    rules.append((PathPattern(pattern, folder), values))
        self._rules = PatternIndex(rules)

    def of(self, path: str) -> Values:
        found: Values = {}
        for values in self._rules.matching(path):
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
