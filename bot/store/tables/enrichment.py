"""How far GitHub's records of each history have been read."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.store.tables.base import metadata
from bot.store.tables.history import history_column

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
