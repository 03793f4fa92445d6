"""How far the reading of each repository's diffs has come."""

from collections.abc import Collection

from sqlalchemy import Connection, case, func, select

from bot.store.tables.history import commits


def commits_read(
    connection: Connection, history_ids: Collection[int]
) -> dict[int, tuple[int, int]]:
    """For each history, how many commits have had their changes read, and how many there are."""
    done = func.count(case((commits.c.files_version > 0, 1)))
    query = select(commits.c.history_id, done, func.count()).group_by(commits.c.history_id)
    rows = connection.execute(query.where(commits.c.history_id.in_(history_ids)))
    return {history_id: (read, total) for history_id, read, total in rows}
