"""Keeping every core busy with git while Python handles the results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

_MOST_THREADS = 8


def cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, _MOST_THREADS)


def ahead(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """Like `map`, with a few results under way at any time, so that memory stays bounded."""
    waiting = iter(tasks)
    threads = cores()
    pool = ThreadPoolExecutor(threads)
    try:
        running: deque[Future[Result]] = deque(
            pool.submit(work, task) for task in islice(waiting, 3 * threads)
        )
        while running:
            result = running.popleft().result()
            running.extend(pool.submit(work, task) for task in islice(waiting, 1))
            yield result
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
