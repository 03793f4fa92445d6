"""Byline against the GitHub stand-in, in this process, with a clock that the test moves."""

import time
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from bot import clock
from bot.jobs import leases, timers
from bot.jobs.jobs import job_from_row
from bot.jobs.work import page_job
from bot.settings import load_settings
from bot.store.tables.jobs import jobs
from bot.web.admission import Admission
from bot.web.app import create_app
from tests.support.deployment import SOON_SECONDS, Deployment

MOST_JOBS = 2_000


class InProcess:
    """The real receiver, database and handlers. Jobs run one at a time, when the test says."""

    def __init__(self, settings, db, github):
        from workers.handlers import HANDLERS, TIMERS

        self.db = db
        self.github = github
        self.handlers = dict(HANDLERS)
        self.timers = dict(TIMERS)
        self.settings = settings
        self.has_page_worker = True
        self.configure()
        github.deliver_to(self.receive)

    def configure(self, **changes):
        from workers.run import Runner

        self.settings = self.settings.model_copy(update=changes)
        self.app = create_app(self.settings, self.db)
        self.client = self.app.test_client()
        self.runner = Runner(self.settings, self.db, self.handlers)

    def receive(self, headers, body):
        return self.app.test_client().post("/webhook", headers=headers, data=body).status_code

    def set_time(self, when):
        self.github.set_time(when)

    def advance(self, seconds):
        self.github.advance(seconds)

    def step(self):
        """Runs the most urgent job that is ready, and returns its Ending; None if there is none."""
        ready = leases.ready_queues(self.db)
        return self.runner.run_next(ready[0]) if ready else None

    def while_a_visitor_waits(self, is_done, seconds):
        """In place of the wait, the pages that were asked for are built."""
        while self.has_page_worker and not is_done():
            ending = self.runner.run_next(page_job(0, "", {}).queue)
            assert ending and not ending.error, ending

    def drain(self, *, allow_failures=False, within=SOON_SECONDS):
        """Runs the timers, every job that is due, and those that fall due `within` seconds."""
        leases.reclaim_expired(self.db)
        timers.enqueue_due(self.db, self.timers)
        endings = []
        waited = 0
        while len(endings) < MOST_JOBS:
            if ending := self.step():
                endings.append(ending)
                if ending.outcome in ("failed", "parked") and not allow_failures:
                    message = f"{ending.lease.job.kind} {ending.lease.job.key} {ending.outcome}"
                    raise AssertionError(f"{message}: {ending.error!r}") from ending.error
                continue
            wait = self._seconds_to_next_job()
            if wait is None or wait > within or waited > 12 * within:
                return endings
            self.advance(wait + 0.001)
            waited += wait
        raise AssertionError(f"The jobs never end: {[each.lease.job for each in endings[-4:]]}")

    def owed(self):
        return [job_from_row(row) for row in self._rows(jobs.c.parked_at.is_(None))]

    def parked(self):
        """Rows, with `kind`, `key`, `cause` and `attempts`."""
        return self._rows(jobs.c.parked_at.is_not(None))

    def _rows(self, condition):
        with self.db.read() as connection:
            return connection.execute(select(jobs).where(condition).order_by(jobs.c.id)).all()

    def _seconds_to_next_job(self):
        now = clock.now()
        with self.db.read() as connection:
            due_at = connection.scalar(select(func.min(jobs.c.due_at)).where(jobs.c.due_at > now))
        if due_at is None:
            return 0.001 if leases.ready_queues(self.db) else None
        return due_at - now


@pytest.fixture
def byline(settings, db, github, monkeypatch, tmp_path):
    """Its clock is the stand-in's."""
    monkeypatch.setattr(clock, "time", SimpleNamespace(time=lambda: github.now))
    own = {"BYLINE_DATA_DIR": str(settings.data_dir), "BYLINE_SECRET_KEY": settings.secret_key}
    running = InProcess(load_settings(github.env | own, tmp_path / "no.env"), db, github)
    monkeypatch.setattr(Admission, "wait_until", running.while_a_visitor_waits)
    return running


@pytest.fixture
def moved_clock(monkeypatch):
    """For tests without a stand-in: `bot.clock` stands still at `moved_clock.now`."""
    moved = SimpleNamespace(now=float(int(time.time())))
    monkeypatch.setattr(clock, "time", SimpleNamespace(time=lambda: moved.now))
    return moved


@pytest.fixture
def served(github, tmp_path):
    """A running `byline serve`."""
    with Deployment(tmp_path / "deployment", github) as running:
        yield running


@pytest.fixture
def separate(github, tmp_path, postgres_url, redis_server):
    """The Procfile's processes, running on PostgreSQL and Redis."""
    stores = {"database_url": postgres_url, "redis_url": redis_server.url}
    with Deployment(tmp_path / "deployment", github, **stores) as running:
        yield running


@pytest.fixture(params=["serve", "procfile"])
def deployment(request):
    """Runs the test on each of those two."""
    return request.getfixturevalue("served" if request.param == "serve" else "separate")
