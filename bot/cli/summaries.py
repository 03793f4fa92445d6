"""A summary for the command line. Git sets to work before the database's libraries are loaded."""

from contextlib import nullcontext

from bot.analysis.period import ALL_TIME, Period
from bot.cli.opening import open_sources
from bot.cli.progress import shown_progress
from bot.environment import data_dir
from bot.git.diffs import read_diffs
from bot.indexing.head_start import head_start
from bot.narrator.endpoint import Endpoint
from bot.profile.model import Summary


def find_summary(repo: str, period: Period | None, rev: str | None) -> Summary:
    narrator = Endpoint.from_environment()
    with shown_progress() as progress:
        [source] = open_sources([repo], rev)
        is_whole = period == ALL_TIME
        with (
            head_start(read_diffs, source, data_dir())
            if is_whole
            else nullcontext(read_diffs) as diffs
        ):
            from bot.cli.reports import build_summary

            return build_summary(source, period, narrator, progress, diffs)
