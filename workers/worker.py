"""The Celery worker: two tasks, which run the jobs that the database says are ready."""

import secrets
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import structlog
from sqlalchemy.exc import SQLAlchemyError

from bot.errors import BylineError
from bot.jobs import heartbeats, leases, timers
from bot.jobs.jobs import Queue
from bot.jobs.queue import SWEEP, WORK, Waker
from bot.settings import Settings
from bot.store import repositories
from bot.store.database import Database
from workers.handlers import HANDLERS, TIMERS
from workers.mirrors import prune_mirrors
from workers.run import Runner

# How many jobs of each queue one worker runs at once.
SLOTS = {
    Queue.COMMANDS: 2,
    Queue.EVENTS: 2,
    Queue.UPDATES: 2,
    Queue.BACKFILL: 2,
    Queue.QUALITY: 1,
}
# Hosts commonly send SIGKILL ten seconds after SIGTERM.
SHUTDOWN_SECONDS = 8
PRUNE_MIRRORS_SECONDS = 600

log = structlog.get_logger()


class Worker:
    def __init__(self, settings: Settings, db: Database, celery: Any) -> None:
        self._settings = settings
        self._db = db
        self._celery = celery
        self._wake = Waker(celery)
        self._runner = Runner(settings, db, HANDLERS)
        self._slots = {queue: threading.Semaphore(count) for queue, count in SLOTS.items()}
        self._database_is_up = True

    def start(self) -> list[threading.Thread]:
        """Returns its threads. If one ends, the worker is broken."""
        self._celery.task(self._work, name=WORK, shared=False, typing=False)
        self._celery.task(self._sweep, name=SWEEP, shared=False, typing=False)
        self._celery.set_default()
        controller = self._celery.WorkController(
            hostname=f"byline-{secrets.token_hex(4)}@{socket.gethostname()}",
            pool_cls="threads",
            concurrency=sum(SLOTS.values()) + 1,  # One is always free for the sweep.
            without_gossip=True,
            without_heartbeat=True,
            without_mingle=True,
        )
        threads = [
            self._repeating(self._show_life, heartbeats.BEAT_SECONDS),
            self._repeating(self._prune_mirrors, PRUNE_MIRRORS_SECONDS),
            threading.Thread(target=controller.start, name="celery", daemon=True),
        ]
        for thread in threads:
            thread.start()
        self._wake()
        return threads

    def stop(self) -> None:
        """Asks the running jobs to stop, and hands back those that do not in time."""
        self._runner.stopping.set()
        deadline = time.monotonic() + SHUTDOWN_SECONDS
        while not self._runner.idle and time.monotonic() < deadline:
            time.sleep(0.05)
        with self._surviving_outage():
            self._runner.abandon()

    def _sweep(self) -> None:
        with self._surviving_outage():
            if count := leases.reclaim_expired(self._db):
                log.warning("took back the jobs of a lost worker", count=count)
            timers.enqueue_due(self._db, TIMERS)
        self._work()

    def _work(self) -> None:
        """Runs jobs for as long as one is ready in a queue that has a free slot here."""
        with self._surviving_outage():
            while not self._runner.stopping.is_set() and (queue := self._take_slot()) is not None:
                try:
                    self._wake()  # Another thread or worker takes whatever else is ready.
                    if self._runner.run_next(queue) is None:
                        return
                finally:
                    self._slots[queue].release()

    def _take_slot(self) -> Queue | None:
        ready = leases.ready_queues(self._db)
        return next((queue for queue in ready if self._slots[queue].acquire(blocking=False)), None)

    def _show_life(self) -> None:
        self._runner.renew_leases()
        with self._db.write() as connection:
            heartbeats.beat(connection, "worker")
        self._database_is_up = True

    def _prune_mirrors(self) -> None:
        with self._db.read() as connection:
            wanted = {row.id for row in repositories.all_stored(connection)}
        prune_mirrors(self._settings.data_dir, wanted)

    def _repeating(self, chore: Callable[[], None], seconds: float) -> threading.Thread:
        def for_ever() -> None:
            while True:
                with self._surviving_outage():
                    chore()
                time.sleep(seconds)

        return threading.Thread(target=for_ever, name=chore.__name__, daemon=True)

    @contextmanager
    def _surviving_outage(self) -> Iterator[None]:
        """A job whose ending could not be recorded comes back when its lease runs out."""
        try:
            yield
        except (SQLAlchemyError, OSError, BylineError) as error:
            if self._database_is_up:
                log.error("cannot use the database or the disk; trying again", error=error)
            self._database_is_up = False
