"""Compares Maintainability with PyDriller's, commit by commit, in value and in time.

    pip install pydriller==2.12
    python -m benchmarks.quality_maintainability REPO [--commits N]

Both start cold, on the latest commits whose files are all present.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pydriller
from lizard_languages import get_reader_for

from bot.analysis.changes import Change
from bot.indexing.clones import open_clone
from bot.indexing.parallel import cores
from bot.indexing.stages import fill
from bot.quality.findings import parsed_files, scores_of
from bot.quality.functions.deltas import measure_deltas
from bot.quality.functions.maintainability import PROPERTIES, source_files
from bot.quality.functions.parsers import Parsers
from bot.quality.reader import MeasurementReader

THEIR_PROPERTIES = ("dmm_unit_size", "dmm_unit_complexity", "dmm_unit_interfacing")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("repo")
    parser.add_argument("--commits", type=int, default=200)
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        history, git = open_clone(options.repo, Path(scratch))
        shas = [change.sha for change in history.changes()[-options.commits :]]
        with timed() as our_time, Parsers() as parsers, ThreadPoolExecutor(cores()) as pool:
            fill(history, git, shas=shas)
            changes = [c for c in history.changes_by_sha(shas) if c.commit.lines_known]
            files = {change.sha: parsed_files(change) for change in changes}
            deltas = measure_deltas(
                git, files, MeasurementReader(history).measurements.blobs, parsers, pool
            )

        # PyDriller writes to the config of a repository that it opens.
        copy = f"{scratch}/copy"
        subprocess.run(["git", "clone", "-q", "-s", "-n", options.repo, copy], check=True)
        with timed() as their_time:
            commits = map(pydriller.Git(copy).get_commit, files)
            theirs = [[getattr(commit, name) for name in THEIR_PROPERTIES] for commit in commits]

    outcomes: Counter[str] = Counter()
    for change, expected in zip(changes, theirs, strict=True):
        scores, skipped = scores_of(change, deltas[change.sha])
        found = [scores.get(name) for name in PROPERTIES]
        if rounded(found) == rounded(expected):
            outcomes["equal" if scores else "equal: undefined for both"] += 1
        else:
            reason = explain(change, skipped)
            outcomes[f"different: {reason}"] += 1
            print(change.sha[:12], rounded(found), "against", rounded(expected), reason)
    print(f"{len(changes)} commits")
    for outcome, number in outcomes.most_common():
        print(f"{number:6}  {outcome}")
    for clock, ours in our_time.items():
        print(
            f"{clock}: Byline {ours:.1f} s, PyDriller {their_time[clock]:.1f} s, "
            f"ratio {ours / their_time[clock]:.2f}"
        )


@contextmanager
def timed() -> Iterator[dict[str, float]]:
    """Wall time, and the processor time of this process and its children."""
    spent: dict[str, float] = {}
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    yield spent
    spent.update(wall=time.perf_counter() - wall, cpu=sum(os.times()[:4]) - cpu)


def explain(change: Change, skipped: int) -> str:
    if skipped:
        return "Byline skipped a file"
    counted = {file.path for file in source_files(change.files)}
    for file in change.commit.files:
        if get_reader_for(file.path) and file.path not in counted and file.added + file.deleted:
            return "an excluded file" if file not in change.files else "a file that is no source"
    return "unexplained"


def rounded(scores: list[float | None]) -> list[float | None]:
    return [None if score is None else round(score, 6) for score in scores]


if __name__ == "__main__":
    main()
