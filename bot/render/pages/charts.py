"""The geometry of the monthly chart, the ring and the bars. Lengths are in per cent."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.period import month_of, shift_month
from bot.profile.model import Language, Month, Profile
from bot.profile.wording import count, month_name

SERIES = {
    "feature": "For features",
    "fix": "For bug fixes",
    "other": "Other work",
    "coauthored": "Co-authored",
}
_SERIES_OF_KIND = {Kind.FEATURE: "feature", Kind.FIX: "fix"}
_LONGEST_IDLE_RUN = 12
_WIDEST_BAR = 9.0
_LABELS = 8
_MONTHS_FOR_YEAR_LABELS = 30


class Segment(Struct, frozen=True, gc=False):
    name: str
    amount: int
    start: float
    length: float


class Column(Struct, frozen=True):
    middle: float
    month: str | None  # None stands for a long run of idle months
    label: str
    title: str
    segments: tuple[Segment, ...]


class MonthlyChart(Struct, frozen=True):
    columns: tuple[Column, ...]
    bar_width: float
    top: int
    series: tuple[str, ...]


def segments(amounts: Iterable[tuple[str, int]], whole: int | None = None) -> tuple[Segment, ...]:
    """Lay named amounts end to end, as shares of `whole` or else of their sum."""
    parts = [(name, amount) for name, amount in amounts if amount]
    whole = whole or sum(amount for _, amount in parts)
    laid, start = [], 0.0
    for name, amount in parts:
        length = 100 * amount / whole
        laid.append(Segment(name, amount, round(start, 2), round(length, 2)))
        start += length
    return tuple(laid)


def language_shares(languages: Sequence[Language]) -> tuple[Segment, ...]:
    return segments((language.name, language.lines) for language in languages)


def profile_chart(profile: Profile) -> MonthlyChart:
    """A person's commits by month, each coloured by the work item that it was part of."""
    series = {
        ref.sha: _SERIES_OF_KIND.get(item.kind, "other")
        for month in profile.months
        for item in month.items
        for ref in item.commits
    }
    stacks: dict[str, Counter[str]] = {}
    for line in profile.commits:
        name = "coauthored" if line.coauthored else series.get(line.ref.sha, "other")
        stacks.setdefault(month_of(line.day), Counter())[name] += 1
    return _chart(
        {
            month: {name: stack[name] for name in SERIES if stack[name]}
            for month, stack in stacks.items()
        }
    )


def repository_chart(months: Sequence[Month]) -> MonthlyChart:
    return _chart({m.month: {"total": m.totals.commits} for m in months if m.totals.commits})


def _chart(stacks: Mapping[str, Mapping[str, int]]) -> MonthlyChart:
    slots = _slots(sorted(stacks))
    top = _round_up(max((sum(stack.values()) for stack in stacks.values()), default=0))
    width = 100 / max(len(slots), 1)
    labels = _labels(slots)
    columns = []
    for index, month in enumerate(slots):
        stack = stacks.get(month or "", {})
        columns.append(
            Column(
                middle=round((index + 0.5) * width, 2),
                month=month,
                label=labels.get(month, ""),
                title=f"{count(sum(stack.values()), 'commit')} in {month_name(month)}"
                if month
                else "More than a year without commits",
                segments=segments(stack.items(), top),
            )
        )
    used = tuple(name for name in SERIES if any(name in stack for stack in stacks.values()))
    return MonthlyChart(tuple(columns), round(min(width * 0.72, _WIDEST_BAR), 2), top, used)


def _slots(months: Sequence[str]) -> list[str | None]:
    slots: list[str | None] = list(months[:1])
    for before, month in pairwise(months):
        idle = [shift_month(before, by) for by in range(1, _LONGEST_IDLE_RUN + 2)]
        slots += idle[: idle.index(month)] if month in idle else [None]
        slots.append(month)
    return slots


def _labels(slots: Sequence[str | None]) -> dict[str | None, str]:
    """The axis labels: years over a long span, else months, and few enough not to touch."""
    named = {month: month[:4] for month in slots if month and month.endswith("-01")}
    if len(slots) < _MONTHS_FOR_YEAR_LABELS or None in slots:
        named = {month: month_name(month, short=True) for month in slots if month}
    every = math.ceil(len(named) / _LABELS) or 1
    return dict(list(named.items())[every // 2 :: every])


def _round_up(most: int) -> int:
    """Round the top of an axis up to a number whose half is a round number too."""
    step: int = 10 ** max(len(str(most)) - 2, 0)
    return next(
        n * step for n in (2, 4, 6, 8, 10, 12, 16, 20, 30, 40, 50, 60, 80, 100) if n * step >= most
    )
