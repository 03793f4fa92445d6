"""Which repositories the data comes from, and what each may be used for."""

import csv
from collections import defaultdict
from enum import StrEnum
from pathlib import Path

import msgspec

from bot.analysis.facts import Kind

_HERE = Path(__file__).parent


class Split(StrEnum):
    TRAIN = "train"
    DEVELOPMENT = "development"
    TEST = "test"


class Source(msgspec.Struct, frozen=True):
    repository: str
    licence: str
    split: Split
    declared: int  # at most this many commits are labelled by their authors' own prefixes
    tip: str  # and come from the history of this commit


def sources(split: Split) -> list[Source]:
    listed = msgspec.convert(_rows(_HERE / "sources.csv"), list[Source], strict=False)
    return [source for source in listed if source.split is split]


def labels(split: Split) -> dict[str, dict[str, Kind]]:
    """The model-labelled kind of each naturally worded commit, by repository and sha."""
    labelled: dict[str, dict[str, Kind]] = defaultdict(dict)
    for row in _rows(_HERE / "labels" / f"{split}.csv"):
        labelled[row["repository"]][row["sha"]] = Kind(row["label"])
    return dict(labelled)


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))
