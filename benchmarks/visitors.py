"""How long a delivery waits for its acknowledgement while visitors crowd the server.

    python -m benchmarks.visitors [--commits 13000] [--seconds 30] [--history BUILT.git]

It runs `byline serve`, and then the Procfile's processes, on loopback. Idle connections stay open
throughout: silent, kept alive, or stopped in the middle of a request. Each visitor asks for a range
that nobody has asked for, and for the next one as soon as it has any answer. Ten deliveries a
second arrive, each on a new connection, whether or not the last has been answered.
"""

import argparse
import asyncio
import random
import re
import statistics
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path

import requests

from benchmarks.load import delivery, exchange
from tests.support.built_history import FIRST_COMMIT_AT, SPAN_SECONDS, build_history
from tests.support.deployment import ROOT, SECRET_KEY, Deployment
from tests.support.servers import RedisServer, wait_for
from tests.support.standin.github import StandIn

REPOSITORY = "/r/built/history"
DELIVERIES_A_SECOND = 10
GIVE_UP_SECONDS = 30
IDLE = (
    b"",
    b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n",
    b"GET /healthz HTTP/1.1\r\nHo",
    b"POST /webhook HTTP/1.1\r\nHost: x\r\nContent-Length: 999\r\n\r\n{",
)


async def crowd(port, new_delivery, paths, options):
    """Returns each delivery's status and seconds, and a count of the visitors' statuses."""
    chance, visits = random.Random(1), Counter()

    async def ask(request):
        began = time.perf_counter()
        try:
            async with asyncio.timeout(GIVE_UP_SECONDS):
                reader, writer = await asyncio.open_connection("127.0.0.1", port)
                try:
                    status = await exchange(reader, writer, request)
                finally:
                    writer.close()
        except (OSError, asyncio.IncompleteReadError):
            status = "no answer"
        return status, time.perf_counter() - began

    def day(start):
        at = FIRST_COMMIT_AT + SPAN_SECONDS * chance.uniform(start, start + 0.25)
        return datetime.fromtimestamp(at, UTC).date()

    async def visitor():
        while time.monotonic() < end:
            path = f"{chance.choice(paths)}since={day(0)}&until={day(0.75)}"
            status, _ = await ask(f"GET {path} HTTP/1.1\r\nHost: x\r\n\r\n".encode())
            visits[status] += 1

    idle = []
    for number in range(options.idle):
        _, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(IDLE[number % len(IDLE)])
        idle.append(writer)
    await ask(IDLE[1])  # By its answer, the server has accepted them all.
    end = time.monotonic() + options.seconds
    visitors = [asyncio.create_task(visitor()) for _ in range(options.visitors)]
    deliveries = []
    while time.monotonic() < end:
        deliveries.append(asyncio.create_task(ask(new_delivery())))
        await asyncio.sleep(1 / DELIVERIES_A_SECOND)
    answers = await asyncio.gather(*deliveries)
    await asyncio.gather(*visitors)
    for writer in idle:
        writer.close()
    return answers, visits


def measure(name, deployment, github, event, options):
    def profiles():
        page = requests.get(deployment.url + REPOSITORY, timeout=60).text
        return re.findall(rf'"({REPOSITORY}/people/[^"/?]+)"', page)

    people = wait_for(profiles, "the repository's page")
    ends = ("?", "?format=json&", "/commits?", "/card.svg?")
    # Half are for the summary, which takes longest to build.
    paths = [base + end for base in (*people, *[REPOSITORY] * len(people)) for end in ends]
    answers, visits = asyncio.run(
        crowd(deployment.port, lambda: delivery(github, event), paths, options)
    )
    times = [1000 * took for _, took in answers]
    p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
    print(
        f"{name}: {len(times)} deliveries, {sum(status != 202 for status, _ in answers)} refused; "
        f"median {statistics.median(times):.0f} ms, p99 {p99:.0f} ms, most {max(times):.0f} ms\n"
        f"  visitors' answers: {dict(visits.most_common())}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--commits", type=int, default=13_000)
    parser.add_argument("--history", type=Path, help="one that was built before")
    parser.add_argument("--seconds", type=float, default=30, help="for each way of running")
    parser.add_argument("--idle", type=int, default=500)
    parser.add_argument("--visitors", type=int, default=64)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, StandIn() as github, RedisServer() as redis:
        # This path leaves out the tests' movable clock, which reads a file each time it is asked.
        env = {"BYLINE_SECRET_KEY": SECRET_KEY, "PYTHONPATH": str(ROOT)}
        folder = Path(scratch, "server")
        history = options.history or build_history(
            Path(scratch, "history.git"), options.commits, options.commits // 26
        )
        with Deployment(folder, github, env=env) as served:
            hub = github.repository("built/history", history)
            github.install(hub)
            served.settle(seconds=1800)
            github.hold()
            hub.push()
            [event] = github.release()
            measure("byline serve", served, github, event, options)
        with Deployment(folder, github, redis_url=redis.url, env=env) as separate:
            measure("byline web", separate, github, event, options)


if __name__ == "__main__":
    main()
