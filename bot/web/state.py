"""What every view can reach."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flask import current_app

from bot.indexing.local_clones import LocalClone
from bot.settings import Settings
from bot.store.database import Database
from bot.store.jobs import Job, is_owed, owe


@dataclass(frozen=True)
class State:
    settings: Settings
    db: Database
    wake: Callable[[], None]
    """Tells the workers that work was just owed. It returns at once and never fails."""
    clones: Sequence[LocalClone]

    def owe(self, job: Job, *, delay: float = 0) -> None:
        with self.db.write() as connection:
            owe(connection, job, delay=delay)
        self.wake()

    def owe_once(self, job: Job, *, delay: float = 0) -> None:
        """For a page that asks on every view: a job that is running need not run once more."""
        with self.db.read() as connection:
            is_asked_for = is_owed(connection, job.kind, job.key)
        if not is_asked_for:
            self.owe(job, delay=delay)


def state() -> State:
    current: State = current_app.extensions["byline"]
    return current
