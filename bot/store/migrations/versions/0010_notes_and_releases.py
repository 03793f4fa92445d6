"""Commits' changelog entries and definitions, pull requests' descriptions, and releases."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_STAGES = ["history_id", "files_version", "kind_version", "imports_version", "touches_version"]


def upgrade() -> None:
    version = sa.Column("notes_version", sa.Integer, nullable=False, server_default="0")
    op.add_column("commits", version)
    op.add_column("commits", sa.Column("notes", sa.LargeBinary))
    op.drop_index("ix_commits_stages", "commits")
    op.create_index("ix_commits_stages", "commits", [*_STAGES, "notes_version"])
    op.add_column("pulls", sa.Column("description", sa.Text))
    op.add_column("histories", sa.Column("tags", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "releases",
        _history_id(),
        sa.Column("position", sa.Integer, primary_key=True),
        sa.Column("tag", sa.Text, nullable=False),
        sa.Column("facts", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "released",
        _history_id(),
        sa.Column("key", sa.BigInteger, primary_key=True),
        sa.Column("position", sa.Integer, nullable=False),
        sqlite_with_rowid=False,
    )


def _history_id() -> sa.Column[int]:
    history = sa.ForeignKey("histories.id", ondelete="CASCADE")
    return sa.Column("history_id", sa.BigInteger, history, primary_key=True)
