"""The pull requests that people pin to their profiles."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "pins",
        sa.Column("account_id", sa.BigInteger, primary_key=True),
        sa.Column("repository_id", sa.BigInteger, primary_key=True),
        sa.Column("pull", sa.BigInteger, primary_key=True),
    )
