"""A repository's own tags and scopes, learned from its subjects, and its names for its areas."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from bot.analysis.facts import Kind
from bot.analysis.files.patterns import PatternIndex, exclude_pattern
from bot.analysis.kinds.names import kind_abbreviated, kind_named
from bot.analysis.words import FILLER, action_of, has_topic

SUBJECTS_LEARNED_FROM = 1500

_LONGEST_READ = 100
_FEWEST_USES = 3
_HEAD = re.compile(
    r"\[(?P<bracketed>[^\]]{1,40})\]|\w{1,12}\((?P<within>[^)]{1,40})\)!?:"
    r"|(?P<label>[\w./-]{1,30}(?: \w[\w./-]{0,29}){0,3}) ?(?::|[-–—|]) "
)
_CAPITALS = re.compile(r"\[?([A-Z]{2,6})(?:(\]|:)| (?=(\w+)))")


class Conventions:
    def __init__(
        self, subjects: Iterable[str] = (), areas: Mapping[str, Sequence[str]] = {}
    ) -> None:
        """Neither the order of `subjects` nor repeats among them make a difference."""
        distinct = {subject[:_LONGEST_READ] for subject in subjects}
        self.tags = _tags_in(distinct)  # each with the kind that it is short for, if any
        self.scopes = _scopes_in(distinct)  # the usual spelling of each, by its lower case
        # The longest pattern that matches decides, so an area may lie inside another.
        paths = [(path, name) for name, listed in areas.items() for path in listed]
        paths.sort(key=lambda entry: -len(entry[0]))
        self._areas = PatternIndex((exclude_pattern(path), name) for path, name in paths)
        self.has_areas = bool(paths)
        # Stored kinds may not depend on what was learned, so these tags are read again later.
        self.abbreviations = tuple(
            tag for tag, kind in self.tags.items() if kind and not kind_named(tag)
        )
        self._content = repr((sorted(self.tags), sorted(self.scopes.values()), paths))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Conventions) and self._content == other._content

    def __hash__(self) -> int:
        return hash(self._content)

    def area_of(self, path: str) -> str | None:
        """The name that `areas` in the settings gives to a file's part of the repository."""
        return next(self._areas.matching(path), None)


def _tags_in(subjects: set[str]) -> dict[str, Kind | None]:
    """Capitals that often stand ahead of a sentence, and hardly ever in one.

    "BF Keep blank lines" has a tag. HTTP, which also occurs in "Add HTTP proxies", is a topic.
    """
    ahead: Counter[str] = Counter()
    for subject in subjects:
        found = _CAPITALS.match(subject)
        if found and (found[2] or found[3].istitle() or action_of(found[3])):
            ahead[found[1]] += 1
    frequent = [tag for tag, uses in ahead.items() if uses >= _FEWEST_USES]
    if not frequent:
        return {}
    uses = Counter(re.findall(r"\w+", " ".join(subjects).upper()))
    return {
        tag: kind_named(tag) or kind_abbreviated(tag)
        for tag in frequent
        if kind_named(tag) or (uses[tag] - ahead[tag]) * 10 <= ahead[tag]
    }


def _scopes_in(subjects: set[str]) -> dict[str, str]:
    """Labels that head several subjects, as "Arm backend" does in "Arm backend: Add pooling"."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for subject in subjects:
        if (found := _HEAD.match(subject)) and found.lastgroup:
            label = found[found.lastgroup].strip("` ")
            spellings[label.lower()][label] += 1
    return {
        key: min(uses, key=lambda spelling: (-uses[spelling], spelling))
        for key, uses in spellings.items()
        if uses.total() >= _FEWEST_USES and has_topic(key) and not _is_a_statement(key)
    }


def _is_a_statement(label: str) -> bool:
    first, _, rest = label.partition(" ")
    return bool(rest) and (first in FILLER or action_of(first) is not None)


NO_CONVENTIONS = Conventions()
