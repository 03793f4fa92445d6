"""Builds a long history of invented people and work, the same for the same arguments.

python -m tests.support.built_history FOLDER --commits 130000 --people 5000
"""

import argparse
import itertools
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

FIRST_COMMIT_AT = 1_420_070_400  # 2015-01-01
SPAN_SECONDS = 10 * 365 * 86_400

_SYLLABLES = (
    "ba",
    "den",
    "fi",
    "go",
    "hal",
    "ki",
    "lo",
    "mar",
    "ne",
    "or",
    "pa",
    "ru",
    "sel",
    "vo",
)
_AREAS = ("api", "auth", "billing", "cache", "engine", "export", "search", "storage", "sync", "ui")
_THINGS = ("parser", "index", "session", "queue", "schema", "router", "cursor", "report", "token")
_SUBJECTS = (
    "Add {thing} support to the {area} service",
    "Add an option to limit the {thing}",
    "Fix a crash in the {area} {thing}",
    "Fix the {thing} after a restart",
    "Refactor the {thing} in {area}",
    "Update the {area} {thing}",
    "Speed up the {thing}",
)
_LIBRARIES = ("flask", "numpy", "redis", "requests", "sqlalchemy", "json", "logging")
_SENTENCE = "The {thing} kept its state between requests, which the {area} service did not expect."
_MOST_FUNCTIONS = 12


def person(index: int) -> tuple[str, str]:
    """The name and address of the person with that rank; 0 is the busiest."""
    digits = [index // len(_SYLLABLES) ** place % len(_SYLLABLES) for place in range(4)]
    first = (_SYLLABLES[digits[0]] + _SYLLABLES[digits[1]]).title()
    last = (_SYLLABLES[digits[2]] + _SYLLABLES[digits[3]] + "son").title()
    return f"{first} {last}", f"{first}.{last}@firm{index % 40}.example".lower()


def build_history(folder: Path, commits: int, people: int, seed: int = 1) -> Path:
    """A bare repository whose default branch is `main`."""
    subprocess.run(["git", "init", "-q", "--bare", "-b", "main", str(folder)], check=True)
    command = ["git", "-C", str(folder), "fast-import", "--quiet"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as importer:
        assert importer.stdin is not None
        importer.stdin.writelines(text.encode() for text in _stream(commits, people, seed))
    if importer.returncode:
        raise SystemExit("git fast-import failed.")
    return folder


def _stream(commits: int, people: int, seed: int) -> Iterator[str]:
    rng = random.Random(seed)
    # A few people do most of the work, as in real projects.
    shares = list(itertools.accumulate(1 / (rank + 20) for rank in range(people)))
    authors = [*range(people), *rng.choices(range(people), cum_weights=shares, k=commits)]
    authors = authors[:commits]
    rng.shuffle(authors)
    functions: dict[str, list[str]] = {}
    for number, author in enumerate(authors, 1):
        words = {"area": rng.choice(_AREAS), "thing": rng.choice(_THINGS)}
        message = f"{rng.choice(_SUBJECTS).format(**words)} (#{number})\n\n"
        message += f"{_SENTENCE.format(**words)}\n" * rng.randrange(8)
        if rng.random() < 0.05:
            name, email = person((author + rng.randint(1, 3)) % people)
            message += f"\nCo-authored-by: {name} <{email}>\n"
        name, email = person(author)
        signed = f"{name} <{email}> {FIRST_COMMIT_AT + SPAN_SECONDS * number // commits} +0000"
        yield f"commit refs/heads/main\nauthor {signed}\ncommitter {signed}\n{_data(message)}"
        folder = f"{words['area']}/part{rng.randrange(1 + commits // 1300)}"
        for _ in range(rng.choice((1, 1, 2, 3, 4, 8))):
            root = rng.choice(("src", "src", "src", "tests"))
            path = f"{root}/{folder}/{rng.choice(_THINGS)}.py"
            kept = functions.setdefault(path, [f"import {rng.choice(_LIBRARIES)}\n"])
            kept.append(f"\n\ndef step_{number}(value):\n    return value + {rng.randrange(99)}\n")
            if len(kept) > _MOST_FUNCTIONS:
                del kept[rng.randrange(1, _MOST_FUNCTIONS)]
            yield f"M 100644 inline {path}\n{_data(''.join(kept))}"


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--commits", type=int, default=13_000)
    parser.add_argument("--people", type=int, default=500)
    options = parser.parse_args()
    build_history(options.folder, options.commits, options.people)


if __name__ == "__main__":
    main()
