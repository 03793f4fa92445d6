"""What all workers know together of each installation's rate limits."""

from sqlalchemy import Connection, delete, insert, select

from bot import clock
from bot.store.database import upsert
from bot.store.tables.jobs import github_writes, quotas

SECONDARY = "secondary"
# (seconds, writes). GitHub allows 80 a minute and 500 an hour. It counts by arrival and we by
# departure, so the windows are a little longer; and other work leaves a share for commands.
COMMAND_BUDGET = ((65, 75), (3_605, 490))
OTHER_BUDGET = ((65, 50), (3_605, 400))


def budget_of_holder(account_id: int | None) -> int:
    """An account that holds gists has limits of its own, kept under an id that no installation has.

    None is the operator's account.
    """
    return -(account_id or 0)


def spend_write(connection: Connection, installation_id: int, *, for_command: bool) -> float:
    """Takes one write from the budget and returns 0, or returns the seconds until one is free."""
    now = clock.now()
    _lock_budget(connection, installation_id)
    budget = COMMAND_BUDGET if for_command else OTHER_BUDGET
    recent = select(github_writes.c.at).where(
        github_writes.c.installation_id == installation_id,
        github_writes.c.at > now - budget[-1][0],
    )
    times = connection.scalars(recent.order_by(github_writes.c.at.desc())).all()
    waits = [times[writes - 1] + window - now for window, writes in budget if len(times) >= writes]
    if (wait := max(waits, default=0.0)) > 0:
        return float(wait)
    connection.execute(insert(github_writes), {"installation_id": installation_id, "at": now})
    return 0.0


def seconds_to_wait(
    connection: Connection, installation_id: int, resource: str, reserve: int
) -> float:
    """How long until a request may be made that leaves `reserve` more for others."""
    spent = select(quotas.c.reset_at).where(
        quotas.c.installation_id == installation_id,
        quotas.c.resource.in_([resource, SECONDARY]),
        quotas.c.remaining <= reserve,
    )
    now = clock.now()
    return float(max([now, *connection.scalars(spent)]) - now)


def note_quota(
    connection: Connection, installation_id: int, resource: str, remaining: int, reset_at: float
) -> None:
    """News that arrives late, from a slower worker, cannot undo a pause."""
    values = {"remaining": remaining, "reset_at": reset_at}
    statement = upsert(connection, quotas).values(
        installation_id=installation_id, resource=resource, **values
    )
    paused_for_longer = (quotas.c.remaining == 0) & (quotas.c.reset_at > clock.now())
    if not remaining:
        paused_for_longer &= quotas.c.reset_at > reset_at
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=["installation_id", "resource"], set_=values, where=~paused_for_longer
        )
    )


def prune(connection: Connection) -> None:
    long_ago = clock.now() - 2 * COMMAND_BUDGET[-1][0]
    connection.execute(delete(github_writes).where(github_writes.c.at < long_ago))
    connection.execute(delete(quotas).where(quotas.c.reset_at < long_ago))


def _lock_budget(connection: Connection, installation_id: int) -> None:
    """Workers take turns on this row, so that two cannot both spend the last write."""
    statement = upsert(connection, quotas).values(
        installation_id=installation_id, resource=SECONDARY, remaining=0, reset_at=0
    )
    connection.execute(
        statement.on_conflict_do_update(
            index_elements=["installation_id", "resource"], set_={"remaining": 0}
        )
    )
