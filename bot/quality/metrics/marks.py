"""What each metric found for each change, before it is put in words."""

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change

FEWEST_CHANGES = 5


class Mark(Struct, frozen=True):
    change: Change
    score: float  # from 0 to 1
    cause: Change | None = None  # the fix or the revert that cost the change its score


class Marks(Struct, frozen=True):
    marks: tuple[Mark, ...] = ()
    skipped: int = 0
    fixes: int = 0  # the later ones that were examined
    is_pending: bool = False

    def __add__(self, other: "Marks") -> "Marks":
        """A commit that two repositories share counts once, at its lower score."""
        lowest: dict[str, Mark] = {}
        for mark in (*self.marks, *other.marks):
            if mark.score < lowest.setdefault(mark.change.sha, mark).score:
                lowest[mark.change.sha] = mark
        return Marks(
            tuple(lowest.values()),
            self.skipped + other.skipped,
            self.fixes + other.fixes,
            self.is_pending or other.is_pending,
        )

    def newest_first(self) -> list[Mark]:
        return sorted(self.marks, key=lambda m: (-m.change.commit.authored_at, m.change.sha))

    def latest(self, most: int) -> "Marks":
        return replace(self, marks=tuple(self.newest_first()[:most]))

    @property
    def points(self) -> float:
        return sum(mark.score for mark in self.marks)


class Findings(Struct, frozen=True):
    """The four scores of some changes."""

    correctness: Marks = Marks()
    maintainability: Marks = Marks()
    architecture: Marks = Marks()
    performance: Marks = Marks()

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(
            self.correctness + other.correctness,
            self.maintainability + other.maintainability,
            self.architecture + other.architecture,
            self.performance + other.performance,
        )


def percentage(points: float, sample: int, fewest: int = FEWEST_CHANGES) -> float | None:
    """To one decimal, and 0 or 100 only where it is exactly that."""
    if sample < fewest:
        return None
    value = 100 * points / sample
    return min(max(round(value, 1), 0.1), 99.9) if 0 < value < 100 else value
