"""How long `/profile` takes under `byline serve`: alone, and while other work fills the queues."""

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


def beside_a_large_clone(github, served, small, users, clone):
    large = github.repository("harbor/large", clone)
    github.install(large)
    times = []
    while not times or served.jobs(jobs.c.repository_id == large.id, jobs.c.attempts < 2):
        times.append(seconds_to_answer(small, next(users)))
    return times


def in_the_last_of_many(github, served, small, users, count):
    """The command is given in the repository whose first reading is at the back of the queue."""
    hubs = {}
    for number in range(count):
        hub = github.repository(f"quarry/part{number}", small.git_dir)
        hubs[hub.id] = hub
    github.install(*hubs.values())
    syncs = wait_for(
        lambda: served.jobs(jobs.c.kind == "sync", jobs.c.repository_id.in_(hubs)), "the syncs"
    )
    last = max(syncs, key=lambda job: job.id)
    seconds = seconds_to_answer(hubs[last.repository_id], next(users))
    print(f"{len(served.jobs(jobs.c.kind == 'sync'))} of {count} were still unread afterwards")
    return [seconds]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, nargs="?", help="a repository with a long history")
    parser.add_argument("--installed", type=int, default=500, help="repositories, all at once")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary, StandIn() as github:
        folder = Path(temporary)
        users = itertools.cycle(
            [github.user(f"person{rank}", emails=[person(rank)[1]]) for rank in range(PEOPLE)]
        )
        small = github.repository("lumen/small", build_history(folder / "small.git", 500, PEOPLE))
        with Deployment(folder / "deployment", github) as served:
            github.install(small)
            served.settle()
            times = {"alone": [seconds_to_answer(small, next(users)) for _ in range(ASKED_ALONE)]}
            scene = github, served, small, users
            if options.clone:
                times["during the first read"] = beside_a_large_clone(*scene, options.clone)
            if options.installed:
                times["in the last installed"] = in_the_last_of_many(*scene, options.installed)
    for name, seconds in times.items():
        middle, worst = statistics.median(seconds), max(seconds)
        print(f"{name}: median {middle:.2f} s, slowest {worst:.2f} s, of {len(seconds)}")


if __name__ == "__main__":
    main()
