"""Quality measures."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "quality_measures",
        _history_id(),
        sa.Column("measure", sa.Text, primary_key=True),
        sa.Column("subject", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
    )
    op.create_table("quality_stamps", _history_id(), sa.Column("stamp", sa.Text, nullable=False))


def _history_id() -> sa.Column[int]:
    history = sa.ForeignKey("histories.id", ondelete="CASCADE")
    return sa.Column("history_id", sa.BigInteger, history, primary_key=True)
