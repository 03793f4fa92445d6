"""Which files' lines are shown apart, and by which rule."""

import re
from collections.abc import Iterable, Mapping

from bot.analysis.facts import FileChange
from bot.analysis.files.attributes import GENERATED, LANGUAGE, VENDORED, Attributes
from bot.analysis.files.languages import language_of
from bot.analysis.files.patterns import exclude_pattern

# People write small files in these formats. Nobody types this many lines of one in a commit.
LARGE_DATA_LINES = 1000

_GENERATED_FILE = "generated file"
_VENDORED_FILE = "vendored file"
_DATA_FILE = "data file"
_MAYBE_DATA = re.compile(r"\.(?:json|xml|ya?ml|txt|plist|out|bin|obj|model)$(?<!lists\.txt)")
_BY_NAME = re.compile(
    r"""(?P<lock>(?:\.lock(?:b|file)?|[-.]lock\.(?:json|ya?ml|hcl|toml)|^npm-shrinkwrap\.json
            |^go(?:\.work)?\.sum|^package\.resolved|^pylock\.(?:.*\.)?toml)$)
      |(?P<log>\.log(?:\.\d+)?$|^nohup\.out$|(?:^|[_.-])logs?(?:[_.-].*)?\.(?:txt|out)$)
      |(?P<data>\.(?:csv|tsv|jsonl|ndjson|geojson|topojson|dat|arff|svg|har|pem|crt|bpe|tiktoken)$)
      |(?P<generated>(?:[.-]min\.(?:m?js|css)|\.(?:m?js|css)\.map|\.bundle\.js|\.snap|\.pbxproj
            |_pb2(?:_grpc)?\.pyi?|\.pb\.(?:go|gw\.go|cc|h|swift|dart)|_pb\.(?:js|d\.ts|rb)
            |\.(?:g|freezed)\.dart|\.designer\.cs|[._](?:generated|gen)\.(?:go|ts|js|cs|rs)
            |[._]generated\.\w+|^zz_generated.*|^gradlew(?:\.bat)?|^mvnw(?:\.cmd)?)$)""",
    re.VERBOSE,
)
_RULE_OF_GROUP = {
    "lock": "lock file",
    "log": "log file",
    "data": _DATA_FILE,
    "generated": _GENERATED_FILE,
}
_VENDORED_FOLDER = re.compile(
    r"(?:^|/)(?:_?vendor(?:ed)?|(?:third|3rd)[-_]?party|node_modules|bower_components"
    r"|site-packages|\.?venv|\.yarn)/|(?:^|/)(?-i:Pods)/",
    re.IGNORECASE,
)
_GENERATED_FOLDER = re.compile(r"(?:^|/)(?:__generated__|generated|__snapshots__)/|^dist/")


class FileRules:
    def __init__(
        self,
        exclude: Iterable[str] = (),
        attributes: Mapping[str, str] = {},
        header_language: str = "C",
    ) -> None:
        self._settings = [
            (pattern, matcher)
            for pattern in exclude
            if (matcher := exclude_pattern(pattern.removeprefix("!")))
        ][::-1]
        self._attributes = Attributes(attributes)
        self._header_language = header_language
        self._known: dict[str, tuple[str | None, str | None, bool]] = {}

    def judge(self, file: FileChange) -> tuple[str | None, str | None]:
        """The rule that excludes this change, if one does, and the file's language."""
        if file.is_link:
            return "symlink or submodule", None
        rule, language, may_be_data = self._known.get(file.path) or self._learn(file.path)
        if may_be_data and max(file.added, file.deleted) >= LARGE_DATA_LINES:
            return _DATA_FILE, None
        return rule, language

    def counts(self, path: str) -> bool:
        return (self._known.get(path) or self._learn(path))[0] is None

    def _learn(self, path: str) -> tuple[str | None, str | None, bool]:
        attributes = self._attributes.of(path)
        setting = next((text for text, matcher in self._settings if matcher.fullmatch(path)), None)
        is_vouched_for = attributes.get(GENERATED) == "false" or setting is not None
        if not path:
            rule = "past the limit of files in a commit"
        elif setting is not None:
            rule = None if setting.startswith("!") else f"exclude: {setting}"
        else:
            rule = built_in_rule(path, attributes)
        declared = attributes.get(LANGUAGE)
        if declared and declared not in ("true", "false"):
            language: str | None = declared
        else:
            language = language_of(path, self._header_language)
        may_be_data = not (rule or is_vouched_for) and bool(_MAYBE_DATA.search(path.lower()))
        self._known[path] = verdict = (rule, language, may_be_data)
        return verdict


def built_in_rule(path: str, attributes: Mapping[str, str | None]) -> str | None:
    for attribute in (GENERATED, VENDORED):
        if attributes.get(attribute) not in (None, "false"):
            return f"{attribute} in .gitattributes"
    if attributes.get(VENDORED) is None and _VENDORED_FOLDER.search(path):
        return _VENDORED_FILE
    if attributes.get(GENERATED) is not None:
        return None
    if named := _BY_NAME.search(path.rpartition("/")[2].lower()):
        return _RULE_OF_GROUP[named.lastgroup or ""]
    return _GENERATED_FILE if _GENERATED_FOLDER.search(path) else None
