"""The App's credentials, and people's sign-ins."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "registered_app",
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("sealed", sa.Text, nullable=False),
    )
    op.create_table(
        "user_tokens",
        sa.Column("account_id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("sealed", sa.Text, nullable=False),
        sa.Column("expires_at", sa.BigInteger),
        sa.Column("refreshing_until", sa.Double, nullable=False),
    )
    op.create_table(
        "sign_ins",
        sa.Column("digest", sa.Text, primary_key=True),
        sa.Column("account_id", sa.BigInteger, _user(), nullable=False, index=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("expires_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "readable_repositories",
        sa.Column("account_id", sa.BigInteger, _user(), primary_key=True, autoincrement=False),
        sa.Column("asked_about", sa.Text, primary_key=True),
        sa.Column("repository_ids", sa.Text, nullable=False),
        sa.Column("checked_at", sa.BigInteger, nullable=False),
    )


def _user() -> sa.ForeignKey:
    return sa.ForeignKey("user_tokens.account_id", ondelete="CASCADE")
