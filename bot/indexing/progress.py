"""How long work reports on itself, and learns that it should pause."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]  # what is being done, how much of it, out of how much
ShouldStop = Callable[[], bool]


def silent(what: str, done: int, total: int) -> None:
    """Reports nothing."""


def never() -> bool:
    return False
