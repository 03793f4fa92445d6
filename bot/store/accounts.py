"""The registered App, and the people who have signed in. Secrets arrive here already sealed."""

from collections.abc import Iterable

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, delete, insert, select, update

from bot.analysis.facts import Account
from bot.store.database import DatabaseNow, upsert
from bot.store.tables.accounts import readable_repositories, registered_app, sign_ins, user_tokens


class StoredToken(Struct, frozen=True):
    account_id: int
    sealed: str
    expires_at: int | None


def sealed_app(connection: Connection) -> str | None:
    sealed: str | None = connection.scalar(select(registered_app.c.sealed))
    return sealed


def register_app(connection: Connection, sealed: str) -> bool:
    """False if an App is registered already, which then stays."""
    statement = upsert(connection, registered_app).values(id=1, sealed=sealed)
    return bool(
        connection.scalar(statement.on_conflict_do_nothing().returning(registered_app.c.id))
    )


def token(connection: Connection, account_id: int) -> StoredToken | None:
    query = select(*(user_tokens.c[name] for name in StoredToken.__struct_fields__))
    row = connection.execute(query.where(user_tokens.c.account_id == account_id)).first()
    return StoredToken(*row) if row else None


def save_token(connection: Connection, new: StoredToken) -> None:
    """A sign-in starts afresh: what they may read is asked again."""
    values = {"sealed": new.sealed, "expires_at": new.expires_at, "refreshing_until": 0}
    statement = upsert(connection, user_tokens).values(account_id=new.account_id, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=["account_id"], set_=values))
    theirs = readable_repositories.c.account_id == new.account_id
    connection.execute(delete(readable_repositories).where(theirs))


def lock_token(connection: Connection, old: StoredToken, seconds: int) -> bool:
    """Only one caller gets to refresh a token. The lock lapses, in case that caller dies."""
    free = user_tokens.c.refreshing_until < DatabaseNow()
    statement = update(user_tokens).where(_is_still(old), free)
    return (
        connection.execute(statement.values(refreshing_until=DatabaseNow() + seconds)).rowcount > 0
    )


def replace_token(connection: Connection, old: StoredToken, new: StoredToken) -> None:
    """Ends the lock. A revocation or a sign-in that came in between is left as it is."""
    values = {"sealed": new.sealed, "expires_at": new.expires_at, "refreshing_until": 0}
    connection.execute(update(user_tokens).where(_is_still(old)).values(values))


def drop_token(connection: Connection, old: StoredToken) -> None:
    connection.execute(delete(user_tokens).where(_is_still(old)))


def forget(connection: Connection, account_id: int) -> None:
    """Their sign-ins, and what they may read, go with the token."""
    connection.execute(delete(user_tokens).where(user_tokens.c.account_id == account_id))


def start_sign_in(
    connection: Connection, digest: str, account: Account, *, now: int, seconds: int
) -> None:
    connection.execute(delete(sign_ins).where(sign_ins.c.expires_at <= now))
    row = {"account_id": account.id, "login": account.login, "expires_at": now + seconds}
    connection.execute(insert(sign_ins).values(digest=digest, **row))


def signed_in(connection: Connection, digest: str, now: int) -> Account | None:
    query = select(sign_ins.c.account_id, sign_ins.c.login)
    live = (sign_ins.c.digest == digest) & (sign_ins.c.expires_at > now)
    row = connection.execute(query.where(live)).first()
    return Account(*row) if row else None


def end_sign_in(connection: Connection, digest: str) -> None:
    connection.execute(delete(sign_ins).where(sign_ins.c.digest == digest))


def readable(
    connection: Connection, account_id: int, asked_about: str, since: int
) -> frozenset[int] | None:
    """None unless GitHub has been asked since then."""
    columns = readable_repositories.c
    query = select(columns.repository_ids).where(
        columns.account_id == account_id,
        columns.asked_about == asked_about,
        columns.checked_at > since,
    )
    listed = connection.scalar(query)
    return None if listed is None else frozenset(map(int, listed.split()))


def save_readable(
    connection: Connection, account_id: int, asked_about: str, ids: Iterable[int], now: int
) -> None:
    theirs = select(user_tokens.c.account_id).where(user_tokens.c.account_id == account_id)
    if connection.scalar(theirs.with_for_update(read=True)) is None:
        return
    values = {"repository_ids": " ".join(map(str, sorted(ids))), "checked_at": now}
    key = {"account_id": account_id, "asked_about": asked_about}
    statement = upsert(connection, readable_repositories).values(**key, **values)
    connection.execute(statement.on_conflict_do_update(index_elements=list(key), set_=values))


def _is_still(old: StoredToken) -> ColumnElement[bool]:
    return (user_tokens.c.account_id == old.account_id) & (user_tokens.c.sealed == old.sealed)
