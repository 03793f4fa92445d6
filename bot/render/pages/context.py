"""What the templates draw a profile or a summary from."""

from collections.abc import Sequence
from datetime import date

from bot.analysis.period import ALL_TIME
from bot.profile.model import Month, Profile, Summary, Totals
from bot.render.links import Links
from bot.render.pages import charts
from bot.render.pages.calendar_chart import calendar_years
from bot.render.pages.summary_page import SummaryPage


def profile_context(profile: Profile, today: date) -> dict[str, object]:
    days = (line.day for line in profile.commits)
    return {
        **_shared(profile),
        "profile": profile,
        "years": calendar_years(days, profile.period, today),
        "chart": charts.profile_chart(profile),
        "zones": sorted({work.timezone for work in profile.repositories}),
    }


def summary_context(shown: SummaryPage) -> dict[str, object]:
    summary = shown.summary
    return {
        **_shared(summary),
        "summary": summary,
        "shown": shown,
        "chart": charts.repository_chart(summary.months),
        "zones": [summary.timezone],
    }


def _shared(report: Profile | Summary) -> dict[str, object]:
    return {
        "report": report,
        "totals": report.totals,
        "period": report.period,
        "is_narrowed": report.period != ALL_TIME,
        "links": Links.of(report),
        "span": _span(report.months),
        "ring": _ring(report.totals),
        "languages": charts.language_shares(report.languages),
        "series_names": charts.SERIES,
    }


def _span(months: Sequence[Month]) -> tuple[str, str] | None:
    return (months[-1].month, months[0].month) if months else None


def _ring(totals: Totals) -> tuple[charts.Segment, ...]:
    return charts.segments([("feature", totals.features), ("fix", totals.bugs)])
