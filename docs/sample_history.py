"""Builds the invented history behind the README's samples: python docs/sample_history.py FOLDER"""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

MIRA = "Mira Okafor <7001+mira@users.noreply.github.com>"
OTHERS = ("Jo Lindqvist <jo@lumen.example>", "Ann Talbot <ann@harbor.example>")
START = datetime(2024, 12, 2, 10, tzinfo=UTC)

# The file, the library that it imports, the feature, and a bug that turns up in it later.
MIRAS_WORK = """
search/ranking.py | numpy | BM25 ranking for full-text queries | division by zero on an empty index
api/streaming.py | fastapi | streaming of large result sets | a hang when a client disconnects
storage/snapshots.py | boto3 | index snapshots to S3 | snapshots left behind by a failed upload
search/facets.py | numpy | faceted search over tags and dates | wrong counts for nested tags
console/QueryEditor.tsx | react | a query editor to the console |
api/tokens.py | jwt | scoped API tokens | expired tokens being accepted for a minute
search/synonyms.py | pydantic | synonym lists for each language |
storage/compaction.rs | tokio | background compaction | a race between merge and delete
search/vectors.py | numpy | vector search | a crash on vectors of mixed length
api/limits.py | redis | rate limits for each token |
storage/journal.rs | serde | a write-ahead log | lost writes after a power cut
search/highlights.py | pydantic | highlighting of matched phrases | offsets in right-to-left text
console/Timeline.tsx | react | a timeline of slow queries |
api/bulk.py | fastapi | a bulk import endpoint | a timeout on imports over 1 GB
search/typos.py | numpy | typo tolerance for short queries |
storage/replicas.py | sqlalchemy | read replicas with failover | stale reads after failover
api/webhooks.py | httpx | webhooks for saved searches |
search/hybrid.py | numpy | hybrid ranking of text and vectors | the order of equal scores
storage/tiers.py | boto3 | cold storage for old segments |
api/cursors.py | fastapi | cursor pagination to the search API | duplicate hits on the last page
search/geo.py | numpy | filters by distance and polygon | distances across the date line
search/cache.py | redis | a result cache for repeated queries | stale entries after a reindex
"""
OTHERS_WORK = """
cli/doctor.py | click | a health check command | the exit code when the server is down
console/Schema.tsx | react | a schema browser to the console |
api/metrics.py | prometheus_client | latency metrics for each route | double counting of retries
cli/export.py | click | export of results as CSV | the quoting of multi-line fields
search/stemming.py | pydantic | stemming for Finnish and Turkish |
storage/backups.py | boto3 | scheduled backups | backups skipped when the clocks change
api/audit.py | sqlalchemy | an audit log of admin actions |
console/Theme.tsx | react | a dark theme to the console | the contrast of disabled buttons
cli/migrate.py | click | a dry run to index migrations |
search/phrases.py | numpy | exact phrase queries | phrases that span two fields
"""
RESULTS = {"search/cache.py": "Median latency drops from 48 ms to 11 ms."}
_FUNCTIONS = {
    "py": "def {0}(items, limit):\n    kept = [item for item in items if item.score > {1}]\n"
    "    return kept[:limit]\n\n\n",
    "rs": "pub fn {0}(items: &[u64]) -> usize {{\n"
    "    items.iter().filter(|item| **item > {1}).count()\n}}\n\n",
    "tsx": "export function {0}(items: number[]) {{\n"
    "  return items.filter((item) => item > {1});\n}}\n\n",
}
_IMPORTS = {"py": "import {0}\n\n\n", "rs": "use {0}::*;\n\n", "tsx": 'import "{0}";\n\n'}

Commit = tuple[datetime, str, str, dict[str, str]]  # when, who, message, files


def build(path: Path) -> Path:
    """A bare repository, the same on every run, that says it is github.com/lumen/engine."""
    chance = random.Random(7)
    commits = [
        *_commits_of(MIRAS_WORK, (MIRA,), 15, chance),
        *_commits_of(OTHERS_WORK, OTHERS, 33, chance),
    ]
    commits.sort(key=lambda commit: commit[0])
    stream = b"".join(map(_record, commits))
    _git("init", "-q", "--bare", "-b", "main", str(path))
    _git("-C", str(path), "remote", "add", "origin", "https://github.com/lumen/engine.git")
    _git("-C", str(path), "fast-import", "--quiet", stream=stream)
    return path


def _commits_of(
    work: str, authors: tuple[str, ...], days_apart: int, chance: random.Random
) -> Iterator[Commit]:
    for index, line in enumerate(work.strip().splitlines()):
        path, library, feature, bug = (part.strip() for part in line.split("|"))
        author, when = authors[index % len(authors)], START + timedelta(index * days_apart)
        for gap, message, files in _steps(path, library, feature, bug, chance):
            subject, _, body = message.partition("\n")
            pull = 100 + index * days_apart + subject.startswith("Fix") + 400 * (author != MIRA)
            message = f"{subject} (#{pull})\n{body}"
            when += timedelta(gap, minutes=7)
            when += timedelta(7 - when.weekday() if when.weekday() > 4 else 0)
            if author == MIRA and chance.random() < 0.08:
                message += f"\n\nCo-authored-by: {chance.choice(OTHERS)}"
            yield when, author, message, files


def _steps(
    path: str, library: str, feature: str, bug: str, chance: random.Random
) -> Iterator[tuple[int, str, dict[str, str]]]:
    """Days since the step before, the message, and the files as they then stand."""
    stem, _, suffix = path.rpartition("/")[2].lower().partition(".")

    def functions(prefix: str, language: str, least: int, most: int) -> str:
        numbers = range(chance.randint(least, most))
        return "".join(_FUNCTIONS[language].format(f"{prefix}_{n}", n + 2) for n in numbers)

    code = _IMPORTS[suffix].format(library) + functions(stem, suffix, 25, 90)
    yield 0, f"Add {feature}\n\n{RESULTS.get(path, '')}", {path: code}
    tests = "import pytest\n\n\n"
    for case in chance.sample(("empty input", "large input", "concurrent use", "restarts"), 4):
        if chance.random() < 0.75:
            tests += functions(f"test_{case.replace(' ', '_')}", "py", 3, 12)
            message = f"Test {stem} with {case}"
            yield chance.randint(0, 2), message, {f"tests/test_{stem}.py": tests}
    if chance.random() < 0.7:
        guide = f"# {stem}\n\n" + f"How to use {feature}.\n" * chance.randint(10, 40)
        yield chance.randint(0, 2), f"Document {feature}", {f"docs/{stem}.md": guide}
    if chance.random() < 0.5:
        code = code.replace(f"{stem}_1", f"{stem}_step_1")
        yield chance.randint(1, 5), f"Refactor {stem} into smaller steps", {path: code}
    if bug:
        code = code.replace(" > 2", " >= 2")
        yield chance.randint(9, 20), f"Fix {bug}", {path: code}


def _record(commit: Commit) -> bytes:
    when, author, message, files = commit
    signature = f"{author} {int(when.timestamp())} +0000"
    record = f"commit refs/heads/main\nauthor {signature}\ncommitter {signature}\n".encode()
    record += _data(message)
    for path, text in files.items():
        record += f"M 100644 inline {path}\n".encode() + _data(text)
    return record


def _data(text: str) -> bytes:
    return b"data %d\n%s\n" % (len(text.encode()), text.encode())


def _git(*args: str, stream: bytes = b"") -> None:
    clean = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    subprocess.run(["git", *args], input=stream, env=clean, check=True)


if __name__ == "__main__":
    if len(sys.argv) != 2 or Path(sys.argv[1]).exists():
        sys.exit("Name a folder that does not exist yet: python docs/sample_history.py FOLDER")
    print(build(Path(sys.argv[1])))
