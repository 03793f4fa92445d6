"""The dear work: survey what is owed, do it, and survey again, since findings raise new needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import TypeVar

from bot.analysis.changes import Person
from bot.analysis.period import ALL_TIME, Period
from bot.analysis.quality.origins import DAY, WATCHED_DAYS
from bot.errors import BylineError
from bot.history.blame import horizon, trace_file
from bot.history.diffs import FILES_IN_A_COMMIT, read_paths
from bot.history.git import Git
from bot.indexing.ledger import Ledger
from bot.indexing.parallel import cores
from bot.indexing.progress import Progress, ShouldStop, never, silent
from bot.indexing.quality.commits import measures_of
from bot.indexing.quality.deltas import measure_deltas
from bot.indexing.quality.findings import find
from bot.indexing.quality.parsers import Parsers
from bot.indexing.quality.shelves import Shelf, Trace
from bot.indexing.quality.survey import Owed, Survey
from bot.indexing.stages import fill
from bot.store.quality import forget_lost_commits

_COMMITS_LISTED_AT_ONCE = 1000
_COMMITS_MEASURED_AT_ONCE = 32

Result = TypeVar("Result")


class _StoppedError(Exception):
    pass


def measure(
    ledger: Ledger,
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
        ledger, git, lambda survey: find(survey, survey.work(person, period)), progress, should_stop
    )


def measure_commits(
    ledger: Ledger, git: Git, shas: Sequence[str], *, progress: Progress = silent
) -> None:
    """Measures all that `report.commit_measures` gives for these commits."""
    fill(ledger, git, shas=shas, progress=progress)
    changes = ledger.changes_by_sha(shas)
    _settle(ledger, git, lambda survey: measures_of(survey, changes), progress, never)


def _settle(
    ledger: Ledger,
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
                survey = Survey(ledger, tried)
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
        survey, ledger, shelves = self._survey, self._survey.ledger, self._survey.shelves
        self._list_paths(survey.unlisted)
        if survey.uncounted and not fill(
            ledger,
            self._git,
            shas=sorted(survey.uncounted),
            progress=self._progress,
            should_stop=self._should_stop,
        ):
            raise _StoppedError
        for batch in self._batches("Measuring functions", survey.owed[shelves.deltas]):
            files = {sha: owed.files for sha, owed in batch.items()}
            deltas = measure_deltas(self._git, files, shelves.blobs, parsers, self._pool)
            _add(shelves.deltas, deltas)
        for shelf in (shelves.origins, shelves.recent_origins):
            for batch in self._batches("Tracing fixes", survey.owed[shelf]):
                is_recent = [shelf is shelves.recent_origins] * len(batch)
                traces = self._pool.map(self._trace, batch.values(), is_recent)
                _add(shelf, dict(zip(batch, traces, strict=True)))
        with ledger.db.write() as connection:
            names = [shelf.name for shelf in shelves.of_commits]
            forget_lost_commits(connection, ledger.history_id, names)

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
            self._survey.shelves.paths.save(listing.result())

    def _trace(self, owed: Owed, is_recent: bool) -> dict[str, Trace]:
        fix, ignored = owed.change.commit, self._survey.ledger.ignored_revs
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


def _add(shelf: Shelf[dict[str, Result]], found: Mapping[str, dict[str, Result]]) -> None:
    stored = shelf.read(found.keys())
    merged = {sha: stored.get(sha, {}) | files for sha, files in found.items()}
    shelf.save({sha: files for sha, files in merged.items() if files != stored.get(sha)})
