"""Wall time, and the processor time of this process and its children."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    spent: dict[str, float] = {}
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield spent
    spent.update(wall=time.perf_counter() - wall, cpu=sum(os.times()[:4]) - cpu)
