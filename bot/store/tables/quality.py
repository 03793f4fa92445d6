"""What the dear quality work found. All of it can be measured again from git."""

from sqlalchemy import BigInteger, Column, ForeignKey, LargeBinary, String, Table

from bot.store.tables.base import metadata

quality_measures = Table(
    "quality_measures",
    metadata,
    Column(
        "history_id", BigInteger, ForeignKey("histories.id", ondelete="CASCADE"), primary_key=True
    ),
    Column("measure", String(16), primary_key=True),
    Column("subject", String(128), primary_key=True),  # the id of a commit or of a blob
    Column("version", String(64), nullable=False),
    Column("result", LargeBinary, nullable=False),
)

# The stamp changes with every write above, so that cached reports can be keyed by it.
quality_stamps = Table(
    "quality_stamps",
    metadata,
    Column(
        "history_id",
        BigInteger,
        ForeignKey("histories.id", ondelete="CASCADE"),
        primary_key=True,
        autoincrement=False,
    ),
    Column("stamp", String(32), nullable=False),
)
