"""Messages for jobs, on a real Redis."""

import base64
import json

import pytest

from bot.jobs import leases, sending
from bot.jobs.jobs import Job, Queue, enqueue
from bot.jobs.sending import Sender, create_celery


@pytest.fixture
def sweep(any_db, redis_server, monkeypatch):
    """Queues jobs and sends what is due. Returns the queue's messages as (task, job id)."""
    monkeypatch.setattr(sending, "IN_TRANSIT_SECONDS", -1)
    sender = Sender(any_db, create_celery(redis_server.url))

    def sweep(*jobs, queue="updates", delay=0):
        with any_db.write() as connection:
            enqueue(connection, *jobs, delay=delay)
        sender.forget_lost()
        sender.send_ready()
        messages = map(json.loads, reversed(redis_server.client.lrange(queue, 0, -1)))
        return [
            (each["headers"]["task"], *json.loads(base64.b64decode(each["body"]))[0])
            for each in messages
        ]

    return sweep


def test_only_lost_messages_are_sent_again_however_long_no_worker_runs(sweep, redis_server):
    assert sweep(Job("a", "")) == [("a", 1)]
    redis_server.client.flushall()
    assert sweep(Job("b", ""), Job("c", "")) == [("a", 1), ("b", 2), ("c", 3)]
    assert sweep(Job("d", "")) == sweep(Job("d", "")) == [("a", 1), ("b", 2), ("c", 3), ("d", 4)]
    redis_server.client.rpop("updates", 3)  # A worker took these, and died.
    assert sweep() == sweep() == [("d", 4), ("a", 1), ("b", 2), ("c", 3)]


def test_a_job_is_sent_when_it_is_due_and_its_lock_is_free(
    sweep, any_db, redis_server, moved_clock
):
    assert sweep(Job("a", "", lock="x"), Job("b", "", lock="x")) == [("a", 1)]
    redis_server.client.flushall()
    lease = leases.claim(any_db, "a", 1, "first")
    assert leases.claim(any_db, "a", 1, "repeated") is None
    assert leases.claim(any_db, "b", 2, "too early") is None
    assert sweep(Job("c", ""), delay=60) == []
    with any_db.write() as connection:
        lease.finish(connection)
    assert sweep() == [("b", 2)]
    moved_clock.now += 60
    assert sweep() == [("b", 2), ("c", 3)]


def test_a_job_that_becomes_urgent_does_not_wait_for_its_first_message(sweep):
    assert sweep(Job("sync", "1", queue=Queue.BACKFILL), queue="backfill") == [("sync", 1)]
    assert sweep(Job("sync", "1", queue=Queue.URGENT), queue="urgent") == [("sync", 1)]
