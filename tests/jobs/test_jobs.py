import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import func, insert, select, update

from bot.jobs import deliveries, leases, status, timers
from bot.jobs.jobs import Job, Queue, cancel, enqueue, is_queued
from bot.jobs.leases import MAX_ATTEMPTS, LeaseLostError
from bot.store.database import Database
from bot.store.tables.jobs import jobs, timestamps
from tests.support.harness import claim_next, next_ready

SYNC = Job("sync", "1", repository_id=1, installation_id=7)


@pytest.fixture(autouse=True)
def _still_clock(moved_clock):
    return moved_clock


def add(db, *queued, delay=0):
    with db.write() as connection:
        enqueue(connection, *queued, delay=delay)


def take(db, queue=Queue.UPDATES):
    return claim_next(db, [queue])


def end(db, action, *args, **options):
    with db.write() as connection:
        action(connection, *args, **options)


def rows(db):
    with db.read() as connection:
        return connection.execute(select(jobs)).all()


def expire(db):
    with db.write() as connection:
        connection.execute(update(jobs).where(jobs.c.lease.is_not(None)).values(lease_until=1))
    return leases.reclaim_expired(db)


def test_work_is_queued_only_if_the_callers_transaction_commits(any_db):
    with pytest.raises(ZeroDivisionError), any_db.write() as connection:
        enqueue(connection, SYNC)
        raise ZeroDivisionError
    assert take(any_db) is None


def test_a_delivery_is_accepted_once_even_after_its_job_is_done(any_db):
    event = Job("event", "d-1", {"text": "\0"}, Queue.EVENTS, "events:7", 2**40)
    assert [deliveries.accept(any_db, event) for _ in range(2)] == [True, False]
    lease = take(any_db, Queue.EVENTS)
    assert (lease.job, lease.delivery) == (event, "d-1")
    end(any_db, lease.finish)
    assert not deliveries.accept(any_db, event)
    # Its connection went back to the pool as it came: transactions still roll back.
    test_work_is_queued_only_if_the_callers_transaction_commits(any_db)
    assert rows(any_db) == []


def test_one_key_coalesces_to_newest_payload_earliest_time_and_most_urgent_queue(
    any_db, moved_clock
):
    add(any_db, Job("publish", "a", {"n": 1}, Queue.COMMANDS), delay=5)
    add(any_db, Job("publish", "a", {"n": "\0é"}, Queue.BACKFILL), delay=60)
    assert next_ready(any_db) is None
    moved_clock.now += 5
    lease = take(any_db, Queue.COMMANDS)
    assert lease.job.payload == {"n": "\0é"}
    end(any_db, lease.finish)
    assert rows(any_db) == []


def test_work_queued_while_it_runs_runs_exactly_once_more(any_db):
    add(any_db, SYNC)
    first = take(any_db)
    add(any_db, SYNC)
    add(any_db, SYNC)
    assert take(any_db) is None
    end(any_db, first.finish)
    second = take(any_db)
    assert second.attempt == 1
    end(any_db, second.finish)
    assert rows(any_db) == []


def test_jobs_with_one_lock_take_turns_and_hold_up_no_other(any_db):
    add(any_db, Job("a", "", lock="thread"), Job("b", "", lock="thread"), Job("c", ""))
    first = take(any_db)
    assert [first.job.kind, take(any_db).job.kind, take(any_db)] == ["a", "c", None]
    assert next_ready(any_db) is None
    end(any_db, first.finish)
    assert take(any_db).job.kind == "b"


def test_racing_workers_run_each_job_once_and_never_share_a_lock(any_db):
    add(any_db, *(Job("a", str(n), lock=f"lock {n % 3}") for n in range(45)))
    held = {f"lock {n}": threading.Lock() for n in range(3)}
    done = []

    def work():
        own = Database.open(any_db.engine.url.render_as_string(), durable=False)
        while rows(own):
            if lease := take(own):
                assert held[lease.job.lock].acquire(blocking=False)
                end(own, lease.hold)
                done.append(int(lease.job.key))
                held[lease.job.lock].release()
                end(own, lease.finish)
        own.close()

    with ThreadPoolExecutor(4) as pool:
        for worker in [pool.submit(work) for _ in range(4)]:
            worker.result()
    assert sorted(done) == list(range(45))


def test_a_worker_whose_lease_ran_out_can_write_nothing(any_db):
    add(any_db, SYNC)
    stale = take(any_db)
    assert leases.reclaim_expired(any_db) == 0
    assert expire(any_db) == 1
    fresh = take(any_db)
    assert fresh.attempt == 2

    with pytest.raises(LeaseLostError), any_db.guarded(stale.hold).write() as connection:
        connection.execute(insert(timestamps).values(name="stale", at=0))
    with pytest.raises(LeaseLostError):
        end(any_db, stale.finish)
    with any_db.guarded(fresh.hold).write() as connection:
        assert connection.scalar(select(func.count()).select_from(timestamps)) == 0


def test_a_job_is_not_taken_over_inside_one_of_its_transactions(postgres_db):
    add(postgres_db, SYNC)
    lease = take(postgres_db)
    with postgres_db.guarded(lease.hold).write():
        assert expire(postgres_db) == 0
        add(postgres_db, SYNC)  # It holds up neither new work nor a renewal.
        end(postgres_db, leases.renew, [lease.token])
    assert leases.reclaim_expired(postgres_db) == 0
    assert expire(postgres_db) == 1


def test_a_job_that_keeps_killing_its_worker_is_failed(any_db):
    add(any_db, SYNC)
    for _ in range(MAX_ATTEMPTS):
        assert take(any_db)
        expire(any_db)
    assert take(any_db) is None
    [row] = rows(any_db)
    assert (row.failed_at is not None, row.cause) == (True, leases.WORKER_LOST)


def test_a_failed_job_gets_fresh_attempts_when_queued_again_or_retried(any_db):
    add(any_db, SYNC)
    end(any_db, take(any_db).fail, "no\0 \udc80 access")
    with any_db.read() as connection:
        assert not is_queued(connection, "sync", "1")
    assert [job.cause for job in status.load_status(any_db).failed] == ["no ? access"]
    add(any_db, SYNC)
    lease = take(any_db)
    assert lease.attempt == 1
    end(any_db, lease.fail, "still none")
    assert status.retry_failed(any_db, [rows(any_db)[0].id + 1]) == 0
    assert status.retry_failed(any_db) == 1
    assert take(any_db).attempt == 1


def test_new_work_that_arrived_during_a_last_attempt_is_not_failed_with_it(any_db):
    add(any_db, SYNC)
    lease = take(any_db)
    add(any_db, SYNC)
    end(any_db, lease.fail, "refused")
    assert take(any_db).attempt == 1


def test_queueing_again_cuts_short_a_pause_but_not_a_rate_limit(any_db, moved_clock):
    add(any_db, SYNC)
    end(any_db, take(any_db).postpone, 60, "", firm=False)
    add(any_db, SYNC)
    end(any_db, take(any_db).postpone, 60, "rate limit", firm=True)
    add(any_db, SYNC)
    assert take(any_db) is None
    moved_clock.now += 60
    assert take(any_db).attempt == 1


def test_a_job_that_yields_goes_behind_those_that_waited(any_db, moved_clock):
    add(any_db, Job("backfill", "huge"), Job("backfill", "small"))
    huge = take(any_db)
    moved_clock.now += 20
    end(any_db, huge.postpone, 0, "", firm=False)
    assert [take(any_db).job.key, take(any_db).job.key] == ["small", "huge"]


def test_cancelling_stops_running_work_and_spares_the_rest(any_db):
    add(any_db, SYNC, Job("sync", "2", repository_id=2, installation_id=7), Job("sync", "3"))
    lease = take(any_db)
    end(any_db, cancel, repository_id=1)
    with pytest.raises(LeaseLostError):
        end(any_db, lease.hold)
    end(any_db, cancel, installation_id=7)
    assert [row.key for row in rows(any_db)] == ["3"]


def test_the_backlog_tells_due_running_waiting_and_failed_apart(any_db, moved_clock):
    add(any_db, *(Job("a", str(n)) for n in range(4)))
    add(any_db, Job("later", ""), delay=100)
    end(any_db, take(any_db).fail, "refused")
    take(any_db)
    moved_clock.now += 30
    with any_db.read() as connection:
        backlog = status.backlog(connection)
    assert backlog[Queue.UPDATES] == status.Backlog("updates", 2, 1, 1, 1, 30.0)
    assert backlog[Queue.QUALITY] == status.Backlog("quality")


def test_a_timer_fires_once_after_any_downtime_and_when_the_clock_is_put_back(any_db, moved_clock):
    def fired_after(seconds):
        moved_clock.now += seconds
        timers.enqueue_due(any_db, {"months": 30})
        if lease := take(any_db):
            end(any_db, lease.finish)
        return lease is not None

    steps = [0, 29, 1, 10**7, 0, -(10**6)]
    assert [fired_after(step) for step in steps] == [True, False, True, True, False, True]
