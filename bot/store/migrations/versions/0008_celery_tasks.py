"""Each job is sent to Celery as a task of its own. Whatever 1.0 left undone is due at once."""

import sqlalchemy as sa
from alembic import op

from bot import clock

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("sent_at", sa.Double))
    op.drop_index("ix_jobs_queue_due_at_id", "jobs")
    op.create_index("ix_jobs_sent_at_due_at_id", "jobs", ["sent_at", "due_at", "id"])
    op.execute("ALTER TABLE jobs RENAME COLUMN parked_at TO failed_at")
    op.execute("UPDATE jobs SET kind = 'check_installations' WHERE kind = 'reconcile'")
    op.execute("UPDATE outcomes SET kind = 'check_installations' WHERE kind = 'reconcile'")
    # Two new queues, `urgent` (2) and `pages` (3), come before `updates`.
    op.execute("UPDATE jobs SET queue = queue + 2 WHERE queue >= 2")
    op.execute(
        sa.text(
            "UPDATE jobs SET due_at = CASE WHEN COALESCE(due_at, failed_at) < :now"
            " THEN COALESCE(due_at, failed_at) ELSE :now END,"
            " not_before = 0, attempts = 0, failed_at = NULL, cause = NULL,"
            " lease = NULL, lease_until = NULL, held_lock = NULL"
        ).bindparams(now=clock.now())
    )

    op.create_table(
        "timestamps",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.execute(
        "INSERT INTO timestamps SELECT name, at FROM marks"
        " WHERE name NOT IN ('worker', 'clock', 'timer:reconcile')"
    )
    op.drop_table("marks")
