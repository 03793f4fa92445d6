"""Accuracy and macro-F1 over feature, fix and other, with their sampling error."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from bot.analysis.facts import Kind

Outcomes = Sequence[tuple[str, str]]  # each commit's label, then what was predicted

_RESAMPLES = 1000


def headline(kind: Kind) -> str:
    return kind if kind in (Kind.FEATURE, Kind.FIX) else "other"


def accuracy(outcomes: Outcomes) -> float:
    return sum(label == predicted for label, predicted in outcomes) / len(outcomes)


def f1_by_label(outcomes: Outcomes) -> dict[str, float]:
    labels = Counter(label for label, _ in outcomes)
    predictions = Counter(predicted for _, predicted in outcomes)
    hits = Counter(label for label, predicted in outcomes if label == predicted)
    return {name: 2 * hits[name] / (labels[name] + predictions[name]) for name in sorted(labels)}


def macro_f1(outcomes: Outcomes) -> float:
    scores = f1_by_label(outcomes)
    return sum(scores.values()) / len(scores)


def interval(outcomes: Outcomes, score: Callable[[Outcomes], float]) -> tuple[float, float]:
    """The middle 95% of the score over resampled commits."""
    draw = random.Random(0)
    found = sorted(score(draw.choices(outcomes, k=len(outcomes))) for _ in range(_RESAMPLES))
    return found[_RESAMPLES // 40], found[-1 - _RESAMPLES // 40]
