"""The clock: Celery beat, asking for a sweep every second.

What is due, months included, is in the database. So the clock keeps no state file, catches up
after any downtime, and does no harm if two are running.
"""

import threading
import time
from typing import Any

import structlog
from celery.beat import Scheduler, Service
from sqlalchemy.exc import SQLAlchemyError

from bot.jobs import heartbeats
from bot.jobs.queue import SWEEP, Sender
from bot.store.database import Database

SWEEP_SECONDS = 1

log = structlog.get_logger()


def start_clock(db: Database, celery: Any) -> threading.Thread:
    send = Sender(celery)
    pulse = _Pulse(db)

    class SweepScheduler(Scheduler):  # type: ignore[misc]
        producer = None  # Beat's own would block the loop while Redis is down.

        def apply_entry(self, entry: Any, producer: Any = None) -> None:
            # With no worker to take them, the messages would only pile up in Redis.
            if pulse.finds_a_worker():
                send(entry.task)

    celery.conf.update(
        beat_schedule={"sweep": {"task": SWEEP, "schedule": SWEEP_SECONDS}}, result_expires=None
    )
    service = Service(celery, max_interval=SWEEP_SECONDS, scheduler_cls=SweepScheduler)
    thread = threading.Thread(target=service.start, name="clock", daemon=True)
    thread.start()
    return thread


class _Pulse:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._next_beat = 0.0
        self._worker_is_alive = False

    def finds_a_worker(self) -> bool:
        """Also records, every few seconds, that the clock itself is alive."""
        beat_is_due = time.monotonic() >= self._next_beat
        try:
            if beat_is_due:
                self._next_beat = time.monotonic() + heartbeats.BEAT_SECONDS
                with self._db.write() as connection:
                    heartbeats.beat(connection, "clock")
            if beat_is_due or not self._worker_is_alive:
                silence = heartbeats.silence(self._db).get("worker", heartbeats.ALIVE_SECONDS)
                self._worker_is_alive = silence < heartbeats.ALIVE_SECONDS
        except SQLAlchemyError as error:
            if beat_is_due:
                log.error("cannot use the database; trying again", error=error)
        return self._worker_is_alive
