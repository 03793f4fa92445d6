import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import select, update

from bot.auth import user_tokens
from bot.auth.credentials import oauth_client
from bot.auth.user_tokens import forget_user, sealed_token, user_client
from bot.github.errors import Refusal, RefusedError, TransientError
from bot.store import accounts
from bot.store.database import Database
from bot.store.tables.accounts import user_tokens as table

CALLBACK = "http://localhost/sign-in/callback"


def authorize(github, db, settings):
    mira, oauth = github.user("mira"), oauth_client(db, settings)
    returned = github.authorize(mira, oauth.authorize_url(CALLBACK, "state", "verifier"))
    grant = oauth.exchange(returned.split("code=")[1].split("&")[0], CALLBACK, "verifier")
    with db.write() as connection:
        accounts.save_token(connection, sealed_token(settings, mira.id, grant))
    return mira, grant


def change_rows(db, **values):
    with db.write() as connection:
        connection.execute(update(table).values(values))


def refreshes(github):
    return [each for each in github.requests if b"refresh_token" in each.body]


def test_a_token_is_stored_encrypted_and_only_for_its_owner(github, db, connected):
    mira, grant = authorize(github, db, connected)
    assert user_client(db, connected, mira.id).me().login == "mira"
    with db.read() as connection:
        stored = str(connection.execute(select(table)).all())
    assert grant.access_token not in stored + repr(grant)
    assert grant.refresh_token not in stored + repr(grant)
    assert user_client(db, connected.model_copy(update={"secret_key": "k" * 32}), mira.id) is None
    change_rows(db, account_id=7)
    assert user_client(db, connected, 7) is None


def test_many_processes_refresh_an_expiring_token_once(github, any_db, connected, monkeypatch):
    monkeypatch.setattr(user_tokens, "LOCK_WAIT_SECONDS", 60)
    mira, _ = authorize(github, any_db, connected)
    change_rows(any_db, expires_at=1)
    together = threading.Barrier(4)

    def read(_):
        own = Database.open(any_db.engine.url.render_as_string(hide_password=False))
        together.wait()
        try:
            return user_client(own, connected, mira.id).me().login
        finally:
            own.close()

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(read, range(4))) == ["mira"] * 4
    assert len(refreshes(github)) == 1


def test_a_token_that_github_turns_down_is_refreshed(github, db, connected):
    mira, old = authorize(github, db, connected)
    for _ in range(2):
        github.advance(9 * 3600)
        assert user_client(db, connected, mira.id).me().login == "mira"
    with pytest.raises(RefusedError, match="bad refresh token"):
        oauth_client(db, connected).refresh(old.refresh_token)


@pytest.mark.parametrize("tokens_expire", [True, False])
def test_a_revoked_token_is_dropped_even_without_the_event(github, db, connected, tokens_expire):
    github.app.tokens_expire = tokens_expire
    mira, _ = authorize(github, db, connected)
    github.revoke(mira)
    with pytest.raises(RefusedError) as refused:
        user_client(db, connected, mira.id).me()
    assert refused.value.reason == Refusal.BAD_CREDENTIALS
    assert user_client(db, connected, mira.id) is None


def test_neither_an_outage_nor_a_wrong_client_secret_signs_anyone_out(github, db, connected):
    mira, _ = authorize(github, db, connected)
    change_rows(db, expires_at=1)
    github.faults.next("502", path="access_token")
    with pytest.raises(TransientError):
        user_client(db, connected, mira.id)
    with pytest.raises(RefusedError, match="client credentials"):
        user_client(db, connected.model_copy(update={"github_client_secret": "typo"}), mira.id)
    assert user_client(db, connected, mira.id).me().login == "mira"


def test_a_revocation_during_a_refresh_wins(github, db, connected):
    mira, _ = authorize(github, db, connected)
    change_rows(db, expires_at=1)
    github.after_request.append(lambda _: forget_user(db, mira.id))
    user_client(db, connected, mira.id)
    with db.read() as connection:
        assert accounts.token(connection, mira.id) is None


def test_new_tokens_are_kept_by_a_job_that_lost_its_lease(github, db, connected):
    def lost(_connection):
        raise RuntimeError("The lease is lost")

    mira, _ = authorize(github, db, connected)
    change_rows(db, expires_at=1)
    user_client(db.guarded(lost), connected, mira.id)
    assert user_client(db, connected, mira.id).me().login == "mira"
    assert len(refreshes(github)) == 1


def test_the_lock_of_a_dead_process_lapses(github, db, connected, monkeypatch):
    monkeypatch.setattr(user_tokens, "LOCK_WAIT_SECONDS", 0)
    mira, _ = authorize(github, db, connected)
    change_rows(db, expires_at=1, refreshing_until=2**40)
    with pytest.raises(TransientError, match="still refreshing"):
        user_client(db, connected, mira.id)
    change_rows(db, refreshing_until=1)
    assert user_client(db, connected, mira.id).me().login == "mira"
