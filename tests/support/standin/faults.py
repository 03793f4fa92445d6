"""Failures on demand, or at random from a seed."""

import random
import re
import threading
from dataclasses import dataclass

from tests.support.standin import limits
from tests.support.standin.messages import ApiError, Response

SILENT = ("drop", "hang", "lost_reply")  # the connection closes without a reply
AFTER_THE_WORK = ("lost_reply", "late_502")  # the request took effect
OUTAGES = ("500", "502", "503", "drop", "hang")
RATE_LIMITS = ("primary_403", "primary_429", "secondary_403", "secondary_429", "too_quickly")
KINDS = (*OUTAGES, *AFTER_THE_WORK, *RATE_LIMITS)


@dataclass
class Fault:
    kind: str
    retry_after: int | None
    method: str | None = None
    path: str | None = None
    times: float = 1

    def suits(self, request):
        if self.method not in (None, request.method):
            return False
        if self.path:
            return bool(re.search(self.path, request.path))
        if self.kind in (*AFTER_THE_WORK, "too_quickly") and not self.method:
            return request.is_write
        return request.area in ("rest", "graphql") and not request.is_minting

    def response(self, github, request):
        if self.kind == "too_quickly":
            problem = {
                "resource": "Comment",
                "code": "abuse",
                "message": "was submitted too quickly",
            }
            return ApiError(422, "Validation Failed", errors=[problem]).response
        family, _, status = self.kind.rpartition("_")
        if family == "primary":
            return limits.exhausted(request, int(status), github.now + self.retry_after)
        if family == "secondary":
            headers = {"Retry-After": self.retry_after} if self.retry_after else {}
            return ApiError(int(status), limits.SECONDARY, headers).response
        return Response(int(status), "<html><body>Something went wrong.</body></html>")


class Faults:
    def __init__(self):
        self.hang_seconds = 60  # a hang ends sooner if the client gives up
        self._planned = []
        self._chance = None
        self._lock = threading.Lock()

    def next(self, kind, *, method=None, path=None, times=1, retry_after=60):
        """`kind` is one of KINDS, or a status. `path` is a regular expression to search for.

        Without a path, the fault spares token minting, git and the web pages.
        """
        assert kind in KINDS or kind.isdecimal(), f"unknown fault {kind}"
        self._planned.append(Fault(kind, retry_after, method, path, times))

    def random(self, seed, rate, *, kinds=KINDS, retry_after=1):
        """Fails that share of all API and git requests."""
        self._chance = random.Random(seed), rate, kinds, retry_after

    def clear(self):
        with self._lock:
            self._planned, self._chance = [], None

    def take(self, request):
        with self._lock:
            for fault in self._planned:
                if fault.times > 0 and fault.suits(request):
                    fault.times -= 1
                    return fault
            if not self._chance or request.area == "web":
                return None
            dice, rate, kinds, retry_after = self._chance
            possible = [kind for kind in kinds if _is_possible(kind, request)]
            if possible and dice.random() < rate:
                return Fault(dice.choice(possible), retry_after)
            return None


def _is_possible(kind, request):
    if kind == "too_quickly":
        return request.is_write and request.method == "POST"
    return kind in OUTAGES or request.area != "git"
