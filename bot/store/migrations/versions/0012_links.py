"""Links between commits, integration merges, impossible dates, and when a name was last used."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    for name in ("by_integration", "is_misdated"):
        flag = sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())
        op.add_column("commits", flag)
    for name in ("reference", "link"):
        op.add_column("commits", sa.Column(name, sa.LargeBinary))
        rows = sa.column(name).is_not(None)
        columns = ["history_id", "authored_at"]
        op.create_index(
            f"ix_commits_{name}", "commits", columns, sqlite_where=rows, postgresql_where=rows
        )
    op.add_column(
        "histories", sa.Column("facts_version", sa.Integer, nullable=False, server_default="0")
    )
    op.add_column(
        "signatures", sa.Column("last_seen", sa.BigInteger, nullable=False, server_default="0")
    )
    op.execute(
        "UPDATE signatures SET last_seen = COALESCE((SELECT MAX(authored_at) FROM commits c"
        " WHERE c.history_id = signatures.history_id AND c.signature_id = signatures.id), 0)"
    )
    # A sync finds the rest. Until it has, no revert is linked, so it cannot wait for a push.
    op.execute(
        "INSERT INTO jobs (kind, key, payload, queue, lock, repository_id, due_at)"
        " SELECT 'sync', CAST(id AS TEXT), '{}', 4, 'sync:' || CAST(id AS TEXT), id, 0"
        " FROM repositories WHERE synced_at IS NOT NULL ON CONFLICT (kind, key) DO NOTHING"
    )
