"""Opening the repositories that a command names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from bot.analysis.changes import Repository
from bot.environment import data_dir
from bot.errors import InputError
from bot.git.sources import Source, open_source


def open_sources(repos: Sequence[str], rev: str | None) -> list[Source]:
    """Each repository once, however often and by whichever folder it is named."""
    sources = {source.key: source for source in (open_source(r, data_dir(), rev) for r in repos)}
    for source in sources.values():
        if source.checkout.tip is None:
            raise InputError(f"{source.repository.name} has no commits yet.")
    return _named_apart(list(sources.values()))


def _named_apart(sources: list[Source]) -> list[Source]:
    """Two folders may share a name. Two clones of one URL share their pull requests too."""
    seen: Counter[str] = Counter()
    for index, source in enumerate(sources):
        name = source.repository.name
        seen[name] += 1
        if seen[name] > 1 and source.repository.url is None:
            sources[index] = replace(source, repository=Repository(f"{name} ({seen[name]})"))
    return sources
