"""Starts and stops the server's processes. `workers` is loaded by name: `bot` never imports it."""

import atexit
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import import_module

import structlog

from bot.cli.backend import server_database
from bot.errors import InputError
from bot.jobs.jobs import Job, enqueue
from bot.jobs.queue import Waker, create_celery
from bot.logs import configure_logs
from bot.settings import Settings, load_settings
from bot.store.database import Database
from bot.store.migrate import migrate

log = structlog.get_logger()


def run_everything(repos: Sequence[str], host: str, port: int | None) -> None:
    from bot.cli.welcome import welcome
    from bot.web.app import create_app
    from bot.web.local_clones import index_in_background, local_clones
    from bot.web.servers import listen, start_waitress

    settings = _with_logs(load_settings().with_generated_key())
    _check_what_jobs_need(settings)
    _check_repositories(repos, settings)
    clones = local_clones(repos)
    listener = listen(host, settings.port if port is None else port)
    with server_database(settings, check=False) as db:
        migrate(db)
        greeting = welcome(settings, db, host, listener.getsockname()[1], clones)
        _catch_up(db)
        celery = create_celery(settings.redis_url)
        app = create_app(settings, db, wake=Waker(celery), clones=clones)
        worker = import_module("workers.worker").Worker(settings, db, celery)
        start_clock = import_module("workers.schedule").start_clock
        with _until_stopped(worker.stop) as threads:
            threads += [start_waitress(app, listener), *worker.start(), start_clock(db, celery)]
            index_in_background(clones, settings.data_dir)
            print(greeting, flush=True)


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
    _check_what_jobs_need(settings)
    with server_database(settings) as db:
        celery = create_celery(settings.redis_url)
        worker = import_module("workers.worker").Worker(settings, db, celery)
        with _until_stopped(worker.stop) as threads:
            threads += worker.start()
            log.info("worker started")


def run_clock() -> None:
    settings = _settings_for_one_of_several("clock")
    with server_database(settings) as db:
        start_clock = import_module("workers.schedule").start_clock
        with _until_stopped(lambda: None) as threads:
            threads.append(start_clock(db, create_celery(settings.redis_url)))
            log.info("clock started")


def _settings_for_one_of_several(command: str) -> Settings:
    settings = load_settings()
    if not settings.redis_url:
        raise InputError(
            f"`byline {command}` reaches the other processes through Redis. Set REDIS_URL, "
            "or run everything in one process with `byline serve`."
        )
    settings.require_secret_key()
    return _with_logs(settings)


def _check_what_jobs_need(settings: Settings) -> None:
    """A wrong setting stops the start, where it would otherwise park one job after another."""
    from bot.github.app import load_key
    from bot.github.errors import RefusedError
    from bot.narrator.endpoint import Endpoint

    if settings.github_private_key:
        try:
            load_key(settings.github_private_key)
        except RefusedError as error:
            raise InputError(str(error)) from None
    Endpoint.from_settings(settings.llm_url, settings.llm_model, settings.llm_key)


def _check_repositories(repos: Sequence[str], settings: Settings) -> None:
    """Refuses what is no repository. A failure of git, or of a fetch, shows on the clone's page."""
    from bot.git.process import GitError
    from bot.git.sources import is_remote, open_source

    for repo in repos:
        if not is_remote(repo):
            with suppress(GitError):
                open_source(repo, settings.data_dir)


def _with_logs(settings: Settings) -> Settings:
    configure_logs(settings.secrets)
    return settings


def _catch_up(db: Database) -> None:
    """The receiver was down until now, so deliveries may have failed."""
    with db.write() as connection:
        enqueue(connection, Job("redeliver", ""), delay=2)


def _catch_stop_signals() -> threading.Event:
    stop_asked = threading.Event()

    def on_signal(number: int, _frame: object) -> None:
        signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C does not wait.
        stop_asked.set()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, on_signal)
    return stop_asked


@contextmanager
def _until_stopped(stop: Callable[[], None]) -> Iterator[list[threading.Thread]]:
    """The block starts threads and lists them. They run until a signal, and the process exits.

    Half a server is worse than none, so any part that fails ends the process too, for a restart.
    """
    stop_asked, status = _catch_stop_signals(), 1
    threads: list[threading.Thread] = []
    try:
        yield threads
        while not stop_asked.wait(1):
            if dead := [each.name for each in threads if not each.is_alive()]:
                raise RuntimeError(f"The thread {dead[0]} has died.")
        status = 0
    except Exception:
        log.exception("stopping, since a part of this process has failed")
    finally:
        stop()
        atexit._run_exitfuncs()  # Temporary folders are removed there.
        # Python would wait for Celery's threads. Nothing needs them: the database has what is owed.
        os._exit(status)
