"""Runs one job, and records how it ended."""

import random
import threading
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import structlog
from sqlalchemy import Connection

from bot.errors import BylineError, InputError
from bot.github.errors import RateLimitedError, RefusedError
from bot.jobs import job_reports, jobs, leases
from bot.jobs.jobs import Later, Queue
from bot.jobs.leases import MAX_ATTEMPTS, Lease, LeaseLostError
from bot.logs import redact
from bot.settings import Settings
from bot.store.database import Database
from workers.context import Context, Handler

# Before the second attempt, the third, and so on: about three hours in all.
BACKOFF_SECONDS = (2, 4, 10, 30, 60, 300, 900, 3_600, 7_200)

Outcome = Literal["done", "postponed", "rate_limited", "failed", "parked", "superseded"]

log = structlog.get_logger()


@dataclass(frozen=True)
class Ending:
    lease: Lease
    outcome: Outcome
    error: Exception | None


@dataclass
class Runner:
    settings: Settings
    db: Database
    handlers: Mapping[str, Handler]
    stopping: threading.Event = field(default_factory=threading.Event)
    _running: set[str] = field(default_factory=set)

    def run_next(self, queue: Queue) -> Ending | None:
        """Runs the queue's next job, if one is ready."""
        lease = leases.claim(self.db, queue)
        if lease is None:
            return None
        self._running.add(lease.token)
        inherited = jobs.delivery_id.set(lease.delivery)
        names = {"job": lease.job.kind, "key": lease.job.key, "delivery": lease.delivery}
        try:
            with structlog.contextvars.bound_contextvars(**names):
                return self._run(lease)
        finally:
            jobs.delivery_id.reset(inherited)
            self._running.discard(lease.token)

    def renew_leases(self) -> None:
        if tokens := list(self._running):
            with self.db.write() as connection:
                leases.renew(connection, tokens)

    def abandon(self) -> None:
        """Lets other workers have the jobs that a shutdown could not wait for."""
        if tokens := list(self._running):
            with self.db.write() as connection:
                leases.renew(connection, tokens, seconds=-1)

    @property
    def idle(self) -> bool:
        return not self._running

    def _run(self, lease: Lease) -> Ending:
        started = time.monotonic()
        context = Context(self.settings, self.db, lease, self.stopping)
        error: Exception | None = None
        try:
            if lease.job.kind not in self.handlers:
                raise BylineError(f"This worker knows no job of the kind {lease.job.kind!r}.")
            self.handlers[lease.job.kind](context, lease.job)
        except KeyboardInterrupt:  # Ctrl-C reached git too, and the process is about to stop.
            error = Later(1)
        except Exception as raised:
            error = raised
        seconds = time.monotonic() - started
        try:
            with self.db.write() as connection:
                outcome = _settle(connection, lease, error)
                context.meter.save(connection)
                job_reports.count_outcome(connection, lease.job.kind, outcome, seconds)
        except LeaseLostError:
            outcome = "superseded"
        ending = Ending(lease, outcome, error)
        _log(ending, seconds)
        return ending


def _settle(connection: Connection, lease: Lease, error: Exception | None) -> Outcome:
    match error:
        case None:
            lease.finish(connection)
            return "done"
        case Later():
            lease.postpone(connection, error.seconds, _cause(error), firm=False)
            return "postponed"
        case RateLimitedError():
            lease.postpone(connection, max(error.retry_after, 1), _cause(error), firm=True)
            return "rate_limited"
        case _ if isinstance(error, InputError | RefusedError) or lease.attempt >= MAX_ATTEMPTS:
            lease.park(connection, _cause(error))
            return "parked"
        case _:
            # Spread out, so that jobs which failed together do not return together.
            wait = BACKOFF_SECONDS[lease.attempt - 1] * random.uniform(0.75, 1.0)
            lease.retry(connection, wait, _cause(error))
            return "failed"


def _cause(error: Exception) -> str:
    expected = isinstance(error, BylineError | Later)
    return redact(str(error) if expected else f"{type(error).__name__}: {error}")


def _log(ending: Ending, seconds: float) -> None:
    facts: dict[str, object] = {"attempt": ending.lease.attempt, "seconds": round(seconds, 3)}
    if ending.error and ending.outcome != "superseded":
        facts["cause"] = _cause(ending.error)
        if not isinstance(ending.error, BylineError | Later):
            facts["exc_info"] = ending.error
    # A timer's job has no key. An idle server would otherwise log little else.
    routine = log.info if ending.lease.job.key else log.debug
    write = {"failed": log.warning, "parked": log.error}.get(ending.outcome, routine)
    write(f"job {ending.outcome}", **facts)
