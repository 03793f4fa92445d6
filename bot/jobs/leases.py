"""A lease gives one worker a job, and stops that worker's writes once it has been replaced."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, bindparam, case, delete, func, select, update
from sqlalchemy.exc import IntegrityError

from bot import clock
from bot.jobs.jobs import Job, job_from_row
from bot.store.database import Database, DatabaseNow
from bot.store.tables.jobs import jobs

LEASE_SECONDS = 20
MAX_ATTEMPTS = 10
MAX_CAUSE_LENGTH = 2000
WORKER_LOST = "The worker stopped while it ran this job."

_RELEASED = {"lease": None, "lease_until": None, "held_lock": None}
_CLAIM = (
    update(jobs)
    .where(
        jobs.c.id == bindparam("job_id"),
        # SQLite uses ids again, so a late message may name another task's job.
        jobs.c.kind == bindparam("task"),
        jobs.c.due_at <= bindparam("now"),
        jobs.c.lease.is_(None),
    )
    .values(
        lease=bindparam("token"),
        lease_until=DatabaseNow() + LEASE_SECONDS,
        held_lock=jobs.c.lock,
        due_at=None,
        sent_at=None,
        attempts=jobs.c.attempts + 1,
    )
    .returning(jobs)
)
_OURS = jobs.c.lease == bindparam("token")
# KEY SHARE holds off a takeover until the transaction ends, but not a renewal or an `enqueue`.
_HOLD = select(jobs.c.id).where(_OURS).with_for_update(read=True, key_share=True)
# A frozen worker would hold that lock for ever, so PostgreSQL is told to hang up on it.
_HOLD_BRIEFLY = _HOLD.add_columns(
    func.set_config("idle_in_transaction_session_timeout", f"{2 * LEASE_SECONDS}s", True)
)
_FINISH = delete(jobs).where(_OURS, jobs.c.due_at.is_(None))


class LeaseLostError(Exception):
    """The job was cancelled or given to another worker, so this one may write nothing more."""


@dataclass(frozen=True)
class Lease:
    token: str
    job: Job
    attempt: int
    delivery: str | None

    def hold(self, connection: Connection) -> None:
        """Opens each of the job's transactions: nobody takes the job over until that one ends."""
        statement = _HOLD if connection.dialect.name == "sqlite" else _HOLD_BRIEFLY
        if connection.execute(statement, {"token": self.token}).first() is None:
            raise LeaseLostError

    def finish(self, connection: Connection) -> None:
        if not connection.execute(_FINISH, {"token": self.token}).rowcount:
            self._release(connection, attempts=0, cause=None, not_before=0)

    def postpone(self, connection: Connection, seconds: float, cause: str, *, firm: bool) -> None:
        """Spends no attempt. Unless `firm`, queueing the job again may bring it forward."""
        due_at = clock.now() + seconds
        self._release(
            connection,
            due_at=due_at if firm else case((jobs.c.due_at < due_at, jobs.c.due_at), else_=due_at),
            not_before=due_at if firm else 0,
            attempts=self.attempt - 1 if seconds else 0,
            cause=_storable(cause) or None,
        )

    def retry(self, connection: Connection, seconds: float, cause: str) -> None:
        due_at = clock.now() + seconds
        self._release(connection, due_at=due_at, not_before=due_at, cause=_storable(cause))

    def fail(self, connection: Connection, cause: str) -> None:
        """Gives up on the job, unless it was queued again while it ran."""
        self._release(connection, **_failed(), cause=_storable(cause))

    def _release(self, connection: Connection, **values: Any) -> None:
        statement = update(jobs).where(jobs.c.lease == self.token).values(**_RELEASED, **values)
        if not connection.execute(statement).rowcount:
            raise LeaseLostError


def claim(db: Database, kind: str, job_id: int, token: str) -> Lease | None:
    """Leases the job. None if it is done, running or not due, as when a message comes twice."""
    wanted = {"task": kind, "job_id": job_id, "now": clock.now(), "token": token}
    try:
        with db.write() as connection:
            row = connection.execute(_CLAIM, wanted).first()
    except IntegrityError:
        return None  # Another job holds its lock. It will be sent again.
    return Lease(token, job_from_row(row), row.attempts, row.delivery) if row else None


def renew(connection: Connection, tokens: Collection[str], seconds: float = LEASE_SECONDS) -> None:
    """Skips a job that another transaction has locked: waiting could deadlock with it."""
    ours = select(jobs.c.id).where(jobs.c.lease.in_(tokens))
    free = ours.with_for_update(key_share=True, skip_locked=True).correlate(None)
    extended = DatabaseNow() + seconds
    connection.execute(update(jobs).where(jobs.c.id.in_(free)).values(lease_until=extended))


def reclaim_expired(db: Database) -> int:
    """Frees the jobs of dead workers, and gives up on one that seems to be what kills them."""
    left = jobs.c.lease_until - DatabaseNow()
    # Far too much is left if the database's clock was put back.
    expired = select(jobs.c.id, jobs.c.attempts).where(~left.between(0, 2 * LEASE_SECONDS))
    with db.read() as connection:
        if connection.execute(expired.limit(1)).first() is None:
            return 0
    with db.write() as connection:
        rows = connection.execute(expired.with_for_update(skip_locked=True)).all()
        for row in rows:
            after = _failed() if row.attempts >= MAX_ATTEMPTS else {"due_at": clock.now()}
            this_job = update(jobs).where(jobs.c.id == row.id)
            connection.execute(this_job.values(**_RELEASED, **after, cause=WORKER_LOST))
    return len(rows)


def _failed() -> dict[str, Any]:
    queued_again = jobs.c.due_at.is_not(None)
    return {
        "failed_at": case((queued_again, None), else_=clock.now()),
        "attempts": case((queued_again, 0), else_=jobs.c.attempts),
        "not_before": 0,
    }


def _storable(cause: str) -> str:
    return cause[:MAX_CAUSE_LENGTH].replace("\0", "").encode(errors="replace").decode()
