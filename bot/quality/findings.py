"""The four scores of a person's changes, or of a sample of the repository's."""

from collections.abc import Mapping, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import FileChange, Kind
from bot.quality.faults import correctness, performance
from bot.quality.metrics.focus import focus_of
from bot.quality.metrics.maintainability import (
    LATEST_CHANGES,
    Volumes,
    overall,
    property_scores,
    source_files,
)
from bot.quality.metrics.marks import Findings, Mark, Marks
from bot.quality.metrics.skips import Skip
from bot.quality.survey import Survey

# More than this is an import or a sweep, and would take minutes to parse.
MOST_SOURCE_FILES = 200


def find(survey: Survey, changes: Sequence[Change]) -> Findings:
    """`changes` run oldest first."""
    if not survey.are_counted([change.sha for change in changes]):
        pending = Marks(is_pending=True)
        return Findings(pending, pending, pending, pending)
    # A revert mirrors what someone else wrote.
    written = [change for change in changes if change.kind is not Kind.REVERT]
    return Findings(
        correctness(survey, changes),
        _maintainability(survey, written),
        _architecture(written),
        performance(survey, changes),
    )


def parsed_files(change: Change) -> list[FileChange]:
    files = source_files(change.files)
    return files if len(files) <= MOST_SOURCE_FILES else []


def scores_of(change: Change, deltas: Mapping[str, Volumes | Skip]) -> tuple[dict[str, float], int]:
    """The score of each property, and how many source files were skipped."""
    measured = [delta for delta in deltas.values() if not isinstance(delta, Skip)]
    return property_scores(measured), len(source_files(change.files)) - len(measured)


def _maintainability(survey: Survey, changes: Sequence[Change]) -> Marks:
    sample = [
        change for change in changes if source_files(change.files) or not change.commit.lines_known
    ][-LATEST_CHANGES:]
    known = [change for change in sample if change.commit.lines_known]
    deltas = survey.results(survey.measurements.deltas, [(c, parsed_files(c)) for c in known])
    if deltas is None:
        return Marks(is_pending=True)
    marks = []
    skipped = sum(len(change.files) or 1 for change in sample if not change.commit.lines_known)
    for change in known:
        scores, unread = scores_of(change, deltas[change.sha])
        skipped += unread
        if (score := overall(scores)) is not None:
            marks.append(Mark(change, score))
    return Marks(tuple(marks), skipped)


def _architecture(changes: Sequence[Change]) -> Marks:
    known = [change for change in changes if change.commit.lines_known]
    marks = (Mark(change, focus.share) for change in known if (focus := focus_of(change.files)))
    return Marks(tuple(marks), len(changes) - len(known))
