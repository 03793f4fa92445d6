"""Connections to PostgreSQL that give up on a server which has stopped answering.

Its own time limits are no use then, and nor are TCP's: the kernel goes on acknowledging.
"""

import time
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg
from sqlalchemy import Engine, create_engine, event
from sqlalchemy.exc import DisconnectionError

# Together with storing a delivery, these fit in the ten seconds that GitHub waits.
PING_SECONDS = 2
CONNECT_SECONDS = 4


class ImpatientConnection(psycopg.Connection[Any]):
    _deadline: float | None = None

    @contextmanager
    def answering_within(self, seconds: float) -> Iterator[None]:
        """Past that it is closed, and whatever it had sent may or may not be carried out."""
        self._deadline = time.monotonic() + seconds
        try:
            yield
        finally:
            self._deadline = None

    def wait(self, gen: Generator[Any, Any, Any], *args: Any, **kwargs: Any) -> Any:
        steps = gen if self._deadline is None else self._until(self._deadline, gen)
        return super().wait(steps, *args, **kwargs)

    def _until(self, deadline: float, steps: Generator[Any, Any, Any]) -> Generator[Any, Any, Any]:
        """psycopg resumes an operation when its socket is ready, and ten times a second if not."""
        try:
            waiting_for = next(steps)
            while (ready := (yield waiting_for)) or time.monotonic() < deadline:
                waiting_for = steps.send(ready)
        except StopIteration as finished:
            return finished.value
        steps.close()
        self.close()
        raise psycopg.OperationalError("the server has stopped answering")


def open_engine(url: str, pool: dict[str, int]) -> Engine:
    engine = create_engine(
        url,
        connect_args={"connect_timeout": CONNECT_SECONDS},
        # By default only the threads bound their number: under `serve`, a delivery must not
        # queue behind jobs that are stuck.
        **{"max_overflow": -1, **pool},
        hide_parameters=True,
    )

    @event.listens_for(engine, "do_connect")
    def connect(_dialect: object, record: Any, args: Any, options: Any) -> ImpatientConnection:
        record.info["is_new"] = True
        return ImpatientConnection.connect(*args, **options)

    @event.listens_for(engine, "checkout")
    def ping(connection: Any, record: Any, _proxy: object) -> None:
        if record.info.pop("is_new", False):
            return
        try:
            with connection.answering_within(PING_SECONDS):
                engine.dialect.do_ping(connection)
        except psycopg.Error as error:
            raise DisconnectionError(str(error)) from None  # The pool then opens a new one.

    return engine
