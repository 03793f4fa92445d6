"""Stored quality measures, and the views of a history that choose what to measure."""

import secrets
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Row, and_, delete, func, or_, select

from bot.store.database import among, upsert, within
from bot.store.tables.history import commits
from bot.store.tables.quality import quality_measures, quality_stamps


def read_measures(
    connection: Connection, history_id: int, measure: str, version: str, subjects: Collection[str]
) -> dict[str, bytes]:
    rows = quality_measures.c
    query = select(rows.subject, rows.result).where(
        rows.history_id == history_id, rows.measure == measure, rows.version == version
    )
    return dict(connection.execute(query.where(among(connection, rows.subject, subjects))).all())


def save_measures(
    connection: Connection,
    history_id: int,
    measure: str,
    version: str,
    results: Mapping[str, bytes],
) -> None:
    insert = upsert(connection, quality_measures)
    connection.execute(
        insert.on_conflict_do_update(
            index_elements=list(quality_measures.primary_key),
            set_={"version": insert.excluded.version, "result": insert.excluded.result},
        ),
        [
            {
                "history_id": history_id,
                "measure": measure,
                "subject": subject,
                "version": version,
                "result": results[subject],
            }
            for subject in sorted(results)  # so that two writers cannot deadlock
        ],
    )
    fresh = {"stamp": secrets.token_hex(16)}
    connection.execute(
        upsert(connection, quality_stamps)
        .values(history_id=history_id, **fresh)
        .on_conflict_do_update(index_elements=["history_id"], set_=fresh)
    )


def read_stamp(connection: Connection, history_id: int) -> str:
    query = select(quality_stamps.c.stamp).where(quality_stamps.c.history_id == history_id)
    return connection.scalar(query) or ""


def forget_lost_commits(connection: Connection, history_id: int, measures: Iterable[str]) -> None:
    """Drops what was measured of commits that a force push took away."""
    rows = quality_measures.c
    kept = select(commits.c.id).where(
        commits.c.history_id == history_id, commits.c.sha == rows.subject
    )
    connection.execute(
        delete(quality_measures).where(
            rows.history_id == history_id, rows.measure.in_(measures), ~kept.exists()
        )
    )


def landing_times(connection: Connection, history_id: int, shas: Collection[str]) -> dict[str, int]:
    query = select(commits.c.sha, commits.c.landed_at).where(commits.c.history_id == history_id)
    return dict(connection.execute(query.where(among(connection, commits.c.sha, shas))).all())


def latest_landing(connection: Connection, history_id: int, until: int) -> int:
    query = select(func.max(commits.c.landed_at)).where(
        commits.c.history_id == history_id, commits.c.landed_at <= until
    )
    return connection.scalar(query) or 0


def landed_between(
    connection: Connection, history_id: int, span: tuple[int, int], measure: str, version: str
) -> list[Row[*tuple[Any, ...]]]:
    """Commits in the order of landing, each with its `result` for the measure if it has one."""
    rows, facts = quality_measures.c, commits.c
    measured = and_(
        *(rows.history_id == history_id, rows.measure == measure),
        *(rows.subject == facts.sha, rows.version == version),
    )
    query = (
        select(
            *(facts.sha, facts.landed_at, facts.files_version, facts.kind_version),
            *(facts.kind, facts.files, rows.result),
        )
        .select_from(commits.outerjoin(quality_measures, measured))
        .where(facts.history_id == history_id, facts.landed_at.between(*span))
        .order_by(facts.landed_at, facts.committed_at, facts.authored_at, facts.sha)
    )
    return list(connection.execute(query))


def messages_with(
    connection: Connection, history_id: int, words: Iterable[str]
) -> list[tuple[str, str, str]]:
    """The sha, subject and body of each commit whose message holds one of the words."""
    facts = commits.c
    holds = (text.ilike(f"%{word}%") for word in words for text in (facts.subject, facts.body))
    query = select(facts.sha, facts.subject, facts.body).where(
        facts.history_id == history_id, or_(*holds)
    )
    return [(sha, subject, body) for sha, subject, body in connection.execute(query)]


def sampled_shas(
    connection: Connection, history_id: int, authored: tuple[int | None, int | None], most: int
) -> list[tuple[str, int]]:
    """The lowest shas, with their signatures: a fair draw that a push seldom changes."""
    facts = commits.c
    query = select(facts.sha, facts.signature_id).where(facts.history_id == history_id)
    query = query.where(*within(facts.authored_at, *authored))
    return [(sha, key) for sha, key in connection.execute(query.order_by(facts.sha).limit(most))]
