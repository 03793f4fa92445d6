"""Stored quality measurements. All of them can be taken again from git."""

from sqlalchemy import Column, LargeBinary, Table, Text

from bot.store.tables.base import metadata
from bot.store.tables.history import history_column

quality_measures = Table(
    "quality_measures",
    metadata,
    history_column(primary_key=True),
    Column("measure", Text, primary_key=True),
    Column("subject", Text, primary_key=True),  # the id of a commit or of a blob
    Column("version", Text, nullable=False),
    Column("result", LargeBinary, nullable=False),
)

# The stamp changes with every write above, so that cached reports can be keyed by it.
quality_stamps = Table(
    "quality_stamps",
    metadata,
    history_column(primary_key=True),
    Column("stamp", Text, nullable=False),
)
