"""A linear model: every feature that it knows adds a small weight to each kind's score."""

import gzip
import struct
from functools import cached_property, lru_cache
from pathlib import Path

import msgspec

from bot.analysis.facts import Kind
from bot.analysis.kinds.features import Features

WEIGHTS_FILE = Path(__file__).with_name("weights.msgpack.gz")

# All of a feature's weights share one integer, in a lane of 32 bits each, so that one addition
# moves every kind's score. A lane holds 4,000 features of full weight; a commit has under 500.
_LANE_BYTES = 4
_LANE_MIDDLE = 1 << 31
_FULL_STRENGTH = 1 << 12
_PLUS_128 = bytes((byte + 128) % 256 for byte in range(256))


class Weights(msgspec.Struct, frozen=True, dict=True):
    kinds: tuple[Kind, ...]
    step: float  # what a weight of 1 is worth
    groups: dict[str, dict[str, bytes]]  # for each feature, one signed byte per kind

    def scores(self, features: Features) -> dict[Kind, float]:
        """Each kind's log-probability, but for a constant that they all share."""
        packed = self._packed
        total = _LANE_MIDDLE * self._ones
        for group, (strength, names) in features.items():
            if names:
                weights = sum(filter(None, map(packed[group].get, names)))
                total += round(strength * _FULL_STRENGTH) * weights
        width = len(self.kinds)
        lanes = struct.unpack(f"<{width}I", total.to_bytes(width * _LANE_BYTES, "little"))
        unit = self.step / _FULL_STRENGTH
        return {
            kind: (lane - _LANE_MIDDLE) * unit for kind, lane in zip(self.kinds, lanes, strict=True)
        }

    @cached_property
    def _ones(self) -> int:
        return sum(1 << 8 * _LANE_BYTES * lane for lane in range(len(self.kinds)))

    @cached_property
    def _packed(self) -> dict[str, dict[str, int]]:
        row_format = f"{len(self.kinds) * _LANE_BYTES}s"
        offset = 128 * self._ones
        packed = {}
        for group, rows in self.groups.items():
            unsigned = b"".join(rows.values()).translate(_PLUS_128)
            lanes = bytearray(len(unsigned) * _LANE_BYTES)
            lanes[::_LANE_BYTES] = unsigned
            packed[group] = {
                name: int.from_bytes(row, "little") - offset
                for name, (row,) in zip(rows, struct.iter_unpack(row_format, lanes), strict=True)
            }
        return packed

    def encode(self) -> bytes:
        return gzip.compress(msgspec.msgpack.encode(self, order="sorted"), mtime=0)

    @classmethod
    def decode(cls, content: bytes) -> "Weights":
        return msgspec.msgpack.decode(gzip.decompress(content), type=cls)


@lru_cache(maxsize=1)
def shipped_weights() -> Weights:
    return Weights.decode(WEIGHTS_FILE.read_bytes())
