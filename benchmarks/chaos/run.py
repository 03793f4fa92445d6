"""One chaos run, from installation to verdict."""

import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

import requests
from sqlalchemy.exc import SQLAlchemyError

from benchmarks.chaos import verdict
from benchmarks.chaos.havoc import Havoc
from benchmarks.chaos.post import Post
from benchmarks.chaos.world import World
from bot.jobs.jobs import Queue
from bot.store.tables.jobs import jobs
from tests.support.deployment import Deployment
from tests.support.harness import next_ready
from tests.support.servers import wait_for
from tests.support.standin.github import StandIn
from tests.support.standin.messages import epoch

MONTH_TURNS = epoch("2025-07-01")
# The clock jumps, so that hours of back-off, timers and token expiry fit into minutes.
SECONDS_AN_ACTION = 20
# The world pauses this often for the workers, or one restart would outlast many kills.
EVENTS_A_BURST = 80
MOST_UNANSWERED = 10
PATIENCE_SECONDS = 900


@dataclass(frozen=True)
class Plan:
    seed: int = 1
    events: int = 5_000
    kills: int = 50
    faults: float = 0.10
    repositories: int = 6
    spares: int = 1  # how many more there are of `commands`, `worker` and `clock`


@dataclass(frozen=True)
class Result:
    figures: dict
    problems: list


def run(plan, folder, servers=None):
    """`servers` is a Redis and a PostgreSQL for the Procfile's processes; without, `serve`."""
    began = time.monotonic()
    # Each has dice of its own, so that the machine's timing cannot shift another's throws.
    dice = [random.Random(f"{plan.seed} {part}") for part in ("world", "post", "havoc")]
    with StandIn() as github:
        github.set_time(MONTH_TURNS - plan.events * SECONDS_AN_ACTION / 3)
        github.faults.hang_seconds = 1
        world = World(github, folder, dice[0], plan.repositories)
        with _deployment(plan, folder, github, servers) as deployment:
            post = Post(github, dice[1])
            havoc = Havoc(deployment, dice[2], plan.events, plan.kills, servers)
            github.faults.random(plan.seed, plan.faults)
            world.install()
            _storm(plan, world, post, havoc)
            _calm(deployment, havoc)
            figures = _figures(github, post, havoc, world)
            problems = [
                *verdict.undone(world, deployment),
                *verdict.duplicated(world),
                *verdict.over_budget(world),
            ]
            # What vanished without a trace is found by the daily look at GitHub.
            deployment.advance(86_400 + 3_600)
            _calm(deployment, havoc)
            problems += verdict.stale(world, deployment)
            problems += verdict.miscounted(world, deployment)
    return Result(figures | {"minutes": round((time.monotonic() - began) / 60, 1)}, problems)


def _deployment(plan, folder, github, servers):
    env = {"BYLINE_GIST_TOKEN": github.personal_token(github.user("operator"))}
    if not servers:
        return Deployment(folder / "deployment", github, env=env)
    redis, postgres = servers
    stores = {"database_url": postgres.create_database(), "redis_url": redis.url}
    deployment = Deployment(folder / "deployment", github, env=env, **stores)
    deployment.roles += [
        f"{role}.{2 + n}" for n in range(plan.spares) for role in ("commands", "worker", "clock")
    ]
    return deployment


def _storm(plan, world, post, havoc):
    deployment, next_pause = havoc.deployment, 0
    while post.events < plan.events:
        earliest = MONTH_TURNS if post.events >= plan.events / 2 else 0
        deployment.set_time(max(earliest, world.github.now) + SECONDS_AN_ACTION, wait=False)
        world.act()
        post.carry()
        havoc.strike(post.events)
        if post.unanswered > MOST_UNANSWERED or post.events >= next_pause:
            havoc.end_outage()
            _wait(havoc, _has_caught_up, "the workers to catch up")
            post.unanswered, next_pause = 0, post.events + min(EVENTS_A_BURST, plan.events // 10)
    havoc.finish()
    post.finish()


def _calm(deployment, havoc):
    """The faults end. The clock skips to each job that waits, and through two rounds of timers."""
    deployment.github.faults.clear()
    _wait(havoc, _has_caught_up, "the last restart")
    havoc.wait_for_recovery()
    for _ in range(2):
        deployment.advance(3_600)
        deployment.settle(allow_failures=True, seconds=PATIENCE_SECONDS)
        while waiting := deployment.jobs(jobs.c.due_at.is_not(None)):
            deployment.set_time(max(deployment.now(), *(job.due_at for job in waiting)))
            deployment.settle(allow_failures=True, seconds=PATIENCE_SECONDS)


def _wait(havoc, condition, what):
    def is_met():
        havoc.restart()
        with suppress(SQLAlchemyError, requests.RequestException):
            return condition(havoc.deployment)

    wait_for(is_met, what, PATIENCE_SECONDS)


def _has_caught_up(deployment):
    """With the events and commands. Other work may pile up, or wait for a dead worker's lock."""
    with deployment.clock():
        is_behind = next_ready(deployment.db, [Queue.COMMANDS, Queue.EVENTS])
    return not is_behind and requests.get(f"{deployment.url}/readyz", timeout=30).ok


def _figures(github, post, havoc, world):
    requests_made = [each for each in github.requests if each.area != "web"]
    return {
        "events": f"{post.events} {dict(post.fates)}",
        "answers to deliveries (0: none)": dict(Counter(each.status for each in github.deliveries)),
        "redeliveries": sum(each.redelivery for each in github.deliveries),
        "kills": f"{havoc.kills.total()} {dict(havoc.kills)}",
        "victims": dict(havoc.victims),
        "outages": dict(havoc.outages),
        "requests to GitHub": len(requests_made),
        "of which failed on purpose": sum(bool(each.fault) for each in requests_made),
        "commands": len(world.commands),
        "comments, issues, gists": (
            sum(len(hub.bot_comments) for hub in world.sources),
            sum(len(hub.bot_issues) for hub in world.sources),
            len(github.gists),
        ),
        "most writes in a minute, an hour": [verdict.busiest(github, s) for s in (60, 3_600)],
        "slowest acknowledgement, s": round(post.slowest_answer, 2),
        "slowest return of a killed job, s": round(havoc.slowest_recovery),
    }
