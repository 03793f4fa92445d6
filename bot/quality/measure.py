"""The dear work: survey what is owed, do it, and survey again, since findings raise new needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.errors import BylineError
from bot.git.diffs import FILES_IN_A_COMMIT, read_paths
from bot.git.objects import Git
from bot.indexing.history import RepositoryHistory
from bot.indexing.parallel import cores
from bot.indexing.progress import Progress, ShouldStop, never, silent
from bot.indexing.stages import fill
from bot.quality.blame import horizon, trace_file
from bot.quality.commits import measures_of
from bot.quality.deltas import measure_deltas
from bot.quality.findings import find
from bot.quality.measurement_cache import Measurements, Trace
from bot.quality.metrics.origins import DAY, WATCHED_DAYS
from bot.quality.parsers import Parsers
from bot.quality.queries import forget_lost_commits
from bot.quality.survey import Owed, Survey

_COMMITS_LISTED_AT_ONCE = 1000
_COMMITS_MEASURED_AT_ONCE = 32

Result = TypeVar("Result")


class _StoppedError(Exception):
    pass


def measure(
    history: RepositoryHistory,
    git: Git,
    person: Person | None,
    *,
    period: Period = ALL_TIME,
    progress: Progress = silent,
    should_stop: ShouldStop = never,
) -> bool:
    """Measures for one person, or with None for the repository's sample.

    Returns False if it stopped early. What it had found by then is saved.
    """
    return _settle(
        history,
        git,
        lambda survey: find(survey, survey.work(person, period)),
        progress,
        should_stop,
    )


def measure_commits(
    history: RepositoryHistory, git: Git, shas: Sequence[str], *, progress: Progress = silent
) -> None:
    """Measures all that `report.commit_measures` gives for these commits."""
    fill(history, git, shas=shas, progress=progress)
    changes = history.changes_by_sha(shas)
    _settle(history, git, lambda survey: measures_of(survey, changes), progress, never)


def _settle(
    history: RepositoryHistory,
    git: Git,
    look: Callable[[Survey], object],
    progress: Progress,
    should_stop: ShouldStop,
) -> bool:
    tried: set[tuple[str, str, str]] = set()
    last_needs: object = None
    with Parsers() as parsers:
        pool = ThreadPoolExecutor(cores(), thread_name_prefix="quality")
        try:
            while True:
                survey = Survey(history, tried)
                look(survey)
                if survey.is_settled:
                    return True
                needs = (survey.unlisted, survey.uncounted, set(survey.owed_files()))
                if needs == last_needs:
                    raise BylineError("The history changed while it was measured. Try again.")
                last_needs = needs
                _Round(survey, git, pool, progress, should_stop).run(parsers)
                tried.update(survey.owed_files())
        except _StoppedError:
            return False
        finally:
            pool.shutdown(cancel_futures=True)


class _Round:
    def __init__(
        self, survey: Survey, git: Git, pool: Executor, progress: Progress, should_stop: ShouldStop
    ) -> None:
        self._survey = survey
        self._git = git
        self._pool = pool
        self._progress = progress
        self._should_stop = should_stop

    def run(self, parsers: Parsers) -> None:
        survey, history, measurements = (
            self._survey,
            self._survey.history,
            self._survey.measurements,
        )
        self._list_paths(survey.unlisted)
        if survey.uncounted and not fill(
            history,
            self._git,
            shas=sorted(survey.uncounted),
            progress=self._progress,
            should_stop=self._should_stop,
        ):
            raise _StoppedError
        for batch in self._batches("Measuring functions", survey.owed[measurements.deltas]):
            files = {sha: owed.files for sha, owed in batch.items()}
            deltas = measure_deltas(self._git, files, measurements.blobs, parsers, self._pool)
            _add(measurements.deltas, deltas)
        for stored_results in (measurements.origins, measurements.recent_origins):
            for batch in self._batches("Tracing fixes", survey.owed[stored_results]):
                is_recent = [stored_results is measurements.recent_origins] * len(batch)
                traces = self._pool.map(self._trace, batch.values(), is_recent)
                _add(stored_results, dict(zip(batch, traces, strict=True)))
        with history.db.write() as connection:
            names = [stored_results.name for stored_results in measurements.of_commits]
            forget_lost_commits(connection, history.history_id, names)

    def _list_paths(self, shas: Sequence[str]) -> None:
        starts = range(0, len(shas), _COMMITS_LISTED_AT_ONCE)
        listings = [
            self._pool.submit(
                read_paths, self._git, shas[at : at + _COMMITS_LISTED_AT_ONCE], FILES_IN_A_COMMIT
            )
            for at in starts
        ]
        for done, listing in zip(starts, listings, strict=True):
            self._pause_point("Finding later changes", done, len(shas))
            self._survey.measurements.paths.save(listing.result())

    def _trace(self, owed: Owed, is_recent: bool) -> dict[str, Trace]:
        fix, ignored = owed.change.commit, self._survey.history.ignored_revs
        oldest = fix.committed_at - WATCHED_DAYS * DAY - 1
        since = horizon(self._git, fix.sha, oldest) if is_recent else None
        return {
            file.path: trace_file(self._git, fix.sha, fix.parent or "", file, ignored, since)
            for file in owed.files
        }

    def _batches(self, what: str, owed: Mapping[str, Owed]) -> Iterator[dict[str, Owed]]:
        entries = list(owed.items())
        for done in range(0, len(entries), _COMMITS_MEASURED_AT_ONCE):
            self._pause_point(what, done, len(entries))
            yield dict(entries[done : done + _COMMITS_MEASURED_AT_ONCE])
        if entries:
            self._progress(what, len(entries), len(entries))

    def _pause_point(self, what: str, done: int, total: int) -> None:
        if self._should_stop():
            raise _StoppedError
        self._progress(what, done, total)


def _add(
    stored_results: Measurements[dict[str, Result]], found: Mapping[str, dict[str, Result]]
) -> None:
    stored = stored_results.read(found.keys())
    merged = {sha: stored.get(sha, {}) | files for sha, files in found.items()}
    stored_results.save({sha: files for sha, files in merged.items() if files != stored.get(sha)})
