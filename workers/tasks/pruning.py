"""Deletes the records that are kept only for a while."""

from bot.jobs import deliveries
from bot.jobs.jobs import Job
from bot.store import commands, pacing
from workers.context import Context
from workers.publishing import merges

KEEP_REQUESTS_SECONDS = 7 * 86_400


def prune(ctx: Context, _job: Job) -> None:
    with ctx.db.write() as connection:
        deliveries.prune(connection)
        pacing.prune(connection)
        commands.prune(connection, ctx.now() - KEEP_REQUESTS_SECONDS)
        merges.prune(connection, ctx.now() - KEEP_REQUESTS_SECONDS)
