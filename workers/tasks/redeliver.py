"""Asks GitHub again for the deliveries that failed, since it never repeats one by itself.

GitHub's log of deliveries can lag by minutes, so each failed attempt that we have asked about is
recorded. A redelivery that fails shows up as a new attempt, and is asked about in its turn.
"""

from contextlib import suppress
from itertools import takewhile

from bot.auth.credentials import current_app
from bot.github.errors import NotFoundError, RefusedError, TransientError
from bot.github.values import Delivery
from bot.jobs import deliveries, timers, work
from bot.jobs.jobs import Job, Later
from workers.app import task
from workers.context import Context

# How late an attempt may appear in the log, behind newer ones.
LOG_LAG_SECONDS = 900

_READ_UNTIL = "redeliver:read_until"
_PROBED_AT = "redeliver:probed_at"
_PROBE_WAIT_SECONDS = 5
# The receiver's own verdict on the body, which a repeat cannot change.
_REFUSED_FOR_GOOD = (400, 413)


@task("redeliver", every=120)
def redeliver(ctx: Context, _job: Job) -> None:
    app = current_app(ctx.db, ctx.settings)
    if app is None or ctx.settings.dry_run:
        return
    with ctx.db.read() as connection:
        since = (timers.get_timestamp(connection, _READ_UNTIL) or 0) - LOG_LAG_SECONDS
    try:
        attempts = list(takewhile(lambda each: each.delivered_at >= since, app.deliveries()))
    except NotFoundError:  # The App has no webhook, or this GitHub keeps no deliveries.
        return
    if not attempts:
        return
    newest, missing = attempts[0], _missing(ctx, attempts)
    with ctx.db.read() as connection:
        asked = deliveries.known(connection, [_request_key(each) for each in missing])
    unasked = [each for each in missing if _request_key(each) not in asked]
    if newest in missing:
        _probe(ctx, newest, is_asked=newest not in unasked)
        return
    if unasked:
        ctx.enqueue(work.CHECK_INSTALLATIONS)
        _ask_for_each(ctx, unasked)
    with ctx.db.write() as connection:
        timers.set_timestamp(connection, _READ_UNTIL, newest.delivered_at)


def _missing(ctx: Context, attempts: list[Delivery]) -> list[Delivery]:
    """The latest attempt of each event that never arrived, the oldest event first."""
    ended = {
        each.guid for each in attempts if each.succeeded or each.status_code in _REFUSED_FOR_GOOD
    }
    lost = {each.guid: each for each in reversed(attempts) if each.guid not in ended}
    with ctx.db.read() as connection:
        stored = deliveries.known(connection, lost)
    return [attempt for guid, attempt in lost.items() if guid not in stored]


def _probe(ctx: Context, newest: Delivery, *, is_asked: bool) -> None:
    """The receiver may still be out of reach, so one delivery goes first, to find out."""
    with ctx.db.read() as connection:
        probed_at = timers.get_timestamp(connection, _PROBED_AT) or 0
    if is_asked or abs(ctx.now() - probed_at) < 2 * _PROBE_WAIT_SECONDS:
        ctx.log.warning("GitHub has not reached the webhook", status=newest.status_code)
        return
    _ask(ctx, newest)
    with ctx.db.write() as connection:
        timers.set_timestamp(connection, _PROBED_AT, ctx.now())
    raise Later(_PROBE_WAIT_SECONDS)


def _ask_for_each(ctx: Context, attempts: list[Delivery]) -> None:
    """A request that fails holds up no other, and is made again by the next run."""
    failures: list[TransientError] = []
    for attempt in attempts:
        try:
            _ask(ctx, attempt)
        except TransientError as error:
            failures.append(error)
        if ctx.should_stop():
            raise Later(_PROBE_WAIT_SECONDS)
    ctx.log.info("asked for deliveries again", count=len(attempts) - len(failures))
    if failures:
        raise failures[0]


def _ask(ctx: Context, attempt: Delivery) -> None:
    with suppress(NotFoundError, RefusedError):  # It is too old to repeat.
        ctx.github.redeliver(attempt.id)
    with ctx.db.write() as connection:
        deliveries.record(connection, _request_key(attempt))


def _request_key(attempt: Delivery) -> str:
    """Kept among the GUIDs of accepted deliveries, none of which has a space."""
    return f"asked for {attempt.id}"
