"""Each commit's own measures, as `byline commits --quality` lists them."""

from collections.abc import Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.quality.findings import parsed_files, scores_of
from bot.quality.metrics.focus import focus_of
from bot.quality.metrics.maintainability import PROPERTIES, overall
from bot.quality.metrics.marks import percentage
from bot.quality.metrics.origins import latest, traced_files
from bot.quality.metrics.regressions import mends_a_regression
from bot.quality.survey import Survey

Measures = dict[str, str | float | None]


def measures_of(survey: Survey, changes: Sequence[Change]) -> dict[str, Measures]:
    """By sha. A measure is None where it does not apply, or is still owed."""
    known = [change for change in changes if change.commit.lines_known]
    regressions = {
        change.sha
        for change in changes
        if mends_a_regression(change.commit.subject, change.commit.body)
    }
    fixes = [c for c in changes if c.kind in (Kind.FIX, Kind.REVERT) or c.sha in regressions]
    measurements = survey.measurements
    traces = survey.results(measurements.origins, [(fix, traced_files(fix.files)) for fix in fixes])
    deltas = survey.results(
        measurements.deltas, [(change, parsed_files(change)) for change in known]
    )
    origins = {
        sha: origin.sha
        for sha, files in (traces or {}).items()
        if (origin := latest(files.values()))
    }
    hidden = {
        change.sha
        for change in survey.history.changes_by_sha(list(set(origins.values())))
        if change.author.is_hidden
    }

    measures: dict[str, Measures] = {}
    for change in changes:
        scores, skipped = scores_of(change, (deltas or {}).get(change.sha, {}))
        focus = focus_of(change.files) if change.commit.lines_known else None
        traced = origins.get(change.sha)
        measures[change.sha] = {
            "corrects": None if traced in hidden else traced,
            "fixes_slowdown": change.sha in regressions,
            "maintainability": _percent(overall(scores)),
            **{f"maintainability_{name}": _percent(scores.get(name)) for name in PROPERTIES},
            "files_skipped": skipped,
            "focus": _percent(focus.share if focus else None),
            "components": focus.components if focus else None,
        }
    return measures


def _percent(share: float | None) -> float | None:
    return None if share is None else percentage(share, 1, fewest=1)
