"""Correctness and Performance: the later fixes that lead back to some changes."""

from collections.abc import Mapping, Sequence

from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.quality.measurement_cache import Trace
from bot.quality.metrics.followers import Landed, find_followers
from bot.quality.metrics.marks import Marks
from bot.quality.metrics.origins import DAY, SETTLING_DAYS, WATCHED_DAYS, latest, traced_files
from bot.quality.metrics.regressions import FEWEST_REGRESSION_FIXES
from bot.quality.metrics.skips import Skip
from bot.quality.metrics.verdicts import could_break, judge, reverted
from bot.quality.survey import Survey

_PENDING = Marks(is_pending=True)

Touched = Mapping[str, set[str]]  # by path, the changes whose lines may be there


def correctness(survey: Survey, changes: Sequence[Change]) -> Marks:
    landed = survey.landing_times(changes)
    settled = survey.now() - SETTLING_DAYS * DAY
    sample = [change for change in changes if landed[change.sha] <= settled and could_break(change)]
    if not sample:
        return Marks()
    watched = [Landed(change.sha, landed[change.sha], change.files) for change in sample]
    watched.sort(key=lambda change: change.landed_at)
    later = survey.landed(watched[0].landed_at, watched[-1].landed_at + WATCHED_DAYS * DAY)
    if later is None:
        return _PENDING
    followers = find_followers(watched, later)
    if followers.uncounted:
        survey.uncounted.update(followers.uncounted)
        return _PENDING

    touching = followers.touching
    following = survey.history.changes_by_sha(list(touching))
    fixes = [change for change in following if change.kind is Kind.FIX]
    traced = _trace_recent(survey, fixes, touching)
    if traced is None:
        return _PENDING
    charges, doubted, examined = traced
    reverts = [change for change in following if change.kind is Kind.REVERT]
    charges += [
        (sha, revert)
        for sha, revert in reverted(sample, reverts)
        if _reaches(touching[revert.sha], sha)
    ]
    return judge(sample, changes, charges, doubted, examined)


def performance(survey: Survey, changes: Sequence[Change]) -> Marks:
    sample = [change for change in changes if could_break(change)]
    shas = survey.regression_fixes() if sample else []
    if len(shas) < FEWEST_REGRESSION_FIXES:
        return Marks()
    if not survey.are_counted(shas):
        return _PENDING
    fixes = [
        f for f in survey.history.changes_by_sha(shas) if traced_files(f.files) or _untraced(f)
    ]
    if len(fixes) < FEWEST_REGRESSION_FIXES:
        return Marks()
    landed = survey.landing_times([*sample, *fixes])
    first = min(landed[change.sha] for change in sample)
    fixes = [fix for fix in fixes if landed[fix.sha] > first]
    if not fixes:
        return Marks()
    traces = survey.results(
        survey.measurements.origins, [(f, traced_files(f.files)) for f in fixes]
    )
    if traces is None:
        return _PENDING

    charges = [(origin.sha, fix) for fix in fixes if (origin := latest(traces[fix.sha].values()))]
    untraced_until = {
        path: landed[fix.sha]
        for fix in sorted(fixes, key=lambda fix: landed[fix.sha])
        for path in _untraced(fix, traces[fix.sha])
    }
    doubted = {
        change.sha
        for change in (sample if untraced_until else ())
        if any(untraced_until.get(file.path, 0) > landed[change.sha] for file in change.files)
    }
    return judge(sample, changes, charges, doubted, len(fixes))


def _trace_recent(
    survey: Survey, fixes: Sequence[Change], touching: Mapping[str, Touched]
) -> tuple[list[tuple[str, Change]], set[str], int] | None:
    """The charges, the changes in doubt, and how many fixes were examined."""
    stored_results = survey.measurements.recent_origins
    shared = [
        (fix, files)
        for fix in fixes
        if (files := [f for f in traced_files(fix.files) if f.path in touching[fix.sha]])
    ]
    if (traces := survey.results(stored_results, shared)) is None:
        return None
    # A fix's other files matter only once one of these changes leads the candidates.
    leading = [
        (fix, traced_files(fix.files))
        for fix, _ in shared
        if (origin := latest(traces[fix.sha].values())) and _reaches(touching[fix.sha], origin.sha)
    ]
    if (whole := survey.results(stored_results, leading)) is None:
        return None
    charges = [
        (origin.sha, fix)
        for fix, _ in leading
        if (origin := latest(whole[fix.sha].values())) and _reaches(touching[fix.sha], origin.sha)
    ]
    doubted = {
        sha
        for fix in fixes
        for path in _untraced(fix, traces.get(fix.sha, {}))
        for sha in touching[fix.sha].get(path, ())
    }
    return charges, doubted, len(shared)


def _untraced(fix: Change, traces: Mapping[str, Trace] = {}) -> list[str]:
    """The paths where a fix may have changed code that could not be read."""
    paths = [path for path, trace in traces.items() if trace in (Skip.UNREADABLE, Skip.ABSENT)]
    if not fix.commit.lines_known:
        paths += [file.path for file in fix.files if not (file.added or file.deleted)]
    return paths


def _reaches(touched: Touched, sha: str) -> bool:
    return any(sha in changes for changes in touched.values())
