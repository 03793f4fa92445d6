"""The short form of `python -m benchmarks.chaos`."""

import pytest

from benchmarks.chaos.run import Plan, run
from tests.support.servers import PostgresServer
from tests.support.services import start_or_skip

SHORT = Plan(events=100, kills=3, repositories=2, spare_processes=("worker.2",))

pytestmark = pytest.mark.timeout(900)


def check(result):
    assert result.problems == []
    assert "after a POST" in result.figures["kills"]
    assert result.figures["redeliveries"] > 0
    assert result.figures["of which failed on purpose"] > 0


def test_the_procfiles_processes_lose_nothing_and_post_nothing_twice(tmp_path, redis_server):
    with start_or_skip(PostgresServer) as postgres:
        check(run(SHORT, tmp_path, (redis_server, postgres)))


def test_serve_loses_nothing_and_posts_nothing_twice(tmp_path):
    check(run(SHORT, tmp_path))
