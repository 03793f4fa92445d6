"""Which build worded each output. Each repository is synced, so that its lines are counted anew."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.add_column("outputs", sa.Column("written_by", sa.Text))
    # Queue 5 is `backfill`, where this holds up nobody's push.
    op.execute(
        "INSERT INTO jobs (kind, key, payload, queue, lock, repository_id, due_at)"
        " SELECT 'sync', CAST(id AS TEXT), '{}', 5, 'sync:' || CAST(id AS TEXT), id, 0"
        " FROM repositories WHERE synced_at IS NOT NULL ON CONFLICT (kind, key) DO NOTHING"
    )
