"""Takes the measurements that the quality metrics lack, which is the expensive part."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass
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
from bot.quality.findings import find, measures_of
from bot.quality.functions.deltas import measure_deltas
from bot.quality.functions.parsers import Parsers
from bot.quality.measurement_cache import Measurements, Trace
from bot.quality.reader import Attempt, MeasurementReader, Missing
from bot.quality.tracing.blame import horizon, trace_file
from bot.quality.tracing.origins import DAY, WATCHED_DAYS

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
    return _measure_missing(
        history,
        git,
        lambda reader: find(reader, reader.changes(person, period)),
        progress,
        should_stop,
    )


def measure_commits(
    history: RepositoryHistory, git: Git, shas: Sequence[str], *, progress: Progress = silent
) -> None:
    """Measures all that `report.commit_measures` gives for these commits."""
    fill(history, git, shas=shas, progress=progress)
    changes = history.changes_by_sha(shas)
    _measure_missing(history, git, lambda reader: measures_of(reader, changes), progress, never)


def _measure_missing(
    history: RepositoryHistory,
    git: Git,
    compute: Callable[[MeasurementReader], object],
    progress: Progress,
    should_stop: ShouldStop,
) -> bool:
    """Runs `compute`, measures what it found missing, and repeats: results raise new needs."""
    tried: set[Attempt] = set()
    last_needs: object = None
    with Parsers() as parsers:
        pool = ThreadPoolExecutor(cores(), thread_name_prefix="quality")
        try:
            while True:
                reader = MeasurementReader(history, tried)
                compute(reader)
                if reader.is_complete:
                    return True
                needs = (reader.missing_paths, reader.missing_counts, set(reader.missing_files()))
                if needs == last_needs:
                    raise BylineError("The history changed while it was measured. Try again.")
                last_needs = needs
                _Round(reader, git, pool, progress, should_stop).run(parsers)
                tried.update(reader.missing_files())
        except _StoppedError:
            return False
        finally:
            pool.shutdown(cancel_futures=True)


@dataclass(frozen=True)
class _Round:
    """Measures and stores everything that one reader found missing."""

    reader: MeasurementReader
    git: Git
    pool: Executor
    progress: Progress
    should_stop: ShouldStop

    def run(self, parsers: Parsers) -> None:
        reader, measurements = self.reader, self.reader.measurements
        self._list_paths(reader.missing_paths)
        if reader.missing_counts and not fill(
            reader.history,
            self.git,
            shas=sorted(reader.missing_counts),
            progress=self.progress,
            should_stop=self.should_stop,
        ):
            raise _StoppedError
        for batch in self._batches("Measuring functions", reader.missing[measurements.deltas]):
            files = {sha: missing.files for sha, missing in batch.items()}
            deltas = measure_deltas(self.git, files, measurements.blobs, parsers, self.pool)
            _add(measurements.deltas, deltas)
        for stored in (measurements.origins, measurements.recent_origins):
            for batch in self._batches("Tracing fixes", reader.missing[stored]):
                is_recent = [stored is measurements.recent_origins] * len(batch)
                traces = self.pool.map(self._trace, batch.values(), is_recent)
                _add(stored, dict(zip(batch, traces, strict=True)))
        measurements.forget_lost_commits()

    def _list_paths(self, shas: Sequence[str]) -> None:
        starts = range(0, len(shas), _COMMITS_LISTED_AT_ONCE)
        listings = [
            self.pool.submit(
                read_paths, self.git, shas[at : at + _COMMITS_LISTED_AT_ONCE], FILES_IN_A_COMMIT
            )
            for at in starts
        ]
        for done, listing in zip(starts, listings, strict=True):
            self._check_in("Finding later changes", done, len(shas))
            self.reader.measurements.paths.save(listing.result())

    def _trace(self, missing: Missing, is_recent: bool) -> dict[str, Trace]:
        fix, ignored = missing.change.commit, self.reader.history.ignored_revs
        oldest = fix.committed_at - WATCHED_DAYS * DAY - 1
        since = horizon(self.git, fix.sha, oldest) if is_recent else None
        return {
            file.path: trace_file(self.git, fix.sha, fix.parent or "", file, ignored, since)
            for file in missing.files
        }

    def _batches(self, what: str, missing: Mapping[str, Missing]) -> Iterator[dict[str, Missing]]:
        entries = list(missing.items())
        for done in range(0, len(entries), _COMMITS_MEASURED_AT_ONCE):
            self._check_in(what, done, len(entries))
            yield dict(entries[done : done + _COMMITS_MEASURED_AT_ONCE])
        if entries:
            self.progress(what, len(entries), len(entries))

    def _check_in(self, what: str, done: int, total: int) -> None:
        if self.should_stop():
            raise _StoppedError
        self.progress(what, done, total)


def _add(stored: Measurements[dict[str, Result]], found: Mapping[str, dict[str, Result]]) -> None:
    """Adds files' results to those that their commits already have."""
    before = stored.read(found.keys())
    merged = {sha: before.get(sha, {}) | files for sha, files in found.items()}
    stored.save({sha: files for sha, files in merged.items() if files != before.get(sha)})
