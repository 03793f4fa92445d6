"""Stores what was measured of a history's commits, under the version of the code that did it."""

import hashlib
import secrets
from collections.abc import Callable, Collection, Mapping
from functools import cache, partial
from importlib import metadata
from typing import Any, Generic, TypeVar

from msgspec import msgpack
from sqlalchemy import ColumnElement, Connection, and_, delete, select

from bot.quality.functions.maintainability import Volumes
from bot.quality.scores import Skip
from bot.quality.tracing.origins import Origin
from bot.store.database import Database, among, save_rows
from bot.store.tables.history import commits
from bot.store.tables.quality import quality_measures, quality_stamps

# Raise one when the same commit would now give another result.
_PATHS_VERSION = 1
_TRACE_VERSION = 1
_FUNCTIONS_VERSION = 1

Result = TypeVar("Result")
Trace = Origin | Skip | None
Traces = dict[str, Trace]  # by path
Deltas = dict[str, Volumes | Skip]  # by path


class Measurements(Generic[Result]):
    """The stored results of one measure, by subject: the id of a commit or of a blob."""

    def __init__(self, db: Database, history_id: int, name: str, version: str, shape: Any) -> None:
        self.name = name
        self.decode: Callable[[bytes], Result] = msgpack.Decoder(shape).decode
        self._db = db
        self._history_id = history_id
        self._shared = {"history_id": history_id, "measure": name, "version": version}

    @property
    def rows(self) -> ColumnElement[bool]:
        """The SQL condition that picks this measure's current results."""
        return and_(*(quality_measures.c[name] == value for name, value in self._shared.items()))

    def read(self, subjects: Collection[str]) -> dict[str, Result]:
        query = select(quality_measures.c.subject, quality_measures.c.result).where(self.rows)
        with self._db.read() as connection:
            query = query.where(among(connection, quality_measures.c.subject, subjects))
            return {subject: self.decode(result) for subject, result in connection.execute(query)}

    def save(self, results: Mapping[str, Result]) -> None:
        """Stores results, and changes the history's stamp so that cached reports are rebuilt."""
        if not results:
            return
        rows = [
            self._shared | {"subject": subject, "result": msgpack.encode(results[subject])}
            for subject in sorted(results)  # so that two writers cannot deadlock
        ]
        stamp = {"history_id": self._history_id, "stamp": secrets.token_hex(16)}
        with self._db.write() as connection:
            save_rows(connection, quality_measures, rows)
            save_rows(connection, quality_stamps, [stamp])


class MeasurementCache:
    """One history's measures. Results are kept by file, to outlive a change in which count."""

    def __init__(self, db: Database, history_id: int, ignored_revs: frozenset[str]) -> None:
        self._db = db
        self._history_id = history_id
        ignored = hashlib.sha256(" ".join(sorted(ignored_revs)).encode()).hexdigest()[:16]
        tracing, parsing = f"{_TRACE_VERSION} {ignored}", _parser_version()
        measure = partial(Measurements[Any], db, history_id)
        self.paths: Measurements[list[str]] = measure("paths", str(_PATHS_VERSION), list[str])
        self.origins: Measurements[Traces] = measure("origins", tracing, Traces)
        # Traced only as far back as Correctness looks.
        self.recent_origins: Measurements[Traces] = measure("recent origins", tracing, Traces)
        self.deltas: Measurements[Deltas] = measure("deltas", parsing, Deltas)
        self.blobs: Measurements[Volumes | Skip] = measure("blobs", parsing, Volumes | Skip)

    def forget_lost_commits(self) -> None:
        """Drops what was measured of commits that a force push took away."""
        rows = quality_measures.c
        names = [each.name for each in (self.paths, self.origins, self.recent_origins, self.deltas)]
        kept = select(commits.c.id).filter_by(history_id=self._history_id, sha=rows.subject)
        lost = delete(quality_measures).where(rows.measure.in_(names), ~kept.exists())
        with self._db.write() as connection:
            connection.execute(lost.filter_by(history_id=self._history_id))


@cache
def _parser_version() -> str:
    return f"{_FUNCTIONS_VERSION} lizard {metadata.version('lizard')}"


def read_stamp(connection: Connection, history_id: int) -> str:
    """A token that changes whenever a measurement of this history is stored."""
    query = select(quality_stamps.c.stamp).where(quality_stamps.c.history_id == history_id)
    return connection.scalar(query) or ""
