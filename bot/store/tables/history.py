"""The facts of a repository's history, and the caches derived from them."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    ColumnElement,
    Connection,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
    UniqueConstraint,
    event,
    false,
    select,
)

from bot.store.tables.base import metadata


def history_column(*, primary_key: bool = False) -> Column[int]:
    """Ties a row to a history, so that it is deleted with it."""
    return Column(
        "history_id",
        BigInteger,
        ForeignKey("histories.id", ondelete="CASCADE"),
        primary_key=primary_key,
        nullable=False,
    )


def _partial_index(name: str, rows: ColumnElement[bool], *columns: ColumnElement[Any]) -> None:
    """To pass `postgresql_where` would have each command import that dialect, which is slow."""

    @event.listens_for(Index(name, *columns), "before_create")
    def narrow(index: Index, connection: Connection, **_: object) -> None:
        index.dialect_kwargs[f"{connection.dialect.name}_where"] = rows


histories = Table(
    "histories",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("tip", Text),
    # False while the stored commits are not exactly those of `tip`.
    Column("in_step", Boolean, nullable=False),
    Column("shallow", Text, nullable=False),  # a digest of where a shallow clone ends
    Column("rules", LargeBinary),  # the tip's mailmap, attributes and settings; null until read
    # Random tokens that caches are keyed by: one for any change, one for who is who.
    Column("revision", Text, nullable=False),
    Column("people_revision", Text, nullable=False),
    Column("tags", Text, nullable=False, server_default=""),  # a digest of those in `releases`
    Column("facts_version", Integer, nullable=False, server_default="0"),
)

# Each distinct combination of an author and the people that a message names. Credit is worked
# out once for each, and a person's commits are found through theirs.
signatures = Table(
    "signatures",
    metadata,
    history_column(primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),  # a hash of `names`
    Column("names", LargeBinary, nullable=False),
    Column("weight", Integer, nullable=False),  # binary digits in its count on the branch
    Column("first_seen", BigInteger, nullable=False),
    Column("last_seen", BigInteger, nullable=False, server_default="0"),
    Column("example", Text, nullable=False),  # a commit to ask GitHub about
)

STAGE_VERSIONS = tuple(
    f"{stage}_version" for stage in ("files", "kind", "imports", "touches", "notes")
)

commits = Table(
    "commits",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    history_column(),
    Column("sha", Text, nullable=False),
    Column("parent", Text),
    Column("signature_id", BigInteger, nullable=False),
    Column("authored_at", BigInteger, nullable=False),
    Column("committed_at", BigInteger, nullable=False),
    Column("landed_at", BigInteger, nullable=False),
    Column("merged_by", Text),
    Column("named_pull", Integer),  # from its own message, or its merge's
    Column("named_title", Text, nullable=False),  # from its merge's
    Column("tied_pull", Integer),  # from GitHub
    Column("by_integration", Boolean, nullable=False, server_default=false()),
    Column("is_misdated", Boolean, nullable=False, server_default=false()),
    # The default branch does not reach it, and it is stored for a range that does.
    Column("is_off_branch", Boolean, nullable=False, server_default=false()),
    Column("is_revert", Boolean, nullable=False),
    Column("reference", LargeBinary),  # the earlier work that its message names
    Column("link", LargeBinary),  # what that was found to be
    Column("files_version", Integer, nullable=False, server_default="0"),
    Column("kind_version", Integer, nullable=False, server_default="0"),
    Column("imports_version", Integer, nullable=False, server_default="0"),
    Column("touches_version", Integer, nullable=False, server_default="0"),
    Column("notes_version", Integer, nullable=False, server_default="0"),
    Column("kind", Text),
    Column("absent", Text),  # the objects that its line counts wait for; null if they are known
    Column("subject", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("files", LargeBinary),
    Column("imports", LargeBinary),
    Column("notes", LargeBinary),  # its changelog entries and new definitions, if it has any
    UniqueConstraint("history_id", "sha"),
    Index(None, "history_id", "signature_id", "authored_at"),
    Index(None, "history_id", "authored_at"),
    Index(None, "history_id", "landed_at"),
    Index("ix_commits_stages", "history_id", *STAGE_VERSIONS),
)
for _name, _rows in {
    "merged_by": commits.c.merged_by.is_not(None),
    "named_pull": commits.c.named_pull.is_not(None),
    "tied_pull": commits.c.tied_pull.is_not(None),
    "absent": commits.c.absent.is_not(None),
    "is_revert": commits.c.is_revert.is_(True),
    "is_off_branch": commits.c.is_off_branch.is_(True),
    "reference": commits.c.reference.is_not(None),
    "link": commits.c.link.is_not(None),
}.items():
    _column = commits.c[_name if _name.endswith(("_by", "_pull")) else "authored_at"]
    _partial_index(f"ix_commits_{_name}", _rows, commits.c.history_id, _column)

_others = commits.alias("others")


def on_branch(history_id: int) -> ColumnElement[bool]:
    """The history's commits that its default branch reaches.

    It goes by id, so that a query which one index answers need not read each commit's row.
    """
    off = select(_others.c.id).filter_by(history_id=history_id)
    off = off.where(_others.c.is_off_branch.is_(True))
    return (commits.c.history_id == history_id) & commits.c.id.not_in(off)


# Who has changed which file, for the network.
touches = Table(
    "touches",
    metadata,
    history_column(primary_key=True),
    Column("path", BigInteger, primary_key=True),  # a hash
    Column("signature_id", BigInteger, primary_key=True),
    sqlite_with_rowid=False,
)

releases = Table(
    "releases",
    metadata,
    history_column(primary_key=True),
    Column("position", Integer, primary_key=True),  # in the order in which they claim commits
    Column("tag", Text, nullable=False),
    Column("facts", LargeBinary, nullable=False),
)

# Which release first held each commit, on the default branch or off it.
released = Table(
    "released",
    metadata,
    history_column(primary_key=True),
    Column("key", BigInteger, primary_key=True),  # a hash of a commit, its cherry-picks or a path
    Column("position", Integer, nullable=False),
    sqlite_with_rowid=False,
)

addresses = Table(
    "addresses",
    metadata,
    history_column(primary_key=True),
    Column("email", Text, primary_key=True),
    Column("account_id", BigInteger),  # null: GitHub knows of none
    Column("checked_at", BigInteger, nullable=False),
)

logins = Table(
    "logins",
    metadata,
    history_column(primary_key=True),
    Column("account_id", BigInteger, primary_key=True),
    Column("login", Text, nullable=False),
    Column("is_bot", Boolean, nullable=False),
)

pulls = Table(
    "pulls",
    metadata,
    history_column(primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("title", Text, nullable=False),
    Column("author_id", BigInteger),
    Column("labels", LargeBinary, nullable=False),
    Column("merged_at", BigInteger),
    Column("updated_at", BigInteger, nullable=False),
    Column("merge_sha", Text),
    Column("commit_count", Integer, nullable=False),
    Column("description", Text),  # null until GitHub has been asked
    Index(None, "history_id", "merge_sha"),
    Index(None, "history_id", "author_id"),
)

reviews = Table(
    "reviews",
    metadata,
    history_column(primary_key=True),
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("pull", Integer, nullable=False),
    Column("reviewer_id", BigInteger, nullable=False),
    Column("submitted_at", BigInteger, nullable=False),
    Index(None, "history_id", "pull"),
    Index(None, "history_id", "reviewer_id"),
    Index(None, "history_id", "submitted_at"),
)

# Disposable: resolved people, built profiles and summaries, narrated prose.
caches = Table(
    "caches",
    metadata,
    history_column(primary_key=True),
    Column("slot", Text, primary_key=True),
    Column("version", Text, nullable=False),
    Column("sources", Text, nullable=False),  # the ids of the histories drawn on, as " 1 2 "
    Column("body", LargeBinary, nullable=False),
)


# How far GitHub's records of each history have been read.
enrichment_positions = Table(
    "enrichment_positions",
    metadata,
    history_column(primary_key=True),
    Column("watermark", BigInteger, nullable=False),
    Column("cursor", Text),
    Column("next_watermark", BigInteger),
    Column("graphql_failing_since", BigInteger),
    Column("logins_checked_at", BigInteger),
)
