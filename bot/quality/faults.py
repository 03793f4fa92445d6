"""Correctness and Performance: which changes a later fix or revert was traced back to."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.kinds.roles import role_of
from bot.analysis.work_items import group
from bot.quality.measurement_cache import Trace
from bot.quality.reader import MeasurementReader
from bot.quality.scores import Score, Scores, Skip
from bot.quality.tracing.followers import LandedCommit, find_followers
from bot.quality.tracing.origins import (
    DAY,
    PROSE_ROLES,
    SETTLING_DAYS,
    WATCHED_DAYS,
    latest,
    traced_files,
)
from bot.quality.tracing.regressions import FEWEST_REGRESSION_FIXES

_PENDING = Scores(is_pending=True)

Touched = Mapping[str, set[str]]  # by path, the changes whose lines may be there


def correctness(reader: MeasurementReader, changes: Sequence[Change]) -> Scores:
    """Scores 0 for each change that was reverted or needed a fix soon after, and 1 for the rest."""
    landed = reader.landing_times(changes)
    settled = reader.latest_landing() - SETTLING_DAYS * DAY
    sample = [change for change in changes if landed[change.sha] <= settled and could_break(change)]
    if not sample:
        return Scores()
    watched = [LandedCommit(change.sha, landed[change.sha], change.files) for change in sample]
    watched.sort(key=lambda change: change.landed_at)
    later = reader.landed(watched[0].landed_at, watched[-1].landed_at + WATCHED_DAYS * DAY)
    if later is None:
        return _PENDING
    followers = find_followers(watched, later)
    if followers.missing_counts:
        reader.missing_counts.update(followers.missing_counts)
        return _PENDING

    touching = followers.touching
    following = reader.history.changes_by_sha(list(touching))
    fixes = [change for change in following if change.kind is Kind.FIX]
    traced = _trace_recent(reader, fixes, touching)
    if traced is None:
        return _PENDING
    traced_faults, untraceable, examined = traced
    reverts = [change for change in following if change.kind is Kind.REVERT]
    traced_faults += [
        (sha, revert)
        for sha, revert in reverted(sample, reverts)
        if _touches(touching[revert.sha], sha)
    ]
    return score_faults(sample, changes, traced_faults, untraceable, examined)


def performance(reader: MeasurementReader, changes: Sequence[Change]) -> Scores:
    """Scores 0 for each change that a fix of a slowdown was traced to, and 1 for the rest."""
    sample = [change for change in changes if could_break(change)]
    shas = reader.regression_fixes() if sample else []
    if len(shas) < FEWEST_REGRESSION_FIXES:
        return Scores()
    if not reader.has_counts(shas):
        return _PENDING
    fixes = [
        f for f in reader.history.changes_by_sha(shas) if traced_files(f.files) or _untraced(f)
    ]
    if len(fixes) < FEWEST_REGRESSION_FIXES:
        return Scores()
    landed = reader.landing_times([*sample, *fixes])
    first = min(landed[change.sha] for change in sample)
    fixes = [fix for fix in fixes if landed[fix.sha] > first]
    if not fixes:
        return Scores()
    traces = reader.results(
        reader.measurements.origins, [(f, traced_files(f.files)) for f in fixes]
    )
    if traces is None:
        return _PENDING

    traced_faults = [
        (origin.sha, fix) for fix in fixes if (origin := latest(traces[fix.sha].values()))
    ]
    untraced_until = {
        path: landed[fix.sha]
        for fix in sorted(fixes, key=lambda fix: landed[fix.sha])
        for path in _untraced(fix, traces[fix.sha])
    }
    untraceable = {
        change.sha
        for change in (sample if untraced_until else ())
        if any(untraced_until.get(file.path, 0) > landed[change.sha] for file in change.files)
    }
    return score_faults(sample, changes, traced_faults, untraceable, len(fixes))


def _trace_recent(
    reader: MeasurementReader, fixes: Sequence[Change], touching: Mapping[str, Touched]
) -> tuple[list[tuple[str, Change]], set[str], int] | None:
    """Returns the (sha, fix) pairs traced, the untraceable shas, and how many fixes were read."""
    measure = reader.measurements.recent_origins
    shared = [
        (fix, files)
        for fix in fixes
        if (files := [f for f in traced_files(fix.files) if f.path in touching[fix.sha]])
    ]
    if (traces := reader.results(measure, shared)) is None:
        return None
    # A fix's other files matter only once one of these changes leads the candidates.
    leading = [
        (fix, traced_files(fix.files))
        for fix, _ in shared
        if (origin := latest(traces[fix.sha].values())) and _touches(touching[fix.sha], origin.sha)
    ]
    if (whole := reader.results(measure, leading)) is None:
        return None
    traced_faults = [
        (origin.sha, fix)
        for fix, _ in leading
        if (origin := latest(whole[fix.sha].values())) and _touches(touching[fix.sha], origin.sha)
    ]
    untraceable = {
        sha
        for fix in fixes
        for path in _untraced(fix, traces.get(fix.sha, {}))
        for sha in touching[fix.sha].get(path, ())
    }
    return traced_faults, untraceable, len(shared)


def _untraced(fix: Change, traces: Mapping[str, Trace] = {}) -> list[str]:
    """The paths where a fix may have changed code that could not be read."""
    paths = [path for path, trace in traces.items() if trace in (Skip.UNREADABLE, Skip.ABSENT)]
    if not fix.commit.lines_known:
        paths += [file.path for file in fix.files if not (file.added or file.deleted)]
    return paths


def _touches(touched: Touched, sha: str) -> bool:
    return any(sha in changes for changes in touched.values())


def could_break(change: Change) -> bool:
    """Whether a fix could be traced to a change: not to prose, and not to a revert."""
    return change.kind is not Kind.REVERT and (
        not change.commit.lines_known
        or any(
            (file.added or file.deleted) and role_of(file.path) not in PROSE_ROLES
            for file in change.files
        )
    )


def reverted(changes: Sequence[Change], reverts: Sequence[Change]) -> list[tuple[str, Change]]:
    """Each change that was reverted, even if it came back later, with its revert."""
    shas = {change.sha for change in changes}
    links = ((revert, link) for revert in reverts if (link := revert.commit.link))
    return [(sha, revert) for revert, link in links for sha in link.undoes if sha in shas]


def score_faults(
    sample: Sequence[Change],
    own: Sequence[Change],
    traced_faults: Iterable[tuple[str, Change]],
    untraceable: Collection[str],
    fixes: int,
) -> Scores:
    """Scores each change of `sample`: 0 if a fault was traced to it, and otherwise 1.

    `traced_faults` pair a sha with a fix or revert of it. `own` is the author's other work, by
    which a touch-up is told from a fix. An `untraceable` change has a later fix that could not be
    traced, so it is skipped rather than given the benefit of the doubt.
    """
    by_sha = {change.sha: change for change in sample}
    pairs = [(by_sha[sha], cause) for sha, cause in traced_faults if sha in by_sha]
    pairs.sort(key=lambda pair: (pair[1].commit.committed_at, pair[1].sha))
    by_their_author = [cause for change, cause in pairs if cause.author == change.author]
    items = _items([*own, *by_their_author]) if by_their_author else {}
    causes: dict[str, Change] = {}
    for change, cause in pairs:
        if not _is_touch_up(change, cause, items):
            causes.setdefault(change.sha, cause)
    scores = tuple(
        Score(change, float(change.sha not in causes), causes.get(change.sha))
        for change in sample
        if change.sha in causes or (change.commit.lines_known and change.sha not in untraceable)
    )
    return Scores(scores, len(sample) - len(scores), fixes)


def _items(changes: Iterable[Change]) -> dict[str, int]:
    items = group({change.sha: change for change in changes}.values())
    return {change.sha: index for index, item in enumerate(items) for change in item.changes}


def _is_touch_up(change: Change, cause: Change, items: Mapping[str, int]) -> bool:
    """Whether a fix belongs to the same pull request or work item as the change."""
    if change.pull and cause.pull and change.pull.number == cause.pull.number:
        return True
    return cause.sha in items and items[cause.sha] == items.get(change.sha)
