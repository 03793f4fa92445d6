"""Two workers against one on Redis and PostgreSQL, and what 10,000 repositories would need."""

import argparse
import math
import os
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import psutil
from sqlalchemy import text

from benchmarks.load import cpu_seconds
from bot.store.pacing import OTHER_BUDGET
from tests.support.built_history import build_history, person
from tests.support.deployment import Deployment
from tests.support.harness import declared
from tests.support.servers import PostgresServer, RedisServer, wait_for
from tests.support.standin.github import StandIn
from workers.app import POOLS

PEOPLE = 10
REPOSITORIES_AN_OWNER = 10
# The load that the estimate assumes.
FLEET = 10_000
COMMITS_EACH = 2_000
MERGES_EACH_DAY = 5
PEAK_TO_AVERAGE = 5
# GitHub's limits for one installation, at its largest.
REQUESTS_AN_HOUR = 12_500


@dataclass(frozen=True)
class Cost:
    """For one repository. CPU is that of Byline's processes, git and PostgreSQL."""

    seconds: float
    cpu: float
    calls: float
    writes: float


class Trial:
    def __init__(self, github, deployment, postgres, hubs):
        self.github, self.deployment, self.postgres, self.hubs = github, deployment, postgres, hubs

    def measure(self, action):
        before = self._counters()
        action()
        self.deployment.settle(seconds=3_600)
        spent = (now - then for now, then in zip(self._counters(), before, strict=True))
        return Cost(*(each / len(self.hubs) for each in spent))

    def install(self):
        for owner in dict.fromkeys(hub.owner for hub in self.hubs):
            self.github.install(*(hub for hub in self.hubs if hub.owner is owner))

    def merge_in_each(self, commit):
        for hub in self.hubs:
            author = self.github.user_with_address(hub.git("log", "-1", "--format=%ae", commit))
            pull = hub.open_pull(author, "Tune the engine")
            hub.git("update-ref", "refs/heads/main", commit)
            pull.merge()

    def database_bytes(self):
        with self.deployment.db.read() as connection:
            return connection.scalar(text("SELECT pg_database_size(current_database())"))

    def _counters(self):
        processes = (*self.deployment.processes.values(), self.postgres.process)
        cpu = sum(map(cpu_seconds, processes))
        return time.monotonic(), cpu, len(self.github.api_calls), len(self.github.writes)


@contextmanager
def trial(folder, source, options, workers):
    with StandIn() as github, RedisServer() as redis, PostgresServer(durable=True) as postgres:
        github.before_request.append(lambda request: time.sleep(options.latency / 1000))
        for rank in range(PEOPLE):
            github.user(f"person{rank}", emails=[person(rank)[1]])
        hubs = []
        for number in range(options.repositories):
            copy = folder / f"source{number}.git"
            source.git("clone", "-q", "--bare", "--shared", str(source.git_dir), str(copy))
            hub = github.repository(f"owner{number // REPOSITORIES_AN_OWNER}/part{number}", copy)
            hub.git("update-ref", "refs/heads/main", "main~")  # Its last commit is merged later.
            hubs.append(hub)
        stores = {"database_url": postgres.create_database(), "redis_url": redis.url}
        deployment = Deployment(folder / "deployment", github, **stores)
        deployment.roles += [f"{name}.{n}" for n in range(2, workers + 1) for name in POOLS]
        with deployment:
            wait_for(
                lambda: deployment.output().count("worker started") == workers * len(POOLS),
                "the workers",
            )
            deployment.settle()
            if options.core_each:
                pin_workers(deployment)
            yield Trial(github, deployment, postgres, hubs)


def pin_workers(deployment):
    """A worker is one process of each pool, with its children."""
    cores = sorted(os.sched_getaffinity(0))
    for role, parent in deployment.processes.items():
        name, _, number = role.partition(".")
        if name in POOLS:
            for process in (psutil.Process(parent.pid), *deployment.children(role)):
                for thread in process.threads():
                    os.sched_setaffinity(thread.id, {cores[int(number or 1) - 1]})


def run(folder, source, options, workers):
    folder.mkdir()
    with trial(folder, source, options, workers) as running:
        empty = running.database_bytes()
        costs = {"first read": running.measure(running.install)}
        commits = options.repositories * options.commits
        bytes_a_commit = (running.database_bytes() - empty) / commits
        costs["merge"] = running.measure(lambda: running.merge_in_each(source.tip()))
        for _ in range(2):  # The first round also reads the pull requests that were merged.
            costs["check"] = running.measure(lambda: running.deployment.advance(3_600))
    for name, cost in costs.items():
        print(
            f"{workers} worker(s), {name}: {cost.seconds * options.repositories:.1f} s in all; "
            f"each repository {cost.cpu * 1000:.0f} ms CPU, {cost.calls:.1f} API calls, "
            f"{cost.writes:.1f} writes",
            flush=True,
        )
    return costs, bytes_a_commit


def estimate(costs, bytes_a_commit, commits):
    first, merge, check = costs.values()
    merges_a_second = FLEET * MERGES_EACH_DAY * PEAK_TO_AVERAGE / 86_400
    checked_a_second = FLEET / declared()[1]["check_installations"]
    cores = merges_a_second * merge.cpu + checked_a_second * check.cpu
    workers = math.ceil(merges_a_second * merge.seconds + checked_a_second * check.seconds)
    cpu_hours = FLEET * first.cpu * COMMITS_EACH / commits / 3_600
    print(
        f"\n{FLEET:,} repositories of {COMMITS_EACH:,} commits, {REPOSITORIES_AN_OWNER} to an "
        f"installation, each with {MERGES_EACH_DAY} merges a day:\n"
        f"  first read: at most {cpu_hours:.0f} CPU hours\n"
        f"  database: {FLEET * COMMITS_EACH * bytes_a_commit / 2**30:.0f} GiB\n"
        f"  at {PEAK_TO_AVERAGE} times the average rate: {merges_a_second:.1f} merges a second, "
        f"{cores:.1f} cores, {workers} worker(s)"
    )
    for limit, merges_an_hour in (
        ("the write budget", OTHER_BUDGET[-1][1] / merge.writes),
        ("GitHub's request limit", REQUESTS_AN_HOUR / merge.calls),
    ):
        fit = merges_an_hour * 24 / MERGES_EACH_DAY / PEAK_TO_AVERAGE
        print(
            f"  in one installation, {limit} allows {merges_an_hour:.0f} merges an hour: "
            f"the peak of {fit:.0f} repositories"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repositories", type=int, default=30)
    parser.add_argument("--commits", type=int, default=500, help="in each")
    parser.add_argument("--latency", type=int, default=100, help="of each request to GitHub, in ms")
    parser.add_argument(
        "--core-each",
        action="store_true",
        help="keep each worker and its git to one core, as on one-core hosts (Linux only)",
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, StandIn() as holder:
        folder = Path(temporary)
        history = build_history(folder / "history.git", options.commits, PEOPLE)
        source = holder.repository("lumen/history", history)
        one, bytes_a_commit = run(folder / "one", source, options, workers=1)
        two, _ = run(folder / "two", source, options, workers=2)
    for name in ("first read", "merge"):
        print(f"{name}: two workers take {two[name].seconds / one[name].seconds:.2f} of one's time")
    estimate(one, bytes_a_commit, options.commits)


if __name__ == "__main__":
    main()
