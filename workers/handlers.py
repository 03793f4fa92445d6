"""Which function does each kind of job, and which jobs the clock owes."""

from workers.commands import answers, inbox
from workers.context import Handler
from workers.publishing import calendar, monthly, publish, refresh
from workers.tasks import (
    backfill,
    events,
    lifecycle,
    missed_commands,
    pages,
    pruning,
    redeliver,
    sync,
)

HANDLERS: dict[str, Handler] = {
    "event": events.handle_event,
    "reconcile": lifecycle.reconcile,
    "installation": lifecycle.look_at_installation,
    "missed_commands": missed_commands.find_missed_commands,
    "forget": lifecycle.forget,
    "sync": lifecycle.while_installed(sync.sync),
    "backfill": lifecycle.while_installed(backfill.read_diffs),
    "enrich": lifecycle.while_installed(backfill.read_pulls),
    "quality": lifecycle.while_installed(backfill.measure_quality),
    "page": pages.build_page,
    "command": lifecycle.while_installed(inbox.run_command),
    "reaction": answers.react,
    "publish": lifecycle.while_installed(publish.publish),
    "withdraw": refresh.withdraw,
    "months": calendar.turn_months,
    "summaries": lifecycle.while_installed(monthly.post_summaries),
    "redeliver": redeliver.redeliver,
    "prune": pruning.prune,
}

# Seconds between runs.
TIMERS: dict[str, int] = {"months": 30, "redeliver": 120, "reconcile": 900, "prune": 3_600}
