"""Applying a repository's rules to its commits."""

from collections.abc import Callable, Iterable
from datetime import tzinfo
from functools import lru_cache
from typing import Any

from bot.analysis.changes import Change, ExcludedLines, Repository
from bot.analysis.facts import Commit, Kind, PullRequest
from bot.analysis.files.rules import FileRules
from bot.analysis.kinds.declared import declared_kind, kind_from_labels
from bot.analysis.people.directory import Credited
from bot.analysis.period import day_of

# One copy of a value that many changes have, which keeps a long history small.
_shared: Callable[[Any], Any] = lru_cache(maxsize=1 << 14)(lambda value: value)


def count(
    commit: Commit,
    credited: Credited,
    pull: PullRequest | None,
    repository: Repository,
    rules: FileRules,
    zone: tzinfo,
) -> Change:
    own = []
    added = deleted = 0
    excluded: dict[str, int] = {}
    languages: dict[str, int] = {}
    for file in commit.files:
        rule, language = rules.judge(file)
        lines = file.added + file.deleted
        if rule:
            if lines:
                excluded[rule] = excluded.get(rule, 0) + lines
            continue
        own.append(file)
        added += file.added
        deleted += file.deleted
        if language and lines:
            languages[language] = languages.get(language, 0) + lines
    author, coauthors, landed_by = credited
    return Change(
        commit=commit,
        repository=repository,
        author=author,
        day=_shared(day_of(commit.authored_at, zone)),
        kind=_kind(commit, pull),
        files=commit.files if len(own) == len(commit.files) else tuple(own),
        lines_added=added,
        lines_deleted=deleted,
        excluded=tuple([ExcludedLines(rule, lines) for rule, lines in excluded.items()]),
        languages=_shared(tuple(languages.items())),
        coauthors=coauthors,
        landed_by=landed_by,
        pull=pull,
    )


def without_repeats(changes: Iterable[Change]) -> list[Change]:
    """Keeps the first of each change that is present twice, as after a cherry-pick."""
    kept: list[Change] = []
    alike: dict[tuple[str, int, str], tuple[Change, ...]] = {}
    for change in changes:
        key = (change.author.slug, change.commit.authored_at, change.commit.subject)
        earlier = alike.get(key, ())
        if not any(_line_counts(twin) == _line_counts(change) for twin in earlier):
            alike[key] = (*earlier, change)
            kept.append(change)
    return kept


def _line_counts(change: Change) -> list[tuple[str, int, int]]:
    return [(file.path, file.added, file.deleted) for file in change.commit.files]


def _kind(commit: Commit, pull: PullRequest | None) -> Kind:
    labelled = kind_from_labels(pull.labels) if pull and pull.labels else None
    if labelled is None or declared_kind(commit.subject, commit.body):
        return commit.kind
    return labelled
