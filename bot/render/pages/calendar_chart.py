"""The activity calendar: years of days, and only years in which something happened."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable
from datetime import date, timedelta
from heapq import nlargest

from msgspec import Struct

from bot.analysis.period import Period, month_of
from bot.profile.wording import count, day_name, month_name

# A year is drawn in two halves, which sit side by side on a desk and stack on a phone.
WEEKS_IN_HALF = 26
_YEAR = timedelta(weeks=2 * WEEKS_IN_HALF)
_MOST_YEARS = 30  # A drawn year takes 8 KB, however few its commits.
_LEVELS = 4
_CELL = 14
_TOP = 16


class Day(Struct, frozen=True, gc=False):
    x: int
    y: int
    key: str
    level: int
    title: str


class Half(Struct, frozen=True):
    days: tuple[Day, ...]  # those with commits
    idle: tuple[str, ...]  # a square of an SVG path for each day without commits
    labels: tuple[tuple[int, str], ...]  # where each month starts


class Year(Struct, frozen=True):
    first: date
    last: date
    commits: int
    active_days: int
    halves: tuple[Half, Half]


def calendar_years(days: Iterable[date], period: Period, today: date) -> list[Year]:
    """The years to draw, newest first and future ones last. Of very many, only the busiest."""
    commits = Counter(days)
    amounts = sorted(set(commits.values()))
    # A day of slack, since the repository's zone may be ahead of ours.
    limit = today + timedelta(1)
    years: list[tuple[date, Counter[date]]] = []  # each one's last day, and its commits
    first = None
    for waiting in (
        sorted(day for day in commits if day <= limit),
        sorted(day for day in commits if day > limit),
    ):
        while waiting:
            last = _last_day(waiting[-1], period, today)
            if first and first - _YEAR <= waiting[-1] < first:
                last = first - timedelta(1)
            first = _first_monday(last)
            start = bisect_left(waiting, first)
            years.append((last, Counter({day: commits[day] for day in waiting[start:]})))
            del waiting[start:]
    busiest = nlargest(_MOST_YEARS - 1, range(1, len(years)), key=lambda at: years[at][1].total())
    drawn = years[:1] + [years[at] for at in sorted(busiest)]
    return [_year(last, inside, amounts, period) for last, inside in drawn]


def _first_monday(last: date) -> date:
    return last - timedelta(last.weekday()) - _YEAR + timedelta(weeks=1)


def _last_day(latest: date, period: Period, today: date) -> date:
    month_end = Period.of_month(month_of(latest)).until or latest
    return max(latest, min(month_end, period.until or date.max, today))


def _year(last: date, commits: dict[date, int], amounts: list[int], period: Period) -> Year:
    monday = _first_monday(last)
    drawn = Period(max(monday, period.since or monday), last)
    return Year(
        first=drawn.since or monday,
        last=last,
        commits=sum(commits.values()),
        active_days=len(commits),
        halves=(
            _half(monday, drawn, commits, amounts),
            _half(monday + _YEAR / 2, drawn, commits, amounts),
        ),
    )


def _half(monday: date, drawn: Period, commits: dict[date, int], amounts: list[int]) -> Half:
    days, idle, labels = [], [], []
    for offset in range(min(WEEKS_IN_HALF * 7, (date.max - monday).days + 1)):
        day = monday + timedelta(offset)
        week, weekday = divmod(offset, 7)
        x, y = week * _CELL, weekday * _CELL + _TOP
        # A label in the last week would hang over the edge, so it moves to the next half.
        opens_month = day.day <= (14 if week == 0 else 7) and week < WEEKS_IN_HALF - 1
        if weekday == 0 and opens_month:
            labels.append((x, month_name(day.isoformat(), short=True)[:3]))
        if day not in drawn:
            continue
        if amount := commits.get(day):
            title = f"{count(amount, 'commit')} on {day_name(day)}"
            days.append(Day(x, y, day.isoformat(), _level(amount, amounts), title))
        else:
            idle.append(f"M{x + 2} {y + 2}h7.5v7.5h-7.5z")
    return Half(tuple(days), tuple(idle), tuple(labels))


def _level(amount: int, amounts: list[int]) -> int:
    """A day's shade, chosen by rank so that one huge day does not wash out the others."""
    if len(amounts) < _LEVELS:
        return _LEVELS - len(amounts) + bisect_left(amounts, amount) + (len(amounts) > 1)
    return 1 + bisect_left(amounts, amount) * _LEVELS // len(amounts)
