"""Scores changes on the four measured metrics: for a profile, or commit by commit."""

from collections.abc import Mapping, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import FileChange, Kind
from bot.quality.faults import correctness, performance
from bot.quality.focus import focus_of
from bot.quality.functions.maintainability import (
    LATEST_CHANGES,
    PROPERTIES,
    Volumes,
    overall,
    property_scores,
    source_files,
)
from bot.quality.reader import MeasurementReader
from bot.quality.scores import Findings, Score, Scores, Skip, percentage
from bot.quality.tracing.origins import latest, traced_files
from bot.quality.tracing.regressions import fixes_a_regression

# More than this is an import or a sweep, and would take minutes to parse.
MOST_SOURCE_FILES = 200

Measures = dict[str, str | float | None]


def find(reader: MeasurementReader, changes: Sequence[Change]) -> Findings:
    """Scores a person's changes, or a sample of the repository's. Pass them oldest first."""
    if not reader.has_counts([change.sha for change in changes]):
        pending = Scores(is_pending=True)
        return Findings(pending, pending, pending, pending)
    # A revert mirrors what someone else wrote.
    written = [change for change in changes if change.kind is not Kind.REVERT]
    return Findings(
        correctness(reader, changes),
        _maintainability(reader, written),
        _architecture(written),
        performance(reader, changes),
    )


def parsed_files(change: Change) -> list[FileChange]:
    """The files of a change whose functions are measured."""
    files = source_files(change.files)
    return files if len(files) <= MOST_SOURCE_FILES else []


def scores_of(change: Change, deltas: Mapping[str, Volumes | Skip]) -> tuple[dict[str, float], int]:
    """The score of each property, and how many source files were skipped."""
    measured = [delta for delta in deltas.values() if not isinstance(delta, Skip)]
    return property_scores(measured), len(source_files(change.files)) - len(measured)


def _maintainability(reader: MeasurementReader, changes: Sequence[Change]) -> Scores:
    sample = [
        change for change in changes if source_files(change.files) or not change.commit.lines_known
    ][-LATEST_CHANGES:]
    known = [change for change in sample if change.commit.lines_known]
    deltas = reader.results(reader.measurements.deltas, [(c, parsed_files(c)) for c in known])
    if deltas is None:
        return Scores(is_pending=True)
    found = []
    skipped = sum(len(change.files) or 1 for change in sample if not change.commit.lines_known)
    for change in known:
        scores, unread = scores_of(change, deltas[change.sha])
        skipped += unread
        if (score := overall(scores)) is not None:
            found.append(Score(change, score))
    return Scores(tuple(found), skipped)


def _architecture(changes: Sequence[Change]) -> Scores:
    known = [change for change in changes if change.commit.lines_known]
    scores = (Score(change, focus.share) for change in known if (focus := focus_of(change.files)))
    return Scores(tuple(scores), len(changes) - len(known))


def measures_of(reader: MeasurementReader, changes: Sequence[Change]) -> dict[str, Measures]:
    """The columns of `byline commits --quality`, by sha. None is not applicable or not measured."""
    known = [change for change in changes if change.commit.lines_known]
    regressions = {
        change.sha
        for change in changes
        if fixes_a_regression(change.commit.subject, change.commit.body)
    }
    fixes = [c for c in changes if c.kind in (Kind.FIX, Kind.REVERT) or c.sha in regressions]
    measurements = reader.measurements
    traces = reader.results(measurements.origins, [(fix, traced_files(fix.files)) for fix in fixes])
    deltas = reader.results(
        measurements.deltas, [(change, parsed_files(change)) for change in known]
    )
    origins = {
        sha: origin.sha
        for sha, files in (traces or {}).items()
        if (origin := latest(files.values()))
    }
    hidden = {
        change.sha
        for change in reader.history.changes_by_sha(list(set(origins.values())))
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
