"""What GitHub has said of addresses and accounts."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection, select

from bot.analysis.facts import Account
from bot.store.database import among, save_rows
from bot.store.tables.history import addresses, logins


def accounts(connection: Connection, history_id: int) -> dict[int, Account]:
    query = select(*logins.c["account_id", "login", "is_bot"]).filter_by(history_id=history_id)
    return {row[0]: Account(*row) for row in connection.execute(query)}


def save_accounts(connection: Connection, history_id: int, named: Iterable[Account]) -> bool:
    """Stores accounts. True if one was new or has a new login."""
    wanted = {account.id: account for account in named}
    query = select(*logins.c["account_id", "login", "is_bot"]).filter_by(history_id=history_id)
    known = connection.execute(query.where(among(connection, logins.c.account_id, wanted)))
    rows = [
        {"history_id": history_id, "account_id": a.id, "login": a.login, "is_bot": a.is_bot}
        for a in set(wanted.values()) - {Account(*row) for row in known}
    ]
    save_rows(connection, logins, rows)
    return bool(rows)


def answers(connection: Connection, history_id: int) -> dict[str, tuple[int | None, int]]:
    """For each address asked about: its account, if it has one, and when GitHub said so."""
    query = select(*addresses.c["email", "account_id", "checked_at"])
    rows = connection.execute(query.filter_by(history_id=history_id))
    return {email: (account_id, checked_at) for email, account_id, checked_at in rows}


def save_answers(
    connection: Connection, history_id: int, found: Mapping[str, int | None], now: int
) -> bool:
    """Stores the account that GitHub gave for each address. True if any has changed."""
    if not found:
        return False
    query = select(*addresses.c["email", "account_id"]).filter_by(history_id=history_id)
    known = connection.execute(query.where(among(connection, addresses.c.email, found)))
    before: dict[str, int | None] = dict(known.all())
    rows = [
        {"history_id": history_id, "email": email, "account_id": account_id, "checked_at": now}
        for email, account_id in found.items()
    ]
    save_rows(connection, addresses, rows)
    return any(before.get(email) != account_id for email, account_id in found.items())
