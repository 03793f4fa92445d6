"""Where a worker keeps its mirrors, and when it lets one go."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from bot import clock
from bot.git.mirror import remove_mirror

UNUSED_SECONDS = 14 * 86_400


def use_mirror(data_dir: Path, repository_id: int) -> Path:
    """The mirror's path. Asking for it counts as a use."""
    path = data_dir / "mirrors" / f"{repository_id}.git"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileNotFoundError):
        os.utime(path, (clock.now(), clock.now()))
    return path


def prune_mirrors(data_dir: Path, wanted: Collection[int]) -> None:
    """Removes those unused for a while, and those whose repository another worker forgot."""
    for path in data_dir.glob("mirrors/*.git"):
        with suppress(FileNotFoundError, ValueError):
            if int(path.stem) not in wanted or clock.now() - path.stat().st_mtime > UNUSED_SECONDS:
                remove_mirror(path)
