"""The time of day, read in one place so that tests can turn a month."""

import time


def now() -> float:
    """Epoch seconds."""
    return time.time()
