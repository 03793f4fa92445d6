"""The quality section of a profile."""

from typing import Literal

from msgspec import Struct

from bot.profile.spans import Ref


class Example(Struct, frozen=True):
    """A commit worth a look under a metric, with the reason."""

    ref: Ref
    note: str  # may quote a commit's subject
    related: Ref | None = None  # such as the fix that was traced to `ref`


class Metric(Struct, frozen=True):
    label: str
    basis: str  # a sentence on what was measured, with its counts
    state: Literal["measured", "not_enough_evidence", "being_measured"]
    value: float | None = None  # 0 to 100
    sample: int = 0
    skipped: int = 0
    commits: tuple[Ref, ...] = ()  # the sample
    evidence: tuple[Example, ...] = ()  # those worth a look
    repository_value: float | None = None
    repository_sample: int = 0


METRICS = ("correctness", "maintainability", "architecture", "performance", "ai_usage")


class Quality(Struct, frozen=True):
    correctness: Metric
    maintainability: Metric
    architecture: Metric
    performance: Metric
    ai_usage: Metric
    ai_tools: tuple[tuple[str, int], ...] = ()  # tool and commits
    review_suggestions: tuple[tuple[str, int], ...] = ()
    repository_pending: bool = False  # the repository's own figures are still being measured

    @property
    def is_pending(self) -> bool:
        """Whether measuring would add to this."""
        states = (metric.state for metric in self.metrics.values())
        return self.repository_pending or "being_measured" in states

    @property
    def metrics(self) -> dict[str, Metric]:
        return {name: getattr(self, name) for name in METRICS}
