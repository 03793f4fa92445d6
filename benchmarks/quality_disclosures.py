"""Counts the commits that disclose an assistant, and prints a random sample to be read.

python -m benchmarks.quality_disclosures REPO... [--sample N] [--seed N]
"""

import argparse
import random
import tempfile
from collections import Counter
from pathlib import Path

from msgspec.structs import replace

from bot.analysis.assistants import Disclosure, disclosed
from bot.analysis.facts import Commit, Identity
from bot.indexing.clones import open_clone


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("repos", nargs="+")
    parser.add_argument("--sample", type=int, default=50)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    marked: list[tuple[Commit, Disclosure]] = []
    for repo in options.repos:
        with tempfile.TemporaryDirectory() as scratch:
            history, _ = open_clone(repo, Path(scratch))
            commits = [change.commit for change in history.changes()]
        found = [(c, marks) for c in commits if (marks := disclosed(c)) != Disclosure()]
        tools = Counter(tool for _, marks in found for tool in marks.tools)
        print(
            f"{history.repository.name}: {len(found)} of {len(commits)} commits, "
            f"{sum(not marks.tools for _, marks in found)} by review suggestions alone; "
            + ", ".join(f"{tool} {number}" for tool, number in tools.most_common())
        )
        marked += found
    size = min(options.sample, len(marked))
    for commit, marks in random.Random(options.seed).sample(marked, size):
        print(commit.sha[:12], *marks.tools, *(f"[{tool}]" for tool in marks.review_suggestions))
        for passage in passages(commit):
            print("   ", passage[-160:])


def passages(commit: Commit) -> list[str]:
    """The parts of a commit that are a disclosure by themselves."""
    bare = replace(commit, author=Identity("", ""), subject="", body="")
    signed = disclosed(replace(bare, author=commit.author)) != Disclosure()
    lines = dict.fromkeys((commit.subject, *commit.body.splitlines()))
    found = [line for line in lines if disclosed(replace(bare, body=line)) != Disclosure()]
    return [f"Author: {commit.author.name}"] * signed + found or [" ".join(commit.body.split())]


if __name__ == "__main__":
    main()
