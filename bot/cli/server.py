"""The commands that run the server. Each imports what it needs, so that the others start fast."""

from typing import Annotated

import typer

Host = Annotated[str, typer.Option("--host", metavar="H", help="The address to listen on.")]
Port = Annotated[
    int | None,
    typer.Option(
        "--port", metavar="N", min=0, max=65535, help="The port. By default $PORT, or 3000."
    ),
]


def serve(
    repos: Annotated[
        list[str] | None,
        typer.Argument(metavar="REPO", help="Paths or git URLs to show, to the operator only."),
    ] = None,
    host: Host = "127.0.0.1",
    port: Port = None,
) -> None:
    """Run the whole bot in one process: receiver, pages, worker and clock."""
    from bot.cli.processes import run_everything

    run_everything(repos or [], host, port)


def web(host: Host = "0.0.0.0", port: Port = None) -> None:
    """Run the receiver and the pages, under gunicorn."""
    from bot.cli.processes import run_web

    run_web(host, port)


def worker() -> None:
    """Run jobs from every queue, with the Procfile's three Celery workers."""
    from bot.cli.processes import run_worker

    run_worker()


def clock() -> None:
    """Run Celery beat, which queues what falls due: retries, redeliveries and monthly summaries."""
    from bot.cli.processes import run_clock

    run_clock()


def migrate() -> None:
    """Create the database's tables, or bring them up to this version."""
    from bot.settings import load_settings
    from bot.store.connect import server_database
    from bot.store.migrate import migrate as migrate_database

    with server_database(load_settings(), check=False) as db:
        changed = migrate_database(db)
    print("The database is migrated." if changed else "The database is up to date.")
