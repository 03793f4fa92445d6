"""Stores what hides cover, and gives the tables of preferences and disclosures those names."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    _replace(
        "wishes",
        "preferences",
        sa.Column("owner_id", sa.BigInteger, primary_key=True),
        sa.Column("account_id", sa.BigInteger, primary_key=True),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("hidden", "quality", "gist")),
        sa.Column("subscribed_in", sa.Text),
    )
    output = sa.ForeignKey("outputs.key", ondelete="CASCADE")
    _replace(
        "draws",
        "disclosures",
        sa.Column("output_key", sa.Text, output, primary_key=True),
        sa.Column("repository_id", sa.BigInteger, primary_key=True, index=True),
        sa.Column("slug", sa.Text, primary_key=True),
        sa.Column("quality", sa.Boolean, primary_key=True),
        sa.Column("account_id", sa.BigInteger, index=True),
        sa.Column("name", sa.Text, nullable=False),
    )
    op.create_table(
        "hidden_identities",
        sa.Column("owner_id", sa.BigInteger, primary_key=True),
        sa.Column("account_id", sa.BigInteger, primary_key=True),
        sa.Column("digest", sa.Text, primary_key=True),
    )
    history = sa.ForeignKey("histories.id", ondelete="CASCADE")
    op.create_table(
        "pending_upgrades",
        sa.Column("history_id", sa.BigInteger, history, primary_key=True),
        sa.Column("owner_id", sa.BigInteger),
    )
    op.execute(
        "INSERT INTO pending_upgrades SELECT r.id, i.owner_id FROM repositories r"
        " JOIN installations i ON i.id = r.installation_id JOIN histories h ON h.id = r.id"
        " WHERE r.synced_at IS NOT NULL AND h.rules IS NOT NULL"
    )
    # The job that finishes each of them, and takes back what may no longer be shown.
    op.execute(
        "INSERT INTO jobs (kind, key, payload, queue, repository_id, due_at)"
        " SELECT 'withdraw', CAST(history_id AS TEXT), '{}', 4, history_id, 0"
        " FROM pending_upgrades WHERE true ON CONFLICT (kind, key)"
        " DO UPDATE SET due_at = 0, attempts = 0, failed_at = NULL"
    )


def _replace(old: str, new: str, *columns: sa.Column[Any]) -> None:
    """A copy, since SQLite cannot rename a table's constraints with it."""
    op.create_table(new, *columns)
    names = ", ".join(column.name for column in columns)
    op.execute(f"INSERT INTO {new} ({names}) SELECT {names} FROM {old}")
    op.drop_table(old)
