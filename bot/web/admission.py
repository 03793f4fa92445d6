"""Limits what visitors can take of a web process, so that a delivery always finds a free thread.

Visitors queue for a few turns. One who is queueing or waiting for a worker holds a thread, but
not the interpreter, which a delivery would otherwise have to share with all of them.
"""

import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug import Response

MOST_VISITORS = 96
MOST_WAITING_FOR_A_WORKER = 48
TURNS = 2
QUEUE_SECONDS = 10
RETRY_SECONDS = 3
BUSY = "The server is busy. Try again in a few seconds."


class Admission:
    def __init__(self) -> None:
        self._visitors = threading.Semaphore(MOST_VISITORS)
        self._waiting = threading.Semaphore(MOST_WAITING_FOR_A_WORKER)
        self._turns = threading.Semaphore(TURNS)

    def serve(
        self, app: WSGIApplication, environ: WSGIEnvironment, start_response: StartResponse
    ) -> Iterable[bytes]:
        """Runs `app` when it is this visitor's turn, or answers 503 if there is no room."""
        if self._visitors.acquire(blocking=False):
            try:
                if self._turns.acquire(timeout=QUEUE_SECONDS):
                    try:
                        return app(environ, start_response)
                    finally:
                        self._turns.release()
            finally:
                self._visitors.release()
        headers = {"Retry-After": str(RETRY_SECONDS), "Cache-Control": "no-store"}
        return Response(f"{BUSY}\n", 503, headers)(environ, start_response)

    @contextmanager
    def stepping_aside(self) -> Iterator[None]:
        """Lets others have this visitor's turn, for a block that only waits."""
        self._turns.release()
        try:
            yield
        finally:
            self._turns.acquire()

    def wait_until(self, is_done: Callable[[], bool], seconds: float) -> None:
        """Waits for a worker, for at most so long. If too many are waiting, it returns at once."""
        if not self._waiting.acquire(blocking=False):
            return
        try:
            deadline, pause = time.monotonic() + seconds, 0.02
            while not is_done() and time.monotonic() < deadline:
                with self.stepping_aside():
                    time.sleep(pause)
                pause = min(1.5 * pause, 0.5)
        finally:
            self._waiting.release()
