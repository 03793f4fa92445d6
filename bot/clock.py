"""The time of day, read in one place so that tests can move it."""

import time


def now() -> float:
    """The time, in seconds since the epoch."""
    return time.time()
