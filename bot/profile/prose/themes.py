"""The phrase that runs through a list of titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from bot.analysis.words import has_topic

_FEWEST = 4
_WORD = re.compile(r"[^\W\d_][\w+-]+|\S")


def theme(titles: Sequence[str]) -> tuple[str, list[int]] | None:
    """The words that a fifth of the titles share, as most spell them, and those titles."""
    if len(titles) < _FEWEST:
        return None
    holders: defaultdict[str, dict[int, str]] = defaultdict(dict)
    for index, title in enumerate(titles):
        # The first word is the verb, and brackets hold the scope.
        words = _WORD.findall(title.partition(" (")[0])[1:]
        for first, second in pairwise(words):
            if len(first) > 1 and len(second) > 1 and has_topic(first) and has_topic(second):
                holders[f"{first} {second}".lower().removesuffix("s")][index] = f"{first} {second}"
    best = max(holders.values(), key=len, default={})
    if len(best) < max(_FEWEST, len(titles) / 5):
        return None
    pair = Counter(best.values()).most_common(1)[0][0]
    return _completed(pair, [titles[index] for index in best]), list(best)


def _completed(pair: str, titles: Sequence[str]) -> str:
    """With the words that follow it in every title, so that "dark mode" keeps its "toggle"."""
    tails = [re.split(re.escape(pair), title, maxsplit=1, flags=re.I)[1:] for title in titles]
    if not all(tail and tail[0].startswith(" ") for tail in tails):
        return pair
    words = [pair]
    for column in zip(*(tail[0].split() for tail in tails), strict=False):
        if len(set(map(str.lower, column))) > 1 or not has_topic(column[0]):
            break
        words.append(column[0])
    return " ".join(words)
