"""Progress on standard error, shown only once work has turned out to be long."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from bot.indexing.progress import Progress

_QUIET_SECONDS = 0.5
_REDRAW_SECONDS = 0.2
_LOG_SECONDS = 2.0
_BAR_WIDTH = 24
_ERASE_LINE = "\r\x1b[K"


@contextmanager
def shown_progress() -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, a line now and then."""
    is_terminal = sys.stderr.isatty()
    latest = ("Opening the repository", 0, 0)
    finished = threading.Event()

    def report(what: str, done: int, total: int) -> None:
        nonlocal latest
        latest = (what, done, total)

    def show() -> None:
        started, shown, pause = time.monotonic(), None, _QUIET_SECONDS
        while not finished.wait(pause):
            if is_terminal:
                sys.stderr.write(_ERASE_LINE + _bar(*latest, time.monotonic() - started))
            elif latest != shown:
                sys.stderr.write(_line(*latest) + "\n")
            sys.stderr.flush()
            shown, pause = latest, _REDRAW_SECONDS if is_terminal else _LOG_SECONDS
        if is_terminal and shown:
            sys.stderr.write(_ERASE_LINE)
            sys.stderr.flush()

    painter = threading.Thread(target=show, daemon=True)
    painter.start()
    try:
        yield report
    finally:
        finished.set()
        painter.join()


def _line(what: str, done: int, total: int) -> str:
    return f"{what}: {done:,} of {total:,}" if total else f"{what}..."


def _bar(what: str, done: int, total: int, seconds: float) -> str:
    filled = _BAR_WIDTH * done // total if total else 0
    return (
        f"{'█' * filled}{'░' * (_BAR_WIDTH - filled)} {_line(what, done, total)} ({seconds:.0f} s)"
    )
