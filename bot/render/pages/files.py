"""A profile or a summary as one HTML file that needs nothing else."""

from collections import defaultdict
from datetime import UTC, date, datetime

from bot.profile.model import Profile, Summary
from bot.render.pages.context import profile_context, summary_context, summary_page
from bot.render.pages.environment import render
from bot.render.pages.selections import selections


def profile_file(profile: Profile, today: date | None = None) -> str:
    """A profile as HTML. Its numbers open one table of commits, which the stylesheet filters."""
    chosen = selections(profile)
    anchors = {key: f"c{index}" for index, key in enumerate(chosen)}
    rows: defaultdict[str, list[str]] = defaultdict(list)
    for key, selection in chosen.items():
        for line in selection.commits:
            rows[line.ref.sha].append(anchors[key])
    return render(
        "profile.html",
        **profile_context(profile, today or datetime.now(UTC).date()),
        commits_url=lambda key: f"#{anchors[key]}" if key in anchors else None,
        reviews_url=lambda key: None,
        person_url=lambda person: None,
        picks={anchors[key]: selection for key, selection in chosen.items()},
        picks_of=rows,
    )


def summary_file(summary: Summary) -> str:
    return render(
        "summary.html",
        **summary_context(summary_page(summary, areas=30, items=40)),
        contributors=summary.contributors,
        person_url=lambda person, show=None: None,
        commits_url=lambda key, month=None: None,
        month_url=lambda month: None,
    )
