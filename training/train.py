"""Writes the weights that ship: python -m training.train --help"""

import argparse
import hashlib
import sys
from pathlib import Path

from threadpoolctl import threadpool_limits

from bot.analysis.kinds.model import WEIGHTS_FILE
from bot.errors import BylineError, InputError
from training.examples import CLONES_HELP, declared_examples, file_examples, natural_examples
from training.fit import KINDS, fit
from training.sources import Split, sources


def train(clones: str, harvested: Path | None, output: Path) -> None:
    declared = list(file_examples(harvested)) if harvested else []
    held_out = {each.repository for each in sources(Split.DEVELOPMENT) + sources(Split.TEST)}
    if leaked := sorted(held_out & {example.repository for example in declared}):
        raise InputError(f"{harvested} has commits of {', '.join(leaked)}, which are held out.")
    declared += declared_examples(clones, Split.TRAIN)
    declared = [example for example in declared if example.label in KINDS]
    natural = list(natural_examples(clones, Split.TRAIN))
    print(f"Fitting {len(natural):,} model-labelled and {len(declared):,} prefixed commits.")
    with threadpool_limits(1):
        content = fit(natural, declared).encode()
    output.write_bytes(content)
    print(f"Wrote {len(content):,} bytes to {output}.")
    print(f"End VERSION in classify.py with {hashlib.sha256(content).hexdigest()[:8]}.")


def main() -> None:
    parser = argparse.ArgumentParser(description="Train the model of commit kinds.")
    parser.add_argument("--clones", required=True, help=CLONES_HELP)
    parser.add_argument("--harvested", type=Path, help="more prefixed commits, as .jsonl.gz")
    parser.add_argument("--output", type=Path, default=WEIGHTS_FILE)
    arguments = parser.parse_args()
    try:
        train(arguments.clones, arguments.harvested, arguments.output)
    except BylineError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
