"""One look at what is stored, which notes all that it asked for and did not find.

Reporting and measuring run the same code over a survey. So what is reported rests only on what
that code asks for, never on what else happens to be stored.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any, TypeVar

from msgspec import Struct

from bot import clock
from bot.analysis.changes import Change, Person
from bot.analysis.counting import without_repeats
from bot.analysis.facts import FileChange, Kind
from bot.analysis.period import Period
from bot.indexing.history import RepositoryHistory
from bot.indexing.stages import FILES, KIND, VERSIONS
from bot.quality import queries as store
from bot.quality.measurement_cache import MeasurementCache, Measurements
from bot.quality.metrics.followers import Landed
from bot.quality.metrics.origins import DAY
from bot.quality.metrics.regressions import HINTS, mends_a_regression
from bot.quality.metrics.skips import Skip
from bot.store import commits
from bot.store.caches import cached

REPOSITORY_SAMPLE = 100

_DRAWN = 10 * REPOSITORY_SAMPLE  # automation may have made most of them
_COUNTED = {stage: VERSIONS[stage] for stage in (FILES, KIND)}
_WORTH_ANOTHER_TRY = (Skip.ABSENT, Skip.SHALLOW)

Result = TypeVar("Result")
Attempt = tuple[str, str, str]  # a shelf's name, a sha and a path


class Owed(Struct):
    change: Change
    files: list[FileChange]


class Survey:
    def __init__(
        self, history: RepositoryHistory, tried: Collection[Attempt] | None = None
    ) -> None:
        """With `tried`, what an incomplete clone could not give is owed once more."""
        self.history = history
        self.measurements = MeasurementCache(history.db, history.history_id, history.ignored_revs)
        self.unlisted: list[str] = []  # commits whose paths are needed
        self.uncounted: set[str] = set()  # commits whose line counts and kinds are needed
        self.owed: defaultdict[Measurements[Any], dict[str, Owed]] = defaultdict(dict)
        self._tried = tried

    @property
    def is_settled(self) -> bool:
        return not (self.unlisted or self.uncounted or any(self.owed.values()))

    def owed_files(self) -> Iterator[Attempt]:
        for stored_results, owed in self.owed.items():
            yield from ((stored_results.name, sha, f.path) for sha in owed for f in owed[sha].files)

    def work(self, person: Person | None, period: Period) -> list[Change]:
        """The person's changes, or with None a sample of all people's; oldest first."""
        history = self.history
        if person:
            return history.changes(person, period)
        with history.db.read() as connection:
            authored = period.epoch_range(history.config.zone)
            drawn = store.sampled_shas(connection, history.history_id, authored, _DRAWN)
        by_people = [
            sha
            for sha, signature in drawn
            if (credited := history.people.credited(signature)) and not credited[0].is_automation
        ]
        return without_repeats(history.changes_by_sha(by_people[:REPOSITORY_SAMPLE]))

    def are_counted(self, shas: Collection[str]) -> bool:
        with self.history.db.read() as connection:
            wanted = commits.Selection(shas=shas)
            behind = commits.behind(connection, self.history.history_id, wanted, _COUNTED)
        self.uncounted.update(behind)
        return not behind

    def results(
        self,
        stored_results: Measurements[dict[str, Result]],
        wanted: Sequence[tuple[Change, Sequence[FileChange]]],
    ) -> dict[str, dict[str, Result]] | None:
        """By sha and path, for exactly these files; None if any is owed."""
        stored = stored_results.read([change.sha for change, files in wanted if files])
        found: dict[str, dict[str, Result]] = {}
        for change, files in wanted:
            known = stored.get(change.sha, {})
            if missing := [
                file
                for file in files
                if file.path not in known
                or self._is_retried((stored_results.name, change.sha, file.path), known[file.path])
            ]:
                self.owed[stored_results][change.sha] = Owed(change, missing)
            else:
                found[change.sha] = {file.path: known[file.path] for file in files}
        return found if all(change.sha in found for change, _ in wanted) else None

    def now(self) -> int:
        """When the newest commit landed, since a clone knows of no fix after that.

        The clock only rules out dates in the future.
        """
        with self.history.db.read() as connection:
            return store.latest_landing(connection, self.history.history_id, int(clock.now()) + DAY)

    def landing_times(self, changes: Sequence[Change]) -> defaultdict[str, int]:
        """A commit that a force push has just taken away reads as zero."""
        with self.history.db.read() as connection:
            shas = [change.sha for change in changes]
            return defaultdict(int, store.landing_times(connection, self.history.history_id, shas))

    def landed(self, first: int, last: int) -> list[Landed] | None:
        """Everyone's commits between two times; None while some have not even their paths."""
        paths = self.measurements.paths
        with self.history.db.read() as connection:
            rows = store.landed_between(
                connection, self.history.history_id, (first, last), paths.name, paths.version
            )
        found = []
        for sha, landed_at, files_version, kind_version, kind, files, listed in rows:
            if files_version == _COUNTED[FILES] and kind_version == _COUNTED[KIND]:
                counted = commits.decode_files(files)
                found.append(Landed(sha, landed_at, counted, may_move_code=kind == Kind.REFACTOR))
            elif listed is None:
                self.unlisted.append(sha)
            elif touched := paths.decode(listed):
                found.append(Landed(sha, landed_at, paths=touched))
            else:
                self.uncounted.add(sha)  # it is empty, or the clone could not list it
        return found if len(found) == len(rows) else None

    def regression_fixes(self) -> list[str]:
        db, history_id = self.history.db, self.history.history_id

        def search() -> list[str]:
            with db.read() as connection:
                messages = store.messages_with(connection, history_id, HINTS)
            return sorted(sha for sha, *message in messages if mends_a_regression(*message))

        return cached(db, [history_id], "regressions", self.history.version, list[str], search)

    def _is_retried(self, attempt: Attempt, result: object) -> bool:
        if self._tried is None or result not in _WORTH_ANOTHER_TRY:
            return False
        return attempt not in self._tried
