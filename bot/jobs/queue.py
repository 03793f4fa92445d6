"""The Celery app. A message only says "look for work", so losing one loses none."""

import os
import threading
import time
from typing import Any

import structlog
from celery import Celery

from bot.errors import BylineError
from bot.settings import Settings

IN_PROCESS = "memory://localhost"
WORK = "byline.work"
SWEEP = "byline.sweep"
CELERY_QUEUE = "byline"
WAKE_GAP_SECONDS = 0.2

log = structlog.get_logger()


def create_celery(redis_url: str | None) -> Any:
    """Without Redis the broker is this process's memory."""
    app = Celery("byline", set_as_current=False, fixups=[])
    app.conf.update(
        # Set separately, since Celery lets CELERY_BROKER_URL override `broker_url`.
        broker_read_url=redis_url or IN_PROCESS,
        broker_write_url=redis_url or IN_PROCESS,
        broker_transport_options=(
            {"max_retries": 0, "socket_timeout": 2, "socket_connect_timeout": 2}
            if redis_url
            else {"polling_interval": 0.02}
        ),
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        task_default_queue=CELERY_QUEUE,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        # A worker that is busy drops a message at once, so there is nothing to hold back.
        worker_prefetch_multiplier=0,
    )
    return app


def check_broker(settings: Settings) -> None:
    """Raises unless Redis answers. The in-process broker cannot fail."""
    if not settings.redis_url:
        return
    try:
        with create_celery(settings.redis_url).connection_for_write() as connection:
            connection.default_channel.client.ping()
    except Exception as error:
        raise BylineError(
            f"Redis does not answer: {error} Check that it runs, and that REDIS_URL is right."
        ) from None


class Waker:
    """Wakes workers from a thread of its own, so that a slow or dead Redis delays no caller.

    Calls that come close together share one message. One that cannot be sent is dropped: the
    clock's sweep finds the same work.
    """

    def __init__(self, celery: Any) -> None:
        self._celery = celery
        self._wanted = threading.Event()
        self._starting = threading.Lock()
        self._sending_in: int | None = None

    def __call__(self) -> None:
        self._wanted.set()
        with self._starting:
            # A thread does not survive gunicorn's fork.
            if self._sending_in != os.getpid():
                self._sending_in = os.getpid()
                threading.Thread(target=self._send_for_ever, name="waker", daemon=True).start()

    def _send_for_ever(self) -> None:
        send = Sender(self._celery)
        while self._wanted.wait():
            self._wanted.clear()
            send(WORK)
            time.sleep(WAKE_GAP_SECONDS)


class Sender:
    """Sends a task by name. An outage is logged once, and is no error to the caller."""

    def __init__(self, celery: Any) -> None:
        self._celery = celery
        self._reachable = True

    def __call__(self, task: str) -> None:
        try:
            self._celery.send_task(task)
        except Exception as error:
            if self._reachable:
                log.warning("Redis does not answer; work stays owed until it does", error=error)
            self._reachable = False
        else:
            self._reachable = True
