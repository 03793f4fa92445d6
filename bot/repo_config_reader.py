"""Reading `.github/byline.yml`, with messages that name the line and say how to fix it."""

import difflib
import re
import zoneinfo
from collections.abc import Iterable
from typing import Any, get_args

import msgspec
import yaml
from msgspec import inspect as types
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from bot.decoding import PLAIN_SPACES, decode_file
from bot.errors import InputError
from bot.repo_config import MAX_BYTES, RepoConfig

MOST_VALUES = 10_000  # with every YAML alias written out
DEEPEST = 16

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_EMPTY = ("", "~", "null")
_AN_AREA, _AN_ALIAS = "Vulkan backend: backends/vulkan/", "Jo Doe: [jd, jo@home.example]"
_JOINERS = "[\u200c\u200d]"  # Unprintable, but part of Persian and Indic names and of emoji.
_TYPES = {field.name: field.type for field in msgspec.structs.fields(RepoConfig)}
_VALUE_ENDS = r"(?= *(?:[,:\]}#]|$))"
# A whole value in quotes. The first two forms are already YAML, and are matched to be skipped.
_QUOTED_VALUE = re.compile(
    r"(?P<before>(?:^|[\[{,]|[:-] ) *+)"
    rf"""(?:"(?:[^"\\\n]|\\.){{0,300}}"{_VALUE_ENDS}|'(?:[^'\n]|''){{0,300}}'{_VALUE_ENDS}"""
    rf"""|["“”„](?P<double>.{{1,300}}?)["“”]{_VALUE_ENDS}"""
    rf"""|['‘’](?P<single>.{{1,300}}?)['‘’]{_VALUE_ENDS})""",
    re.MULTILINE,
)


class ConfigError(InputError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem if line is None else f"line {line}: {problem}")


def refuse_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ConfigError(f"the file is larger than the limit of {MAX_BYTES // 1024} KiB.")


def parse_config(data: bytes) -> RepoConfig:
    """The settings in a file. Raises ConfigError for the first thing that is wrong."""
    refuse_size(len(data))
    text = decode_file(data).translate(PLAIN_SPACES)
    root = _compose(_QUOTED_VALUE.sub(_with_yaml_quotes, text))
    if root is None or _is_empty(root):
        return RepoConfig()
    if not isinstance(root, MappingNode):
        raise _wrong(root, "settings are written as `key: value`, with a space after the colon.")
    values: dict[str, Any] = {}
    seen: set[str] = set()
    for key_node, value in root.value:
        written = _text("a key", key_node)
        key = written.lower().replace("-", "_")
        if key not in _TYPES:
            nearest = _nearest(key, _TYPES, 0)
            raise _wrong(key_node, f"{written!r} is not a setting. Did you mean {nearest!r}?")
        if key in seen:
            raise _wrong(key_node, f"{key} is set twice. Keep one.")
        seen.add(key)
        if not _is_empty(value):
            values[key] = _setting(key, value)
    return RepoConfig(**values)


def _with_yaml_quotes(value: re.Match[str]) -> str:
    """Replace the curly quotes around a value, and leave those inside it."""
    inside = value["double"] or value["single"]
    return value["before"] + "'" + inside.replace("'", "''") + "'" if inside else value[0]


def _compose(text: str) -> Node | None:
    """Parse YAML into nodes, which keep their line numbers and leave every value as text."""
    try:
        _refuse_bombs(text)
        documents = yaml.compose_all(text, yaml.BaseLoader)
        filled = [document for document in documents if not _is_empty(document)]
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        raise ConfigError(_explained(error), mark.line + 1 if mark else None) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise ConfigError("there is a control character here. Remove it.", line) from None
    except (ValueError, OverflowError):
        raise ConfigError("a `\\` escape in double quotes is no character.") from None
    if len(filled) > 1:
        raise _wrong(filled[1], "a second YAML document starts here. Remove the `---` before it.")
    return filled[0] if filled else None


def _refuse_bombs(text: str) -> None:
    """Refuse a file that nests too deep, or whose YAML aliases would expand to too many values."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    total = 0
    for event in yaml.parse(text, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            total += sizes.get(event.anchor, 1)
        elif isinstance(event, yaml.ScalarEvent):
            total += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, total))
            total += 1
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = total - before
        line = event.start_mark.line + 1 if event.start_mark else None
        if total > MOST_VALUES:
            raise ConfigError(f"with its aliases the file has over {MOST_VALUES:,} values.", line)
        if len(opened) > DEEPEST:
            raise ConfigError(f"values are nested more than {DEEPEST} deep.", line)


def _explained(error: yaml.MarkedYAMLError) -> str:
    problem = f"{error.context or ''} {error.problem or ''}".strip()
    if "'\\t'" in problem:
        return "YAML allows no tab here. Use spaces."
    if "'`'" in problem:
        return "YAML allows no backtick here. Remove the code fence, or put the value in quotes."
    if "alias" in problem or "'@'" in problem:
        return 'a value that starts with * or @ needs quotes, as in "*.csv" or "@login".'
    return f"this is not valid YAML ({problem})."


def _wrong(node: Node, problem: str) -> ConfigError:
    return ConfigError(problem, node.start_mark.line + 1)


def _nearest(word: str, choices: Iterable[str], cutoff: float) -> str | None:
    return next(iter(difflib.get_close_matches(word[:100], list(choices), 1, cutoff)), None)


def _is_empty(node: Node) -> bool:
    return isinstance(node, ScalarNode) and node.value.strip().lower() in _EMPTY


def _text(key: str, node: Node) -> str:
    if not isinstance(node, ScalarNode):
        raise _wrong(node, f"{key} takes plain text here, not a list or a mapping.")
    # Two spaces in a row matter in a path, but not in a name.
    text = re.sub(
        r"[^\S ]" if key in ("exclude", "areas") else r"\s+", " ", str(node.value).strip()
    )
    if not re.sub(_JOINERS, "", text).isprintable():
        raise _wrong(node, f"{key} has a character that cannot be printed. Remove it.")
    return text


def _setting(key: str, node: Node) -> object:
    """Decode one setting to its type in RepoConfig."""
    if key == "timezone":
        return _timezone(key, node)
    expected = types.type_info(_TYPES[key])
    return msgspec.convert(_value(key, node, expected), _TYPES[key])


def _value(key: str, node: Node, expected: types.Type) -> object:
    """Read a node as the expected type, in any of the spellings that people use for it."""
    items = node.value if isinstance(node, SequenceNode) else [node]
    match expected:
        case types.UnionType(types=(optional, _)):
            return _value(key, node, optional)
        case types.DictType(value_type=inner):
            merged: dict[str, Any] = {}
            for item in items:
                if not isinstance(item, MappingNode):
                    example = _AN_AREA if key == "areas" else _AN_ALIAS
                    raise _wrong(item, f"{key} takes lines such as `{example}`.")
                for name, value in item.value:
                    if key == "areas":
                        _check_area(name, _value(key, value, inner))
                    merged.setdefault(_text(key, name), []).extend(_value(key, value, inner))
            return merged
        case types.VarTupleType(item_type=types.VarTupleType() as inner):
            is_nested = all(isinstance(item, SequenceNode) for item in items)
            return [_value(key, group, inner) for group in (items if is_nested else [node])]
        case types.VarTupleType(min_length=fewest):
            if isinstance(node, MappingNode):
                raise _wrong(node, f"{key} takes a list, with `- ` before each item.")
            if tagged := next((item for item in items if item.tag.startswith("!")), None):
                raise _wrong(
                    tagged, 'a value that starts with ! needs quotes, as in "!vendor/ours/".'
                )
            texts = [_text(key, item) for item in items if not _is_empty(item)]
            if len(texts) < (fewest or 0):
                raise _wrong(node, f"{key} takes groups of two or more addresses, as `- [a, b]`.")
            return texts
    return _scalar(key, node, expected)


def _check_area(node: Node, paths: Any) -> None:
    name = _text("areas", node)
    if not name or not paths:
        raise _wrong(node, f"areas needs a name and a path, as in `{_AN_AREA}`.")
    if name.endswith(("/", "*")):
        raise _wrong(node, f"areas takes the name first and then the path, as in `{_AN_AREA}`.")
    if any(path.startswith("!") for path in paths):
        raise _wrong(node, "areas takes no `!`. Give the inner path a name of its own.")


def _scalar(key: str, node: Node, expected: types.Type) -> object:
    written = _text(key, node)
    value: object = written.lower()
    if isinstance(expected, types.LiteralType):
        rule = f"one of {', '.join(get_args(_TYPES[key]))}"
        if _BOOLEANS.get(written.lower()) is False:
            value = next((each for each in expected.values if each in ("off", "never")), value)
    elif isinstance(expected, types.BoolType):
        rule, value = "true or false", _BOOLEANS.get(written.lower(), value)
    else:
        rule, value = "the number of an issue, such as 12", written.removeprefix("#")
    try:
        return msgspec.convert(value, _TYPES[key], strict=False)
    except msgspec.ValidationError:
        raise _wrong(node, f"{key} is {rule}; not {written!r}.") from None


def _timezone(key: str, node: Node) -> str:
    written = _text(key, node)
    zones = {zone.lower(): zone for zone in sorted(zoneinfo.available_timezones() - {"localtime"})}
    wanted = written.lower().replace(" ", "_")
    if wanted in zones:
        return zones[wanted]
    cities = {name.rpartition("/")[2]: zone for name, zone in zones.items()} | zones
    nearest = _nearest(wanted, cities, 0.8)
    hint = f"Did you mean {cities[nearest]}?" if nearest else "Use a name such as Europe/Lisbon."
    raise _wrong(node, f"{written!r} is not a time zone. {hint}")
