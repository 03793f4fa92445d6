"""How a client lets its caller pace its requests."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Protocol

from bot.github.errors import RateLimitedError
from bot.github.values import Quota


class Meter(Protocol):
    """Lets the caller pace an installation's requests across processes."""

    def admit(self, installation_id: int, write: bool, resource: str) -> None:
        """Called before each request. Raises RateLimitedError to hold it back."""

    def pause(self, installation_id: int, resource: str, seconds: float) -> None:
        """Called when GitHub refuses for a limit: "core", "graphql" or "secondary"."""

    def record(self, installation_id: int, quota: Quota) -> None:
        """Called after each reply that says how much of the rate limit is left."""


@contextmanager
def metered(
    meter: Meter | None, budget_id: int, resource: str, quotas: Mapping[str, Quota], *, write: bool
) -> Iterator[None]:
    """Around one request. A limit that `quotas` do not explain is a secondary one."""
    if meter:
        meter.admit(budget_id, write, resource)
    try:
        yield
    except RateLimitedError as error:
        if meter:
            spent = resource in quotas and quotas[resource].remaining == 0
            meter.pause(budget_id, resource if spent else "secondary", error.retry_after)
        raise
