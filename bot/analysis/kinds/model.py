"""A linear model: every feature that it knows adds a small weight to each kind's score."""

import gzip
from functools import lru_cache
from itertools import repeat
from pathlib import Path

import msgspec

from bot.analysis.facts import Kind
from bot.analysis.kinds.features import Features

WEIGHTS_FILE = Path(__file__).with_name("weights.msgpack.gz")


class Weights(msgspec.Struct, frozen=True):
    kinds: tuple[Kind, ...]
    step: float  # what a weight of 1 is worth
    groups: dict[str, dict[str, bytes]]  # for each feature, one signed byte per kind

    def scores(self, features: Features) -> dict[Kind, float]:
        """Each kind's log-probability, but for a constant that they all share."""
        width = len(self.kinds)
        totals = [0.0] * width
        for group, (strength, names) in features.items():
            if rows := b"".join(map(self.groups[group].get, names, repeat(b""))):
                weights = memoryview(rows).cast("b").tolist()
                for column in range(width):
                    totals[column] += strength * sum(weights[column::width])
        return {kind: total * self.step for kind, total in zip(self.kinds, totals, strict=True)}

    def encode(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self, order="sorted"), mtime=0)

    @classmethod
    def decode(cls, content: bytes) -> "Weights":
        return msgspec.msgpack.decode(gzip.decompress(content), type=cls)


@lru_cache(maxsize=1)
def shipped_weights() -> Weights:
    return Weights.decode(WEIGHTS_FILE.read_bytes())
