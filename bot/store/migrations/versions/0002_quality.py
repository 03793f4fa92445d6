"""Quality measures."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "quality_measures",
        sa.Column("history_id", sa.BigInteger, nullable=False),
        sa.Column("measure", sa.String(16), nullable=False),
        sa.Column("subject", sa.String(128), nullable=False),
        sa.Column("version", sa.String(64), nullable=False),
        sa.Column("result", sa.LargeBinary, nullable=False),
        sa.PrimaryKeyConstraint("history_id", "measure", "subject", name="pk_quality_measures"),
        _belongs_to_history("quality_measures"),
    )
    op.create_table(
        "quality_stamps",
        sa.Column("history_id", sa.BigInteger, nullable=False, autoincrement=False),
        sa.Column("stamp", sa.String(32), nullable=False),
        sa.PrimaryKeyConstraint("history_id", name="pk_quality_stamps"),
        _belongs_to_history("quality_stamps"),
    )


def downgrade() -> None:
    op.drop_table("quality_stamps")
    op.drop_table("quality_measures")


def _belongs_to_history(table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        ["history_id"], ["histories.id"], name=f"fk_{table}_history_id", ondelete="CASCADE"
    )
