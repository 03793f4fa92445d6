"""How long `/profile` takes under `byline serve`, alone and while a large clone is first read."""

import argparse
import itertools
import statistics
import tempfile
import time
from pathlib import Path

from bot.store.tables.jobs import jobs
from tests.support.built_history import build_history, person
from tests.support.deployment import Deployment
from tests.support.servers import wait_for
from tests.support.standin.github import StandIn

PEOPLE = 20
ASKED_ALONE = 5
# With this pause, the commands stay within their installation's write budget.
PAUSE_SECONDS = 3


def seconds_to_answer(hub, user):
    thread, began = hub.open_issue(user, "A question"), time.monotonic()
    thread.comment(user, "/profile")
    wait_for(lambda: thread.bot_comments, "the profile", seconds=600)
    seconds = time.monotonic() - began
    time.sleep(PAUSE_SECONDS)
    return seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="a repository with a long history")
    clone = parser.parse_args().clone
    with tempfile.TemporaryDirectory() as temporary, StandIn() as github:
        folder = Path(temporary)
        users = itertools.cycle(
            [github.user(f"person{rank}", emails=[person(rank)[1]]) for rank in range(PEOPLE)]
        )
        small = github.repository("lumen/small", build_history(folder / "small.git", 500, PEOPLE))
        large = github.repository("harbor/large", clone)
        with Deployment(folder / "deployment", github) as served:
            github.install(small)
            served.settle()
            times = {"alone": [seconds_to_answer(small, next(users)) for _ in range(ASKED_ALONE)]}
            github.install(large)
            times["during the first read"] = during = []
            while not during or served.jobs(jobs.c.repository_id == large.id, jobs.c.attempts < 2):
                during.append(seconds_to_answer(small, next(users)))
    for name, seconds in times.items():
        middle, worst = statistics.median(seconds), max(seconds)
        print(f"{name}: median {middle:.2f} s, slowest {worst:.2f} s, of {len(seconds)}")


if __name__ == "__main__":
    main()
