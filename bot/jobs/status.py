"""How the server is doing, for `byline status` and the operator's page."""

from msgspec import Struct

from bot.jobs import heartbeats, job_reports
from bot.jobs.job_reports import Backlog
from bot.store import repositories
from bot.store.database import Database

MOST_FAILURES = 200


class RepositoryStatus(Struct, frozen=True):
    id: int
    full_name: str
    private: bool
    synced_at: float | None
    posted_at: float | None
    problem: str | None
    owed: int
    """Its jobs that are waiting or running."""


class Failure(Struct, frozen=True):
    id: int
    kind: str
    key: str
    repository: str | None
    cause: str
    attempts: int
    parked_at: float | None
    """None while it will still be tried again by itself, at `due_at`."""
    due_at: float | None = None


class Status(Struct, frozen=True):
    repositories: tuple[RepositoryStatus, ...]
    backlog: tuple[Backlog, ...]
    failed: tuple[Failure, ...]
    worker_silence: float | None
    """Seconds since a worker's last sign of life; None if there never was one."""
    clock_silence: float | None


def load_status(db: Database) -> Status:
    with db.read() as connection:
        stored = repositories.all_stored(connection)
        owed = job_reports.owed_by_repository(connection)
        backlog = job_reports.backlog(connection)
        failing = job_reports.failing(connection, MOST_FAILURES)
    names = {each.id: each.full_name for each in stored}
    silence = heartbeats.silence(db)
    return Status(
        repositories=tuple(
            RepositoryStatus(
                id=each.id,
                full_name=each.full_name,
                private=each.private,
                synced_at=each.synced_at,
                posted_at=each.posted_at,
                problem="The installation is suspended." if each.suspended else each.problem,
                owed=owed.get(each.id, 0),
            )
            for each in sorted(stored, key=lambda each: each.full_name.lower())
        ),
        backlog=tuple(backlog),
        failed=tuple(
            Failure(
                id=job.id,
                kind=job.kind,
                key=job.key,
                repository=names.get(job.repository_id),
                cause=job.cause,
                attempts=job.attempts,
                parked_at=job.parked_at,
                due_at=job.due_at,
            )
            for job in failing
        ),
        worker_silence=silence.get("worker"),
        clock_silence=silence.get("clock"),
    )
