"""The jobs, the deliveries received, and what the workers share to pace themselves."""

from sqlalchemy import BigInteger, Column, Double, Index, Integer, Table, Text, UniqueConstraint

from bot.store.tables.base import metadata

_SERIAL = BigInteger().with_variant(Integer, "sqlite")

# A row lasts from when work is queued until it is done.
jobs = Table(
    "jobs",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("key", Text, nullable=False),
    Column("payload", Text, nullable=False),
    Column("queue", Integer, nullable=False),
    Column("lock", Text),
    Column("installation_id", BigInteger),
    Column("repository_id", BigInteger),
    Column("delivery", Text),
    # Null once it has failed, and while it runs unless it was queued again meanwhile.
    Column("due_at", Double),
    # Queueing it again cannot bring it forward past this: a back-off, or a rate limit.
    Column("not_before", Double, nullable=False, server_default="0"),
    Column("attempts", Integer, nullable=False, server_default="0"),
    # When its task was sent to Celery. Null until then, and again once a worker has taken it.
    Column("sent_at", Double),
    Column("lease", Text, unique=True),
    Column("lease_until", Double),
    # Equal to `lock` while running, so that the unique constraint is the mutual exclusion.
    Column("held_lock", Text, unique=True),
    Column("failed_at", Double),
    Column("cause", Text),
    UniqueConstraint("kind", "key"),
    Index(None, "sent_at", "due_at", "id"),
    Index(None, "lease_until"),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("guid", Text, primary_key=True),
    Column("received_at", Double, nullable=False),
)

# When something last happened: a timer's run, a process's heartbeat.
timestamps = Table(
    "timestamps",
    metadata,
    Column("name", Text, primary_key=True),
    Column("at", Double, nullable=False),
)

github_writes = Table(
    "github_writes",
    metadata,
    Column("id", _SERIAL, primary_key=True),
    Column("installation_id", BigInteger, nullable=False),
    Column("at", Double, nullable=False),
    Index(None, "installation_id", "at"),
)

# GitHub's latest word on an installation's rate limits.
quotas = Table(
    "quotas",
    metadata,
    Column("installation_id", BigInteger, primary_key=True),
    Column("resource", Text, primary_key=True),
    Column("remaining", Integer, nullable=False),
    Column("reset_at", Double, nullable=False),
)

# How often jobs ended each way, kept here so that /metrics is right for any number of processes.
outcomes = Table(
    "outcomes",
    metadata,
    Column("kind", Text, primary_key=True),
    Column("outcome", Text, primary_key=True),
    Column("count", BigInteger, nullable=False),
    Column("seconds", Double, nullable=False),
)
