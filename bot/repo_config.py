"""A repository's own settings, `.github/byline.yml`."""

from datetime import UTC, tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import Struct

PATHS = (".github/byline.yml", ".github/byline.yaml")
MAX_BYTES = 64 * 1024


class RepoConfig(Struct, frozen=True):
    timezone: str = "UTC"
    exclude: tuple[str, ...] = ()
    aliases: dict[str, tuple[str, ...]] = {}
    keep_apart: tuple[tuple[str, ...], ...] = ()
    bots: tuple[str, ...] = ()
    not_bots: tuple[str, ...] = ()
    hidden: tuple[str, ...] = ()
    quality: Literal["self", "everyone", "off"] = "self"
    publish: Literal["comment", "gist", "both"] = "comment"
    profile_on_merge: Literal["monthly", "always", "never"] = "monthly"
    summary: bool | None = None  # unset means on, except in a fork
    summary_issue: int | None = None
    narrate_private: bool = False

    @property
    def zone(self) -> tzinfo:
        return UTC if self.timezone == "UTC" else ZoneInfo(self.timezone)
