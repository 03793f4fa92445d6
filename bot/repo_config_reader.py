"""Reading `.github/byline.yml`, with messages that name the line and the cure."""

import difflib
import re
import zoneinfo
from collections.abc import Callable, Iterable
from typing import Any, get_args

import yaml
from yaml import MappingNode, Node, ScalarNode, SequenceNode

from bot.decoding import decode_file
from bot.errors import InputError
from bot.repo_config import MAX_BYTES, RepoConfig

MOST_VALUES = 10_000  # with every YAML alias written out
DEEPEST = 16

_BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_EMPTY = ("", "~", "null")
# What a word processor or a web page puts in place of spaces and quotation marks.
_TYPOGRAPHY = str.maketrans("\u00a0\u3000“”‘’", "  \"\"''", "\u200b")


class ConfigError(InputError):
    def __init__(self, problem: str, line: int | None = None) -> None:
        super().__init__(problem if line is None else f"line {line}: {problem}")


def refuse_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ConfigError(f"the file is larger than the limit of {MAX_BYTES // 1024} KiB.")


def parse_config(data: bytes) -> RepoConfig:
    refuse_size(len(data))
    root = _compose(decode_file(data).translate(_TYPOGRAPHY))
    if root is None or _is_empty(root):
        return RepoConfig()
    if not isinstance(root, MappingNode):
        raise _wrong(root, "settings are written as `key: value`, with a space after the colon.")
    values: dict[str, Any] = {}
    seen: set[str] = set()
    for key_node, value in root.value:
        written = _text("a key", key_node)
        key = written.lower().replace("-", "_")
        if key not in _READERS:
            nearest = _nearest(key, _READERS, 0)
            raise _wrong(key_node, f"{written!r} is not a setting. Did you mean {nearest!r}?")
        if key in seen:
            raise _wrong(key_node, f"{key} is set twice. Keep one.")
        seen.add(key)
        if not _is_empty(value):
            values[key] = _READERS[key](key, value)
    return RepoConfig(**values)


def _compose(text: str) -> Node | None:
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
    """Counts values as aliases would expand them, without expanding anything."""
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
    text = " ".join(str(node.value).split())
    if not text.isprintable():
        raise _wrong(node, f"{key} has a character that cannot be printed. Remove it.")
    return text


def _texts(key: str, node: Node) -> tuple[str, ...]:
    if isinstance(node, MappingNode):
        raise _wrong(node, f"{key} takes a list, with `- ` before each item.")
    items = node.value if isinstance(node, SequenceNode) else [node]
    for item in items:
        if item.tag.startswith("!"):
            raise _wrong(item, 'a value that starts with ! needs quotes, as in "!vendor/ours/".')
    return tuple(_text(key, item) for item in items if not _is_empty(item))


def _aliases(key: str, node: Node) -> dict[str, tuple[str, ...]]:
    mappings = node.value if isinstance(node, SequenceNode) else [node]
    aliases: dict[str, tuple[str, ...]] = {}
    for mapping in mappings:
        if not isinstance(mapping, MappingNode):
            raise _wrong(mapping, f"{key} takes lines such as `Jo Doe: [jd, jo@home.example]`.")
        for name_node, others in mapping.value:
            name = _text(key, name_node)
            aliases[name] = aliases.get(name, ()) + _texts(key, others)
    return aliases


def _groups(key: str, node: Node) -> tuple[tuple[str, ...], ...]:
    is_nested = isinstance(node, SequenceNode) and all(
        isinstance(item, SequenceNode) for item in node.value
    )
    groups = node.value if is_nested else [node]
    for group in groups:
        if len(_texts(key, group)) < 2:
            raise _wrong(group, f"{key} takes groups of two or more addresses, as `- [a, b]`.")
    return tuple(_texts(key, group) for group in groups)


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


def _choice(key: str, node: Node) -> str:
    choices: tuple[str, ...] = get_args(RepoConfig.__annotations__[key])
    written = _text(key, node).lower()
    if _BOOLEANS.get(written) is False:
        written = next((choice for choice in choices if choice in ("off", "never")), written)
    if written not in choices:
        raise _wrong(node, f"{key} is one of {', '.join(choices)}; not {written!r}.")
    return written


def _boolean(key: str, node: Node) -> bool:
    written = _text(key, node)
    if written.lower() not in _BOOLEANS:
        raise _wrong(node, f"{key} is true or false; not {written!r}.")
    return _BOOLEANS[written.lower()]


def _issue_number(key: str, node: Node) -> int:
    written = _text(key, node)
    if not re.fullmatch("#?[1-9][0-9]{0,8}", written):
        raise _wrong(node, f"{key} is the number of an issue, such as 12; not {written!r}.")
    return int(written.removeprefix("#"))


_READERS: dict[str, Callable[[str, Node], object]] = {
    "timezone": _timezone,
    "exclude": _texts,
    "aliases": _aliases,
    "keep_apart": _groups,
    "bots": _texts,
    "not_bots": _texts,
    "hidden": _texts,
    "quality": _choice,
    "publish": _choice,
    "profile_on_merge": _choice,
    "summary": _boolean,
    "summary_issue": _issue_number,
    "narrate_private": _boolean,
}
