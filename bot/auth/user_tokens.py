"""Tokens of people who authorized the App: encrypted, refreshed once, dropped when dead."""

import time

import msgspec

from bot import clock
from bot.auth.credentials import github_host, oauth_client
from bot.github.errors import GitHubError, Refusal, RefusedError, TransientError
from bot.github.oauth import Grant
from bot.github.users import UserClient
from bot.settings import Settings
from bot.store import accounts, secrets
from bot.store.accounts import StoredToken
from bot.store.database import Database

REFRESH_AHEAD_SECONDS = 300
LOCK_SECONDS = 45  # longer than a request to GitHub can take
LOCK_WAIT_SECONDS = 3.0


def sealed_token(settings: Settings, account_id: int, grant: Grant) -> StoredToken:
    plain = msgspec.json.encode(grant)
    sealed = secrets.seal(settings.require_secret_key(), _purpose(account_id), plain)
    expires_at = int(clock.now()) + grant.expires_in if grant.expires_in else None
    return StoredToken(account_id, sealed, expires_at)


def user_client(db: Database, settings: Settings, account_id: int) -> UserClient | None:
    """A client that acts as that person. None if they never signed in, or must do so again."""
    token = _usable_token(db, settings, account_id)
    if token is None:
        return None
    return UserClient(
        github_host(settings),
        token,
        renew=lambda rejected: _usable_token(db, settings, account_id, rejected),
    )


def forget_user(db: Database, account_id: int) -> None:
    with db.write() as connection:
        accounts.forget(connection, account_id)


def _usable_token(
    db: Database, settings: Settings, account_id: int, rejected: str | None = None
) -> str | None:
    """Their access token, refreshed under a lock if it is about to expire or was `rejected`."""
    # A refresh ends the old tokens, so the new ones are stored even if a job has lost its lease.
    db = db.guarded(lambda _connection: None)
    deadline = time.monotonic() + LOCK_WAIT_SECONDS
    while True:
        with db.read() as connection:
            stored = accounts.token(connection, account_id)
        grant = _unsealed(settings, stored) if stored else None
        if stored is None or grant is None:
            return None
        expiring = stored.expires_at and stored.expires_at < clock.now() + REFRESH_AHEAD_SECONDS
        if not expiring and grant.access_token != rejected:
            return grant.access_token
        with db.write() as connection:
            locked = accounts.lock_token(connection, stored, LOCK_SECONDS)
        if locked:
            return _refresh(db, settings, stored, grant)
        if time.monotonic() > deadline:
            raise TransientError("Another process is still refreshing this person's token.")
        time.sleep(0.05)


def _refresh(db: Database, settings: Settings, stored: StoredToken, old: Grant) -> str | None:
    oauth = oauth_client(db, settings)
    try:
        new = oauth.refresh(old.refresh_token) if oauth and old.refresh_token else None
    except GitHubError as error:
        if not (isinstance(error, RefusedError) and error.reason == Refusal.BAD_CREDENTIALS):
            with db.write() as connection:
                accounts.replace_token(connection, stored, stored)
            raise
        new = None
    with db.write() as connection:
        if new is None:
            accounts.drop_token(connection, stored)
            return None
        accounts.replace_token(connection, stored, sealed_token(settings, stored.account_id, new))
    return new.access_token


def _unsealed(settings: Settings, stored: StoredToken) -> Grant | None:
    purpose = _purpose(stored.account_id)
    plain = secrets.unseal(settings.require_secret_key(), purpose, stored.sealed)
    return msgspec.json.decode(plain, type=Grant) if plain else None


def _purpose(account_id: int) -> str:
    return f"token of account {account_id}"
