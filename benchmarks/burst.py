"""Pushes to one repository, one commit each, as fast as they can be made: how many syncs?"""

import argparse
import tempfile
import time
from pathlib import Path

from bot.jobs import status
from bot.privacy.access import open_history
from bot.store import repositories
from tests.support.built_history import build_history
from tests.support.deployment import Deployment
from tests.support.servers import PostgresServer, RedisServer
from tests.support.standin.github import StandIn

COMMITS_BEFORE = 100


def syncs_so_far(db):
    with db.read() as connection:
        return sum(row[2] for row in status.outcome_totals(connection) if row[0] == "sync")


def burst(folder, pushes, **stores):
    source = build_history(folder / "source.git", COMMITS_BEFORE + pushes, people=20)
    with StandIn() as github:
        hub = github.repository("lumen/engine", source)
        shas = hub.git("rev-list", "--reverse", "main").split()
        hub.git("update-ref", "refs/heads/main", shas[COMMITS_BEFORE - 1])
        deployment = Deployment(folder / "deployment", github, **stores)
        deployment.roles += ["worker.2"] if stores else []
        with deployment:
            github.install(hub)
            deployment.settle()
            before, began = syncs_so_far(deployment.db), time.monotonic()
            for sha in shas[COMMITS_BEFORE:]:
                hub.git("update-ref", "refs/heads/main", sha)
                hub.push()
            seconds = time.monotonic() - began
            while any(job.kind in ("event", "sync") for job in deployment.jobs()):
                time.sleep(0.2)
            with deployment.db.read() as connection:
                stored = repositories.get(connection, hub.id)
            is_current = open_history(deployment.db, stored, github.web_url).tip == shas[-1]
            syncs = syncs_so_far(deployment.db) - before
    return f"{pushes} pushes in {seconds:.0f} s, {syncs} syncs, at the last commit: {is_current}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pushes", type=int, default=1_000)
    pushes = parser.parse_args().pushes
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        print("serve:", burst(folder / "serve", pushes), flush=True)
        with RedisServer() as redis, PostgresServer(durable=True) as postgres:
            stores = {"database_url": postgres.create_database(), "redis_url": redis.url}
            print("two workers:", burst(folder / "procfile", pushes, **stores))


if __name__ == "__main__":
    main()
