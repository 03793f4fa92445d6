"""What every view can reach."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from flask import current_app

from bot.indexing.local_clones import LocalClone
from bot.settings import Settings
from bot.store.database import Database


@dataclass(frozen=True)
class State:
    settings: Settings
    db: Database
    wake: Callable[[], None]
    """Tells the workers that work was just owed. It returns at once and never fails."""
    clones: Sequence[LocalClone]


def state() -> State:
    current: State = current_app.extensions["byline"]
    return current
