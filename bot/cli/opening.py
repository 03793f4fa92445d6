"""Opening the repositories that a command names."""

from collections.abc import Sequence

from bot.environment import data_dir
from bot.errors import InputError
from bot.history.sources import Source, open_source


def open_sources(repos: Sequence[str], rev: str | None) -> list[Source]:
    """Each repository once, however often and by whichever folder it is named."""
    sources = {source.key: source for source in (open_source(r, data_dir(), rev) for r in repos)}
    for source in sources.values():
        if source.checkout.tip is None:
            raise InputError(f"{source.repository.name} has no commits yet.")
    return list(sources.values())
