"""Alembic runs this file; `bot.store.migrate` hands it a connection inside a transaction."""

from alembic import context

from bot.store.tables.base import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
    transactional_ddl=True,
)
context.run_migrations()
