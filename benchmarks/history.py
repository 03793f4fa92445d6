"""Times the history commands on any clone, against one `git log --numstat` of the same clone.

python -m benchmarks.history CLONE [--rounds 3] [--author WHO] [--peers]
python -m benchmarks.history --growth
"""

import argparse
import importlib.util
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.git.checkout import LocalRepository
from tests.support.built_history import build_history

FLOOR = ("git", "log", "--no-merges", "--numstat", "-M", "refs/heads/main")
# The peak of the Python process alone: what `wait4` reports would be git's.
_BYLINE = """
import atexit, os, resource
from bot.cli.main import main
peak = lambda: resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
atexit.register(lambda: open(os.environ["PEAK_FILE"], "w").write(str(peak())))
main()
"""
_PYDRILLER = """
import pydriller
for commit in pydriller.Repository(".", only_no_merge=True).traverse_commits():
    commit.author.email, commit.insertions, commit.deletions
"""
_PEERS = {
    "gitfame": ("git-fame", ("-m", "gitfame", "--loc=ins,del", "--silent-progress")),
    "pydriller": ("PyDriller", ("-c", _PYDRILLER)),
}


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    python_mib: float | None


def timed(command: Sequence[str], folder: Path, scratch: Path) -> Cost:
    """Leaves the command's output in `scratch`, which also holds Byline's cache."""
    peak = scratch / "peak"
    peak.unlink(missing_ok=True)
    env = os.environ | {"BYLINE_DATA_DIR": str(scratch), "PEAK_FILE": str(peak)}
    with (scratch / "out").open("wb") as out, (scratch / "err").open("wb") as err:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=folder, env=env, stdout=out, stderr=err)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
    if status:
        raise SystemExit(f"{command[-4:]} failed:\n{(scratch / 'err').read_text()[-2000:]}")
    mib = int(peak.read_text()) / 1024 if peak.exists() else None
    return Cost(wall, usage.ru_utime + usage.ru_stime, mib)


def byline(*args: str | Path) -> list[str]:
    return [sys.executable, "-c", _BYLINE, *map(str, args)]


def whole_copy(clone: Path, folder: Path) -> Path:
    """The clone's default branch for the other tools, with a stand-in for each absent blob."""
    source = LocalRepository(clone)

    def git(*args: str, input: str = "") -> str:
        return subprocess.check_output(["git", *args], cwd=folder, input=input, text=True).strip()

    folder.mkdir()
    git("init", "-q", "-b", "main")
    (folder / ".git/objects/info/alternates").write_text(f"{source.git_dir / 'objects'}\n")
    git("update-ref", "refs/heads/main", source.checkout().tip or "")
    stand_in = git("hash-object", "-w", "--stdin", input="\0")
    for absent in git("rev-list", "--objects", "--missing=print", "--quiet", "main").split():
        git("update-ref", f"refs/replace/{absent[1:]}", stand_in)
    return folder


def typical_author(summary: Path) -> str:
    """Whoever has the nearest to 100 commits."""
    contributors = json.loads(summary.read_bytes())["contributors"]
    entry = min(contributors, key=lambda each: abs(each["totals"]["commits"] - 100))
    print(f"The profile is {entry['person']['name']}'s: {entry['totals']['commits']} commits.")
    return str(entry["person"]["login"] or entry["person"]["name"])


def measure_clone(clone: Path, who: str | None, rounds: int, peers: bool, work: Path) -> None:
    copy = whole_copy(clone, work / "copy")
    costs: dict[str, list[Cost]] = {}

    def note(name: str, command: Sequence[str], scratch: Path | None = None) -> Path:
        scratch = scratch or Path(tempfile.mkdtemp(dir=work))
        costs.setdefault(name, []).append(timed(command, copy, scratch))
        return scratch

    for _ in range(rounds):
        note("the floor: git log --numstat", FLOOR)
        read = note("summary --all, empty cache", byline("summary", clone, "--all"))
        if who is None:
            timed(byline("summary", clone, "--all", "--format", "json"), copy, read)
            who = typical_author(read / "out")
        profile = byline("profile", clone, "--author", who)
        note("profile --no-quality, empty cache", [*profile, "--no-quality"])
        note("profile, from the cache", profile, note("profile, empty cache", profile))
    for module, (name, arguments) in _PEERS.items() if peers else ():
        if importlib.util.find_spec(module):
            note(name, [sys.executable, *arguments])
        else:
            print(f"{name} is not installed.")
    report(costs)


def measure_growth(rounds: int, work: Path) -> None:
    sizes = {13_000: 500, 130_000: 5_000}
    built = {n: build_history(work / f"{n}.git", n, people) for n, people in sizes.items()}
    costs: dict[str, list[Cost]] = {}
    for _ in range(rounds):
        for commits, clone in built.items():
            cost = timed(byline("summary", clone, "--all"), work, Path(tempfile.mkdtemp(dir=work)))
            costs.setdefault(f"summary --all, {commits:,} commits", []).append(cost)
    report(costs)


def report(costs: dict[str, list[Cost]]) -> None:
    """Medians, as ratios to the first row's wall time."""
    baseline = statistics.median(cost.wall for cost in next(iter(costs.values())))
    print(f"{'':36}{'seconds':>8}{'wall':>8}{'CPU':>8}{'Python MiB':>12}   each round")
    for name, runs in costs.items():
        wall = statistics.median(cost.wall for cost in runs)
        cpu = statistics.median(cost.cpu for cost in runs)
        peak = max(cost.python_mib or 0 for cost in runs)
        ratios = f"{wall / baseline:8.3f}{cpu / baseline:8.3f}"
        rounds = " ".join(f"{cost.wall:.2f}" for cost in runs)
        print(f"{name:36}{wall:8.2f}{ratios}{f'{peak:.0f}' if peak else '':>12}   {rounds}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("clone", type=Path, nargs="?")
    what.add_argument("--growth", action="store_true", help="built histories, short and long")
    parser.add_argument("--author", help="by default, whoever has the nearest to 100 commits")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--peers", action="store_true", help="also git-fame and PyDriller")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        if options.growth:
            measure_growth(options.rounds, Path(work))
        else:
            clone = options.clone.resolve()
            measure_clone(clone, options.author, options.rounds, options.peers, Path(work))


if __name__ == "__main__":
    main()
