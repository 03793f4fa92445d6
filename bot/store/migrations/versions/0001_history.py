"""Commits, people, pull requests and caches."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _history_id(*, primary_key: bool = True) -> sa.Column[int]:
    return sa.Column(
        "history_id",
        sa.BigInteger,
        sa.ForeignKey("histories.id", ondelete="CASCADE"),
        primary_key=primary_key,
        nullable=False,
    )


def _index(table: str, *columns: str) -> None:
    name = "_".join(("ix", table, "history_id", *columns))
    op.create_index(name, table, ["history_id", *columns])


def upgrade() -> None:
    op.create_table(
        "histories",
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("tip", sa.Text),
        sa.Column("in_step", sa.Boolean, nullable=False),
        sa.Column("shallow", sa.Text, nullable=False),
        sa.Column("rules", sa.LargeBinary),
        sa.Column("revision", sa.Text, nullable=False),
        sa.Column("people_revision", sa.Text, nullable=False),
    )
    _create_commits()
    _create_github_facts()
    op.create_table(
        "caches",
        _history_id(),
        sa.Column("slot", sa.Text, primary_key=True),
        sa.Column("version", sa.Text, nullable=False),
        sa.Column("sources", sa.Text, nullable=False),
        sa.Column("body", sa.LargeBinary, nullable=False),
    )


def _create_commits() -> None:
    op.create_table(
        "signatures",
        _history_id(),
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("names", sa.LargeBinary, nullable=False),
        sa.Column("weight", sa.Integer, nullable=False),
        sa.Column("first_seen", sa.BigInteger, nullable=False),
        sa.Column("example", sa.Text, nullable=False),
    )
    stages = ["files_version", "kind_version", "imports_version", "touches_version"]
    op.create_table(
        "commits",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        _history_id(primary_key=False),
        sa.Column("sha", sa.Text, nullable=False),
        sa.Column("parent", sa.Text),
        sa.Column("signature_id", sa.BigInteger, nullable=False),
        sa.Column("authored_at", sa.BigInteger, nullable=False),
        sa.Column("committed_at", sa.BigInteger, nullable=False),
        sa.Column("landed_at", sa.BigInteger, nullable=False),
        sa.Column("merged_by", sa.Text),
        sa.Column("named_pull", sa.Integer),
        sa.Column("named_title", sa.Text, nullable=False),
        sa.Column("tied_pull", sa.Integer),
        sa.Column("is_revert", sa.Boolean, nullable=False),
        *(sa.Column(stage, sa.Integer, nullable=False, server_default="0") for stage in stages),
        sa.Column("kind", sa.Text),
        sa.Column("absent", sa.Text),
        sa.Column("subject", sa.Text, nullable=False),
        sa.Column("body", sa.Text, nullable=False),
        sa.Column("files", sa.LargeBinary),
        sa.Column("imports", sa.LargeBinary),
        sa.UniqueConstraint("history_id", "sha", name="uq_commits_history_id_sha"),
    )
    _index("commits", "signature_id", "authored_at")
    _index("commits", "authored_at")
    _index("commits", "landed_at")
    op.create_index("ix_commits_stages", "commits", ["history_id", *stages])
    for name, column, rows in (
        ("merged_by", "merged_by", sa.column("merged_by").is_not(None)),
        ("named_pull", "named_pull", sa.column("named_pull").is_not(None)),
        ("tied_pull", "tied_pull", sa.column("tied_pull").is_not(None)),
        ("absent", "authored_at", sa.column("absent").is_not(None)),
        ("is_revert", "authored_at", sa.column("is_revert").is_(True)),
    ):
        op.create_index(
            f"ix_commits_{name}",
            "commits",
            ["history_id", column],
            sqlite_where=rows,
            postgresql_where=rows,
        )
    op.create_table(
        "touches",
        _history_id(),
        sa.Column("path", sa.BigInteger, primary_key=True),
        sa.Column("signature_id", sa.BigInteger, primary_key=True),
        sqlite_with_rowid=False,
    )


def _create_github_facts() -> None:
    op.create_table(
        "addresses",
        _history_id(),
        sa.Column("email", sa.Text, primary_key=True),
        sa.Column("account_id", sa.BigInteger),
        sa.Column("checked_at", sa.BigInteger, nullable=False),
    )
    op.create_table(
        "logins",
        _history_id(),
        sa.Column("account_id", sa.BigInteger, primary_key=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("is_bot", sa.Boolean, nullable=False),
    )
    op.create_table(
        "pulls",
        _history_id(),
        sa.Column("number", sa.Integer, primary_key=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("author_id", sa.BigInteger),
        sa.Column("labels", sa.LargeBinary, nullable=False),
        sa.Column("merged_at", sa.BigInteger),
        sa.Column("updated_at", sa.BigInteger, nullable=False),
        sa.Column("merge_sha", sa.Text),
        sa.Column("commit_count", sa.Integer, nullable=False),
    )
    _index("pulls", "merge_sha")
    _index("pulls", "author_id")
    op.create_table(
        "reviews",
        _history_id(),
        sa.Column("id", sa.BigInteger, primary_key=True, autoincrement=False),
        sa.Column("pull", sa.Integer, nullable=False),
        sa.Column("reviewer_id", sa.BigInteger, nullable=False),
        sa.Column("submitted_at", sa.BigInteger, nullable=False),
    )
    for column in ("pull", "reviewer_id", "submitted_at"):
        _index("reviews", column)
    op.create_table(
        "enrichment_positions",
        _history_id(),
        sa.Column("watermark", sa.BigInteger, nullable=False),
        sa.Column("cursor", sa.Text),
        sa.Column("next_watermark", sa.BigInteger),
        sa.Column("graphql_failing_since", sa.BigInteger),
        sa.Column("logins_checked_at", sa.BigInteger),
    )
