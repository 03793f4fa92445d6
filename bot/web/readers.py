"""Which private repositories the visitor may read. GitHub decides, and is asked again soon."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress

import structlog

from bot import clock
from bot.auth.user_tokens import user_client
from bot.github.errors import GitHubError, NotFoundError, RefusedError
from bot.github.users import UserClient
from bot.store import accounts
from bot.web.sessions import viewer
from bot.web.state import state

REMEMBERED_SECONDS = 300

log = structlog.get_logger()


def may_read(repository_id: int) -> bool:
    def ask(github: UserClient) -> list[int]:
        return [repository_id] if github.can_read(repository_id) else []

    return repository_id in _readable(str(repository_id), ask)


def readable_ids() -> frozenset[int]:
    """Every repository that both they and the App can read. It takes a call for each hundred."""
    return _readable("all", _all_readable)


def _all_readable(github: UserClient) -> Iterator[int]:
    for installation_id in github.installation_ids():
        # One installation that is suspended, or behind single sign-on, hides only its own.
        with suppress(NotFoundError, RefusedError):
            yield from github.repository_ids(installation_id)


def _readable(asked_about: str, ask: Callable[[UserClient], Iterable[int]]) -> frozenset[int]:
    account, db, now = viewer(), state().db, int(clock.now())
    if account is None:
        return frozenset()
    with db.read() as connection:
        known = accounts.readable(connection, account.id, asked_about, now - REMEMBERED_SECONDS)
    if known is not None:
        return known
    try:
        with state().admission.stepping_aside():
            github = user_client(db, state().settings, account.id)
            ids = frozenset(ask(github) if github else ())
    except GitHubError as error:
        # An error page would give away that the repository exists, and an old answer may be wrong.
        log.warning("cannot check what a visitor may read", error=error)
        return frozenset()
    with db.write() as connection:
        accounts.save_readable(connection, account.id, asked_about, ids, now)
    return ids
