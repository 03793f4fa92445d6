"""kill -9, at random and at the worst moments, and outages of Redis and PostgreSQL."""

import itertools
import threading
import time
from collections import Counter
from contextlib import suppress

import psutil
from sqlalchemy.exc import SQLAlchemyError

from bot.store.tables.jobs import jobs
from workers.app import POOLS

OUTAGE_EVENTS = 10


def _has_posted(request):
    created = request.path.endswith(("/comments", "/issues", "/gists"))
    return request.method == "POST" and created and request.status == 201


def _is_fetching(request):
    return request.area == "git" and b"want " in request.body


# What each waits for, and the roles that may have sent it: the request does not say which did.
AMBUSHES = {
    "after a POST": (_has_posted, ("commands", "worker", "serve")),
    "in a fetch": (_is_fetching, ("worker", "backfill", "serve")),
}


class Havoc:
    def __init__(self, deployment, dice, events, kills, servers):
        self.deployment, self.dice = deployment, dice
        self.kills, self.victims, self.outages = Counter(), Counter(), Counter()
        self.slowest_recovery = 0.0
        self._lock = threading.RLock()
        self._ambushes = []
        self._watchers = []
        self._mend = None
        kinds = itertools.cycle(["after a POST", "at random", "in a fetch", "at random"])
        # One in each stretch of the run, and none so late that an ambush finds no victim.
        stretch = 0.9 * events / max(kills, 1)
        self._plan = [((n + dice.random()) * stretch, next(kinds)) for n in range(kills)]
        self._outages = _outages(*servers) if servers else {}
        self._plan += [
            (dice.random() * 0.9 * events, name)
            for name in self._outages
            for _ in range(1 + kills // 25)
        ]
        self._plan.sort()
        deployment.github.after_request.append(self._lie_in_wait)

    def strike(self, events_so_far):
        """Does what is planned by now, and restarts what has been killed."""
        if self._mend and events_so_far >= self._mend[0]:
            self.end_outage()
        while self._plan and self._plan[0][0] <= events_so_far:
            _, what = self._plan.pop(0)
            if what in AMBUSHES:
                self._ambushes.append(what)
            elif what in self._outages:
                self.end_outage()
                begin, mend = self._outages[what]
                begin()
                self._mend = events_so_far + OUTAGE_EVENTS, mend
                self.outages[what] += 1
            else:
                self._kill_one()
        self.restart()

    def restart(self):
        """Like a supervisor, it also restarts a process that could not start in an outage."""
        with self._lock:
            for role in self.deployment.roles:
                process = self.deployment.processes.get(role)
                if process is None or process.poll() == 1:
                    self.deployment.start(role, wait=False)

    def end_outage(self):
        if self._mend:
            self._mend[1]()
            self._mend = None

    def finish(self):
        self.strike(float("inf"))
        self.end_outage()
        with self._lock:
            unsprung, self._ambushes = self._ambushes, []
        for _ in unsprung:
            self._kill_one()
            self.restart()

    def wait_for_recovery(self):
        for watcher in self._watchers:
            watcher.join()

    def _kill_one(self):
        with self._lock:
            self.restart()
            self._kill([self.dice.choice(self.deployment.roles)], "at random")

    def _lie_in_wait(self, request):
        with self._lock:
            for what in self._ambushes:
                matches, suspects = AMBUSHES[what]
                roles = [each for each in self.deployment.processes if each.startswith(suspects)]
                if roles and matches(request):
                    self._ambushes.remove(what)
                    self._kill(roles, what)
                    return

    def _kill(self, roles, what):
        """Of Celery's workers, it kills in turn the pools' children and their parents."""
        victims = "web, clock or serve"
        if roles[0].startswith(tuple(POOLS)):
            victims = min(("children", "parents"), key=self.victims.__getitem__)
        children = []
        with suppress(psutil.NoSuchProcess):
            children = [child for role in roles for child in self.deployment.children(role)]
        if victims == "children" and not children:  # The worker is still starting.
            victims = "parents"
        if victims == "children":
            for child in children:
                with suppress(psutil.NoSuchProcess):
                    child.kill()
        else:
            for role in roles:
                self.deployment.kill(role)
        self.victims[victims] += 1
        self.kills[what] += 1
        watcher = threading.Thread(target=self._time_recovery, daemon=True)
        watcher.start()
        self._watchers.append(watcher)

    def _time_recovery(self):
        """Until every job that was running at the kill has ended or been handed back."""
        began, orphans = time.monotonic(), None
        while orphans != set():
            with suppress(SQLAlchemyError):
                held = {job.lease for job in self.deployment.jobs(jobs.c.lease.is_not(None))}
                orphans = held if orphans is None else orphans & held
            self.slowest_recovery = max(self.slowest_recovery, time.monotonic() - began)
            time.sleep(0.5)


def _outages(redis, postgres):
    return {
        "Redis down and emptied": (redis.stop, redis.start),
        "Redis frozen": (redis.freeze, redis.thaw),
        "PostgreSQL crashed": (postgres.stop, postgres.start),
    }
