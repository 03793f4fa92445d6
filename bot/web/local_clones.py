"""The repositories named to `byline serve`, read in the background and kept current."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from queue import Empty, SimpleQueue

import structlog

from bot.analysis.period import ALL_TIME, Period
from bot.environment import user_path
from bot.errors import BylineError, InputError
from bot.git.objects import Git
from bot.indexing.clones import open_clone
from bot.indexing.history import RepositoryHistory
from bot.indexing.stages import fill
from bot.quality.measure import measure

REFRESH_SECONDS = 60

log = structlog.get_logger()
# So that the first clone named is the first to be ready, and memory holds one reading.
_one_at_a_time = threading.Lock()


@dataclass
class LocalClone:
    """One thread writes these fields while requests read them."""

    slug: str
    name: str
    source: str
    history: RepositoryHistory | None = None
    """None until the commit messages are read."""
    git: Git | None = None
    progress: tuple[str, int, int] | None = None
    """What is being read, how much of it is done, and the total."""
    error: str | None = None
    ready: bool = False
    to_measure: SimpleQueue[tuple[str, Period]] = field(default_factory=SimpleQueue)

    def ask_for_quality(self, slug: str, period: Period = ALL_TIME) -> None:
        """Has this person's changes measured, and the repository's sample beside them."""
        self.to_measure.put((slug, period))


def local_clones(sources: Sequence[str]) -> list[LocalClone]:
    clones: dict[str, LocalClone] = {}
    for source in dict.fromkeys(map(_resolved, sources)):
        last_part = re.split(r"[/:]", source.rstrip("/").removesuffix("/.git"))[-1]
        name = last_part.removesuffix(".git") or "repository"
        slug = stem = re.sub(r"[^a-z0-9_-]+", "-", name.lower()).strip("-") or "repository"
        copies = 1
        while slug in clones:
            copies += 1
            slug = f"{stem}-{copies}"
        clones[slug] = LocalClone(slug, name, source)
    return list(clones.values())


def index_in_background(clones: Sequence[LocalClone], data_dir: Path) -> None:
    for clone in clones:
        threading.Thread(target=_keep_current, args=(clone, data_dir), daemon=True).start()


def index(clone: LocalClone, data_dir: Path) -> None:
    """Reads what is new. A failure is kept on the clone, for its page to show."""

    def progress(what: str, done: int, total: int) -> None:
        clone.progress = (what, done, total)

    try:
        history, git = open_clone(clone.source, data_dir, progress=progress)
        if not clone.ready:
            clone.git, clone.history = git, history
        fill(history, git, imports=True, progress=progress)
        clone.git, clone.history, clone.ready, clone.error = git, history, True, None
    except Exception as error:
        expected = isinstance(error, BylineError)
        message = str(error) if expected else "It could not be read. The log says why."
        if message != clone.error:
            log.error("cannot read a clone", name=clone.name, error=error, exc_info=not expected)
        clone.error = message
    finally:
        clone.progress = None


def _keep_current(clone: LocalClone, data_dir: Path) -> None:
    with _one_at_a_time:
        index(clone, data_dir)
    while True:
        try:
            slug, period = clone.to_measure.get(timeout=REFRESH_SECONDS)
        except Empty:
            # A URL is fetched once: asking its host every minute would be rude.
            if not clone.ready or Path(clone.source).is_absolute():
                index(clone, data_dir)
        else:
            _measure(clone, slug, period)


def _measure(clone: LocalClone, slug: str, period: Period) -> None:
    """Asking twice costs little, since what is measured is kept."""
    if clone.history and clone.git and (person := clone.history.people.by_slug(slug)):
        try:
            for span, whose in product(dict.fromkeys([ALL_TIME, period]), [person, None]):
                measure(clone.history, clone.git, whose, period=span)
        except Exception:
            log.exception("cannot measure quality", name=clone.name)


def _resolved(source: str) -> str:
    path = user_path(source)
    if path.exists():
        return str(path.resolve())
    if ":" not in source:
        raise InputError(f"{source} does not exist. Give a repository's path, or a git URL.")
    return source
