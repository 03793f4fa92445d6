"""When each repository's comments were last read for missed commands."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("repositories", sa.Column("comments_read_at", sa.BigInteger))
