"""The score that each metric gives each change, before it is put in words."""

from enum import StrEnum

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change

FEWEST_CHANGES = 5


class Skip(StrEnum):
    """Why a file could not be measured."""

    UNREADABLE = "unreadable"  # too big, too slow or no text: trying again would not help
    # A fuller clone may do better than these two.
    ABSENT = "absent"  # the clone lacks a blob
    SHALLOW = "shallow"  # the origin is older than the clone's history


class Score(Struct, frozen=True):
    """One change's score on one metric."""

    change: Change
    value: float  # from 0 to 1
    cause: Change | None = None  # the fix or the revert that cost the change its score


class Scores(Struct, frozen=True):
    """One metric's scores for a sample of changes."""

    scores: tuple[Score, ...] = ()
    skipped: int = 0
    fixes: int = 0  # the later ones that were examined
    is_pending: bool = False

    def __add__(self, other: "Scores") -> "Scores":
        """A commit that two repositories share counts once, at its lower score."""
        lowest: dict[str, Score] = {}
        for score in (*self.scores, *other.scores):
            if score.value < lowest.setdefault(score.change.sha, score).value:
                lowest[score.change.sha] = score
        return Scores(
            tuple(lowest.values()),
            self.skipped + other.skipped,
            self.fixes + other.fixes,
            self.is_pending or other.is_pending,
        )

    def newest_first(self) -> list[Score]:
        return sorted(self.scores, key=lambda s: (-s.change.commit.authored_at, s.change.sha))

    def latest(self, most: int) -> "Scores":
        return replace(self, scores=tuple(self.newest_first()[:most]))

    @property
    def points(self) -> float:
        return sum(score.value for score in self.scores)


class Findings(Struct, frozen=True):
    """The scores of some changes on each of the four measured metrics."""

    correctness: Scores = Scores()
    maintainability: Scores = Scores()
    architecture: Scores = Scores()
    performance: Scores = Scores()

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(
            self.correctness + other.correctness,
            self.maintainability + other.maintainability,
            self.architecture + other.architecture,
            self.performance + other.performance,
        )


def percentage(points: float, sample: int, fewest: int = FEWEST_CHANGES) -> float | None:
    """A share to one decimal, 0 or 100 only if exactly so. None if the sample is too small."""
    if sample < fewest:
        return None
    value = 100 * points / sample
    return min(max(round(value, 1), 0.1), 99.9) if 0 < value < 100 else value
