"""Times a cold `byline profile` with all five metrics against one `git log --numstat`.

python -m benchmarks.quality_profile REPO AUTHOR...
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks.quality_timing import timed
from bot.history.checkout import LocalRepository
from bot.history.diffs import excuse_absent_blobs


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("repo", type=Path)
    parser.add_argument("authors", nargs="+")
    options = parser.parse_args()

    checkout = LocalRepository(options.repo).checkout()
    git, tip = checkout.git, checkout.tip or parser.error(f"{options.repo} has no commits.")
    # One absent blob would end the log early.
    excuse_absent_blobs(git, git.run("rev-list", "--no-merges", tip).decode().split())
    with timed() as floor:
        git.run("log", "--no-merges", "--numstat", "-M", tip)
    print(f"git log --numstat: wall {floor['wall']:.1f} s, cpu {floor['cpu']:.1f} s")

    byline = Path(sys.executable).with_name("byline")
    for author in options.authors:
        with tempfile.TemporaryDirectory() as empty, timed() as spent:
            output = subprocess.check_output(
                [byline, "profile", options.repo, "--author", author, "--format", "json"],
                env=os.environ | {"BYLINE_DATA_DIR": empty},
            )
        times = (f"{c} {spent[c]:.1f} s ({spent[c] / floor[c]:.1f} times)" for c in floor)
        print(f"{author}, {json.loads(output)['totals']['commits']} commits:", ", ".join(times))


if __name__ == "__main__":
    main()
