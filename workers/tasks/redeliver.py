"""Asks GitHub again for the deliveries that failed, since it never repeats one by itself."""

from contextlib import suppress
from itertools import takewhile

from bot.auth.credentials import current_app
from bot.github.errors import NotFoundError, RefusedError, TransientError
from bot.github.values import Delivery
from bot.jobs import deliveries, timers
from bot.jobs.jobs import Job, Later
from workers.context import Context

_READ_UNTIL = "redeliver:read_until"
_PROBED_AT = "redeliver:probed_at"
# A delivery is listed when it ends, so one may appear behind newer ones.
_OVERLAP_SECONDS = 60
_PROBE_WAIT_SECONDS = 5
# The receiver's own verdict on the body, which a repeat cannot change.
_REFUSED_FOR_GOOD = (400, 413)


def redeliver(ctx: Context, _job: Job) -> None:
    app = current_app(ctx.db, ctx.settings)
    if app is None or ctx.settings.dry_run:
        return
    try:
        newest = next(app.deliveries(), None)
    except NotFoundError:  # The App has no webhook, or this GitHub keeps no deliveries.
        return
    if newest is None:
        return
    with ctx.db.read() as connection:
        read_until = timers.read_mark(connection, _READ_UNTIL) or 0
    if _was_lost(newest) and not _probe(ctx, newest):
        return

    recent = takewhile(
        lambda delivery: delivery.delivered_at >= read_until - _OVERLAP_SECONDS,
        app.deliveries(failed_only=True),
    )
    lost = _still_missing(ctx, list(recent))
    if lost:
        ctx.enqueue(Job("reconcile", ""))
        _ask_again(ctx, lost)
    with ctx.db.write() as connection:
        timers.set_mark(connection, _READ_UNTIL, newest.delivered_at)


def _probe(ctx: Context, newest: Delivery) -> bool:
    """The receiver may still be out of reach, so one delivery goes first, to find out.

    Returns whether to go on to the others now.
    """
    with ctx.db.read() as connection:
        probed_at = timers.read_mark(connection, _PROBED_AT) or 0
    if newest.redelivery and abs(ctx.now() - probed_at) < 2 * _PROBE_WAIT_SECONDS:
        ctx.log.warning("GitHub cannot reach the webhook", status=newest.status_code)
        return False
    try:
        ctx.github.redeliver(newest.id)
    except (NotFoundError, RefusedError):
        return True  # Too old to repeat.
    with ctx.db.write() as connection:
        timers.set_mark(connection, _PROBED_AT, ctx.now())
    raise Later(_PROBE_WAIT_SECONDS)


def _still_missing(ctx: Context, attempts: list[Delivery]) -> list[Delivery]:
    """One attempt for each event that never arrived, oldest first."""
    arrived = {attempt.guid for attempt in attempts if not _was_lost(attempt)}
    lost = {each.guid: each for each in reversed(attempts) if each.guid not in arrived}
    with ctx.db.read() as connection:
        arrived |= deliveries.known(connection, lost)
    return [attempt for guid, attempt in lost.items() if guid not in arrived]


def _ask_again(ctx: Context, lost: list[Delivery]) -> None:
    """One that fails holds up no other. Those that have arrived by the next run are skipped."""
    failures: list[TransientError] = []
    for attempt in lost:
        try:
            with suppress(NotFoundError, RefusedError):
                ctx.github.redeliver(attempt.id)
        except TransientError as error:
            failures.append(error)
        if ctx.should_stop():
            raise Later(_PROBE_WAIT_SECONDS)
    ctx.log.info("asked for deliveries again", count=len(lost) - len(failures))
    if failures:
        raise failures[0]


def _was_lost(attempt: Delivery) -> bool:
    return not attempt.succeeded and attempt.status_code not in _REFUSED_FOR_GOOD
