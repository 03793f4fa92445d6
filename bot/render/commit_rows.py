"""`byline commits`: one row for each commit, as it is counted."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC
from typing import Any

import msgspec

from bot.analysis.assistants import disclosed
from bot.analysis.changes import Change
from bot.analysis.period import time_of
from bot.profile.sanitize import printable

Row = dict[str, Any]

COLUMNS = (
    *("sha", "author", "authored_at", "subject", "kind"),
    *("lines_added", "lines_deleted", "lines_excluded", "ai"),
    *("month", "pull_request", "coauthors", "automation", "lines_known", "ai_review_suggestions"),
)
MEASURES = (
    *("corrects", "fixes_slowdown", "maintainability"),
    *("maintainability_size", "maintainability_complexity", "maintainability_parameters"),
    *("files_skipped", "focus", "components"),
)


def commit_rows(
    changes: Iterable[Change], measures: Mapping[str, Mapping[str, Any]] | None = None
) -> Iterator[Row]:
    for change in changes:
        yield {**_row(change), **(measures[change.sha] if measures else {})}


def commits_jsonl(rows: Iterable[Row]) -> Iterator[str]:
    return (msgspec.json.encode(row).decode() + "\n" for row in rows)


def _row(change: Change) -> Row:
    commit = change.commit
    disclosure = disclosed(commit)
    return {
        "sha": commit.sha,
        "author": printable(change.author.name),
        "authored_at": time_of(commit.authored_at, UTC).isoformat(),
        "subject": printable(commit.subject),
        "kind": change.kind.value,
        "lines_added": change.lines_added,
        "lines_deleted": change.lines_deleted,
        "lines_excluded": change.lines_excluded,
        "ai": list(disclosure.tools),
        "month": change.month,
        "pull_request": change.pull.number if change.pull else None,
        "coauthors": [printable(person.name) for person in change.coauthors],
        "automation": change.author.is_automation,
        "lines_known": commit.lines_known,
        "ai_review_suggestions": list(disclosure.review_suggestions),
    }
