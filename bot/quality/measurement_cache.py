"""The stored measures of one history, each under the version that made it."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from functools import cache
from importlib import metadata
from typing import Any, Generic, TypeVar

from msgspec import msgpack

from bot.quality import queries as store
from bot.quality.metrics.maintainability import Volumes
from bot.quality.metrics.origins import Origin
from bot.quality.metrics.skips import Skip
from bot.store.database import Database

# Raise one when the same commit would now give another result.
_PATHS_VERSION = 1
_TRACE_VERSION = 1
_FUNCTIONS_VERSION = 1

Result = TypeVar("Result")
Trace = Origin | Skip | None


class Measurements(Generic[Result]):
    def __init__(self, db: Database, history_id: int, name: str, version: str, shape: Any) -> None:
        self.name = name
        self.version = version
        self._db = db
        self._history_id = history_id
        self.decode: Callable[[bytes], Result] = msgpack.Decoder(shape).decode

    def read(self, subjects: Collection[str]) -> dict[str, Result]:
        with self._db.read() as connection:
            rows = store.read_measures(
                connection, self._history_id, self.name, self.version, subjects
            )
        return {subject: self.decode(result) for subject, result in rows.items()}

    def save(self, results: Mapping[str, Result]) -> None:
        if results:
            rows = {subject: msgpack.encode(result) for subject, result in results.items()}
            with self._db.write() as connection:
                store.save_measures(connection, self._history_id, self.name, self.version, rows)


class MeasurementCache:
    """Commits' results are kept by file, so they outlive a change in which files count."""

    def __init__(self, db: Database, history_id: int, ignored_revs: frozenset[str]) -> None:
        ignored = hashlib.sha256(" ".join(sorted(ignored_revs)).encode()).hexdigest()[:16]
        tracing, parsing = f"{_TRACE_VERSION} {ignored}", _parser_version()
        self.paths = Measurements[list[str]](
            db, history_id, "paths", str(_PATHS_VERSION), list[str]
        )
        self.origins = Measurements[dict[str, Trace]](
            db, history_id, "origins", tracing, dict[str, Trace]
        )
        # Traced only as far back as Correctness looks.
        self.recent_origins = Measurements[dict[str, Trace]](
            db, history_id, "recent origins", tracing, dict[str, Trace]
        )
        self.deltas = Measurements[dict[str, Volumes | Skip]](
            db, history_id, "deltas", parsing, dict[str, Volumes | Skip]
        )
        self.blobs = Measurements[Volumes | Skip](db, history_id, "blobs", parsing, Volumes | Skip)

    @property
    def of_commits(self) -> list[Measurements[Any]]:
        return [self.paths, self.origins, self.recent_origins, self.deltas]


@cache
def _parser_version() -> str:
    return f"{_FUNCTIONS_VERSION} lizard {metadata.version('lizard')}"
