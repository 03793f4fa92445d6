"""Starts and stops the server's processes. `workers` is loaded by name: `bot` never imports it."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

import structlog

from bot.cli.backend import server_database
from bot.errors import InputError
from bot.logs import configure_logs
from bot.queue import Waker, create_celery
from bot.settings import Settings, load_settings
from bot.store.database import Database
from bot.store.jobs import Job, owe
from bot.store.migrate import migrate

log = structlog.get_logger()


def run_everything(repos: Sequence[str], host: str, port: int | None) -> None:
    from bot.cli.welcome import welcome
    from bot.indexing.local_clones import index_in_background, local_clones
    from bot.web.app import create_app
    from bot.web.servers import listen, start_waitress

    settings = _with_logs(load_settings().with_generated_key())
    clones = local_clones(repos)
    listener = listen(host, settings.port if port is None else port)
    with server_database(settings, check=False) as db:
        migrate(db)
        greeting = welcome(settings, db, host, listener.getsockname()[1], clones)
        _catch_up(db)
        stop_asked = _catch_stop_signals()
        celery = create_celery(settings.redis_url)
        app = create_app(settings, db, wake=Waker(celery), clones=clones)
        worker = import_module("workers.worker").Worker(settings, db, celery)
        threads = [
            start_waitress(app, listener),
            *worker.start(),
            import_module("workers.schedule").start_clock(db, celery),
        ]
        index_in_background(clones, settings.data_dir)
        print(greeting, flush=True)
        _run_until(stop_asked, threads, worker.stop)


def run_web(host: str, port: int | None) -> None:
    from bot.web.app import create_app
    from bot.web.servers import listen, run_gunicorn

    settings = _settings_for_one_of_several("web")
    listener = listen(host, settings.port if port is None else port)
    with server_database(settings) as db:
        _catch_up(db)
        app = create_app(settings, db, wake=Waker(create_celery(settings.redis_url)))
        db.close()  # Each of gunicorn's children opens its own connections.
        run_gunicorn(app, listener, settings.web_concurrency)


def run_worker() -> None:
    settings = _settings_for_one_of_several("worker")
    with server_database(settings) as db:
        stop_asked = _catch_stop_signals()
        celery = create_celery(settings.redis_url)
        worker = import_module("workers.worker").Worker(settings, db, celery)
        threads = worker.start()
        log.info("worker started")
        _run_until(stop_asked, threads, worker.stop)


def run_clock() -> None:
    settings = _settings_for_one_of_several("clock")
    with server_database(settings) as db:
        stop_asked = _catch_stop_signals()
        celery = create_celery(settings.redis_url)
        ticking = import_module("workers.schedule").start_clock(db, celery)
        log.info("clock started")
        _run_until(stop_asked, [ticking], lambda: None)


def _settings_for_one_of_several(command: str) -> Settings:
    settings = load_settings()
    if not settings.redis_url:
        raise InputError(
            f"`byline {command}` reaches the other processes through Redis. Set REDIS_URL, "
            "or run everything in one process with `byline serve`."
        )
    settings.require_secret_key()
    return _with_logs(settings)


def _with_logs(settings: Settings) -> Settings:
    configure_logs(settings.secrets)
    return settings


def _catch_up(db: Database) -> None:
    """The receiver was down until now, so deliveries may have failed."""
    with db.write() as connection:
        owe(connection, Job("redeliver", ""), delay=2)


def _catch_stop_signals() -> threading.Event:
    stop_asked = threading.Event()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait.
        stop_asked.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return stop_asked


def _run_until(
    stop_asked: threading.Event, threads: Sequence[threading.Thread], stop: Callable[[], None]
) -> NoReturn:
    """Half a server is worse than none, so a part that dies ends the process, for a restart."""
    while not (dead := [each.name for each in threads if not each.is_alive()]):
        if stop_asked.wait(1):
            break
    if dead:
        log.error("stopping, since a part of this process has died", part=dead[0])
    stop()
    sys.stdout.flush()
    # Python would wait for Celery's threads. Nothing needs them: what is owed is in the database.
    os._exit(1 if dead else 0)
