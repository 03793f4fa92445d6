"""A spare core reads a new history while Python loads its libraries and stores the messages."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from bot.git.log import begin_graph
from bot.git.objects import Git
from bot.git.sources import Clone
from bot.indexing.parallel import batches_of, cores

Read = TypeVar("Read")
Reader = Callable[[Git, Sequence[str]], dict[str, Read]]

# What is read early waits in memory until it is asked for.
_MOST_COMMITS = 15_000


@contextmanager
def head_start(read: Reader[Read], source: Clone, data_dir: Path) -> Iterator[Reader[Read]]:
    """A reader that answers as `read` does, for a caller who will ask about every commit."""
    checkout, tip = source.checkout, source.checkout.tip
    if tip is None or cores() == 1 or source.cache_files(data_dir):
        yield read
        return
    pool = ThreadPoolExecutor(1)
    newest = begin_graph(checkout.git, tip, pool, _MOST_COMMITS)

    def begin() -> dict[str, Future[dict[str, Read]]]:
        promised: dict[str, Future[dict[str, Read]]] = {}
        for batch in batches_of(newest.result()):
            promised |= dict.fromkeys(batch, pool.submit(read, checkout.git, batch))
        return promised

    def stop() -> None:
        pool.shutdown(wait=False, cancel_futures=True)

    def read_the_rest(git: Git, shas: Sequence[str]) -> dict[str, Read]:
        promised = beginning.result()
        stop()  # the caller has every core from now on
        if git is not checkout.git:
            return read(git, shas)
        asked = ((sha, promised.pop(sha, None)) for sha in shas)
        begun = {sha: batch for sha, batch in asked if batch and not batch.cancelled()}
        found = read(git, [sha for sha in shas if sha not in begun])
        return found | {sha: batch.result().pop(sha) for sha, batch in begun.items()}

    beginning = pool.submit(begin)
    try:
        yield read_the_rest
    finally:
        stop()
