"""The Delta Maintainability Model of di Biase et al. (TechDebt 2019)."""

from collections.abc import Iterable
from statistics import fmean

from bot.analysis.facts import FileChange

PROPERTIES = ("size", "complexity", "parameters")
# A function is low in risk up to this many lines, this cyclomatic complexity and this many
# parameters. Each property is judged by itself.
_LOW_RISK = (15, 5, 2)
LATEST_CHANGES = 100

# Lines in low-risk and in high-risk functions for each property in turn, or a change in them.
Volumes = tuple[int, int, int, int, int, int]
NO_VOLUMES: Volumes = (0, 0, 0, 0, 0, 0)

# What lizard reads, listed here since a report may not spend the time to import it.
_ENDINGS = """c cc cpp cxx h hh hpp java cs js cjs mjs jsx ts tsx vue svelte py m mm rb php swift
    scala groovy gd go lua rs kt kts sol erl hrl zig pl pm r dart ml fs f f90 f95 f03 f08 for"""
SOURCE_ENDINGS = frozenset(_ENDINGS.split())


def ending_of(path: str) -> str:
    _, dot, ending = path.rpartition(".")
    return ending.lower() if dot else ""


def source_files(files: Iterable[FileChange]) -> list[FileChange]:
    return [
        file
        for file in files
        if (file.added or file.deleted)
        and not file.is_link
        and ending_of(file.path) in SOURCE_ENDINGS
    ]


def volumes_of(functions: Iterable[tuple[int, int, int]]) -> Volumes:
    """Each function is given as its lines, its complexity and its number of parameters."""
    volumes = list(NO_VOLUMES)
    for function in functions:
        for index, (value, limit) in enumerate(zip(function, _LOW_RISK, strict=True)):
            volumes[2 * index + (value > limit)] += function[0]
    return _as_volumes(volumes)


def difference(before: Volumes, after: Volumes) -> Volumes:
    return _as_volumes(new - old for old, new in zip(before, after, strict=True))


def property_scores(deltas: Iterable[Volumes]) -> dict[str, float]:
    """From 0 to 1, for each property that one commit's files changed.

    More low-risk and less high-risk code is good, and the reverse is bad.
    """
    total = [sum(column) for column in zip(NO_VOLUMES, *deltas, strict=True)]
    scores = {}
    for name, low, high in zip(PROPERTIES, total[::2], total[1::2], strict=True):
        if low or high:
            scores[name] = (max(low, 0) + max(-high, 0)) / (abs(low) + abs(high))
    return scores


def overall(scores: dict[str, float]) -> float | None:
    return fmean(scores.values()) if scores else None


def _as_volumes(numbers: Iterable[int]) -> Volumes:
    a, b, c, d, e, f = numbers
    return a, b, c, d, e, f
