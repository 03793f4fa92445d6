"""Jobs, deliveries, timers and the pacing of calls to GitHub."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    serial = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        "jobs",
        sa.Column("id", serial, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("key", sa.Text, nullable=False),
        sa.Column("payload", sa.Text, nullable=False),
        sa.Column("queue", sa.Integer, nullable=False),
        sa.Column("lock", sa.Text),
        sa.Column("installation_id", sa.BigInteger),
        sa.Column("repository_id", sa.BigInteger),
        sa.Column("delivery", sa.Text),
        sa.Column("due_at", sa.Double),
        sa.Column("not_before", sa.Double, nullable=False, server_default="0"),
        sa.Column("attempts", sa.Integer, nullable=False, server_default="0"),
        sa.Column("lease", sa.Text, unique=True),
        sa.Column("lease_until", sa.Double),
        sa.Column("held_lock", sa.Text, unique=True),
        sa.Column("parked_at", sa.Double),
        sa.Column("cause", sa.Text),
        sa.UniqueConstraint("kind", "key"),
    )
    op.create_index("ix_jobs_queue_due_at_id", "jobs", ["queue", "due_at", "id"])
    op.create_index("ix_jobs_lease_until", "jobs", ["lease_until"])
    op.create_table(
        "deliveries",
        sa.Column("guid", sa.Text, primary_key=True),
        sa.Column("received_at", sa.Double, nullable=False),
    )
    op.create_table(
        "marks",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "github_writes",
        sa.Column("id", serial, primary_key=True),
        sa.Column("installation_id", sa.BigInteger, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_index(
        "ix_github_writes_installation_id_at", "github_writes", ["installation_id", "at"]
    )
    op.create_table(
        "quotas",
        sa.Column("installation_id", sa.BigInteger, primary_key=True),
        sa.Column("resource", sa.Text, primary_key=True),
        sa.Column("remaining", sa.Integer, nullable=False),
        sa.Column("reset_at", sa.Double, nullable=False),
    )
    op.create_table(
        "outcomes",
        sa.Column("kind", sa.Text, primary_key=True),
        sa.Column("outcome", sa.Text, primary_key=True),
        sa.Column("count", sa.BigInteger, nullable=False),
        sa.Column("seconds", sa.Double, nullable=False),
    )
