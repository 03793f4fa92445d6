"""The rows of an activity chart, which stays short however long or odd the history is."""

from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from bot.analysis.period import shift_month
from bot.profile.model import Month
from bot.profile.wording import count, month_name

_LONGEST_PAUSE_DRAWN = 2  # months
_MOST_BARS = 14
_MOST_YEARS = 20
_EIGHTHS = " ▏▎▍▌▋▊▉"
_LEVELS = "▁▂▃▄▅▆▇█"


class Pause(Struct, frozen=True):
    months: int


def timeline(months: Sequence[Month]) -> list[tuple[str, int] | Pause]:
    """Each month and its commits, oldest first, with long idle spans folded into a pause."""
    commits = {month.month: month.totals.commits for month in months}
    ordered = sorted(commits)
    entries: list[tuple[str, int] | Pause] = [(month, commits[month]) for month in ordered[:1]]
    for earlier, later in pairwise(ordered):
        idle = _index(later) - _index(earlier) - 1
        if idle > _LONGEST_PAUSE_DRAWN:
            entries.append(Pause(idle))
        else:
            entries += [(shift_month(earlier, step), 0) for step in range(1, idle + 1)]
        entries.append((later, commits[later]))
    return entries


def chart(months: Sequence[Month], width: int) -> list[str]:
    """Lines of text: a bar for each month, or a row for each year where there are many."""
    entries = timeline(months)
    return _by_month(entries, width) if len(entries) <= _MOST_BARS else _by_year(months, width)


def bar(value: float, full: float, width: int) -> str:
    """A bar of up to `width` cells, drawn in eighths. Any value above zero shows."""
    if value <= 0:
        return ""
    whole, part = divmod(max(1, round(value / full * width * 8)), 8)
    return ("█" * whole + _EIGHTHS[part]).rstrip()


def _by_month(entries: Sequence[tuple[str, int] | Pause], width: int) -> list[str]:
    peak = max((entry[1] for entry in entries if isinstance(entry, tuple)), default=0)
    digits = len(f"{peak:,}")
    # One commit should not look like a mountain.
    room = max(1, min(width - len("Jan 2025") - digits - 3, peak * 2))
    lines = []
    for entry in entries:
        if isinstance(entry, Pause):
            years = entry.months // 12
            idle = count(years, "year") if years > 2 else count(entry.months, "month")
            lines.append(f"   ⋮      none for {idle}")
        else:
            month, commits = entry
            drawn = bar(commits, peak, room)
            lines.append(f"{month_name(month, short=True)}  {commits:>{digits},} {drawn}".rstrip())
    return lines


def _by_year(months: Sequence[Month], width: int) -> list[str]:
    commits = {month.month: month.totals.commits for month in months}
    peak = max(commits.values())
    years = sorted({month[:4] for month in commits})
    totals = {
        year: sum(commits.get(f"{year}-{number:02}", 0) for number in range(1, 13))
        for year in years
    }
    roomy = width >= 60
    names = (month_name(f"2000-{number:02}")[: 3 if roomy else 1] for number in range(1, 13))
    lines = ["     " + " ".join(names)]
    for year in years[-_MOST_YEARS:]:
        levels = (_level(commits.get(f"{year}-{number:02}", 0), peak) for number in range(1, 13))
        cells = (level * 3 if roomy and level != "·" else level for level in levels)
        row = " ".join(cell.center(3 if roomy else 1) for cell in cells)
        lines.append(f"{year} {row} {totals[year]:>{len(f'{max(totals.values()):,}')},}")
    if earlier := years[:-_MOST_YEARS]:
        folded = count(sum(totals[year] for year in earlier), "commit")
        lines.insert(1, f"  ⋮  {folded} earlier")
    return [*lines, f"     █ = {count(peak, 'commit')}"]


def _level(commits: int, peak: int) -> str:
    return _LEVELS[-(-commits * len(_LEVELS) // peak) - 1] if commits else "·"


def _index(month: str) -> int:
    return int(month[:4]) * 12 + int(month[5:7])
