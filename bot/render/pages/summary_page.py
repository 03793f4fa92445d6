"""The part of a summary that its page shows. Years of work are too much for one page."""

from msgspec import Struct
from msgspec.structs import replace

from bot.profile.model import Area, Summary


class SummaryPage(Struct, frozen=True, tag=True):
    summary: Summary  # with only the work that is listed
    area_sizes: tuple[int, ...]  # of the areas that are listed, before they were cut
    more_shipped: int
    more_fixes: int
    latest: Summary | None = None  # the last finished month, with only its overview


def summary_page(
    summary: Summary, latest: Summary | None = None, *, areas: int = 6, items: int = 10
) -> SummaryPage:
    """Cuts a summary down for its page: a month lists everything, other spans their main work."""
    listed = summary
    if not summary.period.month:
        shipped = tuple(Area(area.name, area.items[:items]) for area in summary.shipped[:areas])
        listed = replace(summary, shipped=shipped, fixes=summary.fixes[:items])
    return SummaryPage(
        listed,
        area_sizes=tuple(len(area.items) for area in summary.shipped[: len(listed.shipped)]),
        more_shipped=_shipped(summary) - _shipped(listed),
        more_fixes=len(summary.fixes) - len(listed.fixes),
        latest=latest and replace(latest, shipped=(), fixes=(), late=(), contributors=()),
    )


def _shipped(summary: Summary) -> int:
    return sum(len(area.items) for area in summary.shipped)
