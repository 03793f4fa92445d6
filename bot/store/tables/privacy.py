"""What people's hides cover."""

from sqlalchemy import BigInteger, Column, Table, Text

from bot.store.tables.base import metadata
from bot.store.tables.history import history_column

# Keyed by the owning account, as preferences are, so that a hide outlasts a reinstall.
hidden_identities = Table(
    "hidden_identities",
    metadata,
    Column("owner_id", BigInteger, primary_key=True),
    Column("account_id", BigInteger, primary_key=True),
    Column("digest", Text, primary_key=True),  # of a name and an address on a commit
)

# The histories from release 1.0 that `bot.privacy.upgrade` has yet to finish.
pending_upgrades = Table(
    "pending_upgrades",
    metadata,
    history_column(primary_key=True),
    Column("owner_id", BigInteger),  # null once the owner's hides have been carried over
)
