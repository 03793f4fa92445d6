"""Every kind of job and every timer: those that act on GitHub, and the upkeep."""

from bot.store import deliveries, pacing
from bot.store.jobs import Job
from workers import handlers
from workers.context import Context, Handler
from workers.redeliver import REDELIVER, redeliver


def prune(ctx: Context, _job: Job) -> None:
    with ctx.db.write() as connection:
        deliveries.prune(connection)
        pacing.prune(connection)


HANDLERS: dict[str, Handler] = {**handlers.HANDLERS, REDELIVER: redeliver, "prune": prune}
TIMERS: dict[str, int] = {**handlers.TIMERS, REDELIVER: 120, "prune": 3_600}
