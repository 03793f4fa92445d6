"""Which files' lines are shown apart, and by which rule."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from bot.analysis.facts import FileChange
from bot.analysis.files.attributes import GENERATED, LANGUAGE, VENDORED, Attributes
from bot.analysis.files.languages import language_of
from bot.analysis.files.patterns import PatternIndex, exclude_pattern
from bot.decoding import plain_typography

# People write small files in these formats. Nobody types this many lines of one in a commit.
LARGE_DATA_LINES = 1000

_GENERATED_FILE = "generated file"
_VENDORED_FILE = "vendored file"
_LOG_FILE = "log file"
_DATA_FILE = "data file"
# How a file's name ends, in lower case. One that starts with a slash is the whole name.
_ENDINGS = {
    "lock file": """.lock .lockb .lockfile -lock.json .lock.json -lock.yaml -lock.yml .lock.yaml
        .lock.yml .lock.hcl /npm-shrinkwrap.json /go.sum /go.work.sum /package.resolved
        /pylock.toml""",
    _LOG_FILE: ".log /nohup.out",
    _DATA_FILE: """.csv .tsv .jsonl .ndjson .geojson .topojson .dat .arff .svg .har .pem .crt .bpe
        .tiktoken""",
    _GENERATED_FILE: """.min.js -min.js .min.mjs .min.css -min.css .js.map .mjs.map .css.map
        .bundle.js .snap .pbxproj _pb2.py _pb2.pyi _pb2_grpc.py .pb.go .pb.gw.go .pb.cc .pb.h
        .pb.swift .pb.dart _pb.js _pb.d.ts _pb.rb .g.dart .freezed.dart .designer.cs .gen.go _gen.go
        .gen.ts /gradlew /gradlew.bat /mvnw /mvnw.cmd""",
}
_RULES_BY_ENDING = [(rule, tuple(endings.split())) for rule, endings in _ENDINGS.items()]
_MAYBE_DATA = (".json", ".xml", ".yaml", ".yml", ".txt", ".plist", ".out", ".bin", ".obj", ".model")
_LOG_NAME = re.compile(r"\.log\.\d+$|^(?=.*\.(?:txt|out)$).*?[/_.-]logs?[_.-]")
_GENERATED_NAME = re.compile(r"[._]generated\.\w+$|/zz_generated")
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
        # The last pattern that matches decides.
        self._settings = PatternIndex(
            (exclude_pattern(plain_typography(pattern).removeprefix("!")), pattern)
            for pattern in reversed([*exclude])
        )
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
        setting = next(self._settings.matching(plain_typography(path)), None)
        is_vouched_for = attributes.get(GENERATED) == "false" or setting is not None
        rule: str | None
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
        may_be_data = not (rule or is_vouched_for or language) and path.lower().endswith(
            _MAYBE_DATA
        )
        self._known[path] = verdict = (rule, language, may_be_data)
        return verdict


def built_in_rule(path: str, attributes: Mapping[str, str | None]) -> str | None:
    for attribute in (GENERATED, VENDORED):
        if attributes.get(attribute) not in (None, "false"):
            return f"{attribute} in .gitattributes"
    folder, _, name = path.rpartition("/")
    is_vendored, is_generated = _is_vendored_or_generated(folder)
    if is_vendored and attributes.get(VENDORED) is None:
        return _VENDORED_FILE
    if attributes.get(GENERATED) is not None:
        return None
    return _rule_of_name(f"/{name.lower()}") or (_GENERATED_FILE if is_generated else None)


@lru_cache(maxsize=4096)
def _is_vendored_or_generated(folder: str) -> tuple[bool, bool]:
    folder += "/"
    return bool(_VENDORED_FOLDER.search(folder)), bool(_GENERATED_FOLDER.search(folder))


def _rule_of_name(name: str) -> str | None:
    for rule, endings in _RULES_BY_ENDING:
        if name.endswith(endings):
            return rule
    if "log" in name and _LOG_NAME.search(name):
        return _LOG_FILE
    return _GENERATED_FILE if "generated" in name and _GENERATED_NAME.search(name) else None
