"""An installation's tokens, and the calls that are made with them."""

import threading
import time
from collections.abc import Callable, Sequence

from github.Auth import Auth
from github.PaginatedList import PaginatedList
from github.Repository import Repository
from msgspec import Struct

from bot import clock
from bot.analysis.facts import Account
from bot.github import users
from bot.github.errors import NotFoundError, Refusal, RefusedError, TransientError
from bot.github.replies import Reply
from bot.github.repository import RepositoryClient
from bot.github.session import Session
from bot.github.values import Number, RepositoryInfo, decode, decode_each

GIT_TOKEN_SECONDS = 30 * 60
# For this long GitHub may refuse a new token, while it is copied to all of its servers.
REPLICATION_SECONDS = 5


class _Minted(Struct, frozen=True):
    token: str
    expires_at: Number


class InstallationAuth(Auth):
    """Keeps one installation's token for every thread of a process.

    PyGithub's AppInstallationAuth cannot replace a token early, and trusts this machine's clock.
    """

    def __init__(self, app: Session, installation_id: int) -> None:
        self._app = app
        self._id = installation_id
        self._lock = threading.Lock()
        self._current: _Minted | None = None
        self._minted_at = 0.0  # by GitHub's clock
        self._clock_offset = 0.0

    @property
    def token_type(self) -> str:
        return "Bearer"

    @property
    def token(self) -> str:
        return self.lasting(60)

    def lasting(self, seconds: int) -> str:
        """A token that is good for that much longer."""
        with self._lock:
            needed_until = clock.now() + self._clock_offset + seconds
            if not self._current or self._current.expires_at < needed_until:
                self._current = self._mint()
            return self._current.token

    def clock_offset(self) -> float:
        """How far GitHub's clock is ahead of this machine's, as of the current token."""
        self.lasting(60)
        return self._clock_offset

    def discard(self, token: str) -> None:
        with self._lock:
            if self._current and self._current.token == token:
                self._current = None

    def recover(self, rejected: Sequence[str], reply: Reply) -> bool:
        """Waits for a new token to replicate, and replaces any other once."""
        is_new = 0 <= reply.sent_at - self._minted_at <= REPLICATION_SECONDS
        if reply.status == 401 and is_new and len(rejected) <= REPLICATION_SECONDS + 1:
            time.sleep(1)
        elif len(set(rejected)) == 1 and len(rejected) <= REPLICATION_SECONDS + 2:
            # After a 403 too: a token keeps the permissions that it was made with.
            self.discard(reply.token)
        elif reply.status == 401:
            raise TransientError("GitHub turned down a token that it had just made.", status=401)
        else:
            return False
        return True

    def _mint(self) -> _Minted:
        path = f"/app/installations/{self._id}/access_tokens"
        try:
            reply = Reply(201, *self._app.requestJsonAndCheck("POST", path))
        except NotFoundError as error:
            message = f"Installation {self._id} no longer exists."
            raise RefusedError(message, Refusal.UNINSTALLED, status=error.status) from None
        self._minted_at, self._clock_offset = reply.sent_at, reply.sent_at - clock.now()
        return decode(_Minted, reply.data, "installation token")


class InstallationClient:
    """Calls made with one installation's token. `login` and `app_id` say who they act as."""

    def __init__(
        self, api_url: str, auth: InstallationAuth, login: Callable[[], str], app_id: str
    ) -> None:
        self.auth = auth
        self.session = Session(api_url, auth, auth.recover)
        self._author = login, app_id

    def git_token(self, *, fresh: bool = False) -> str:
        """A token that outlasts a long fetch. Ask for a `fresh` one if git was turned away."""
        if fresh:
            self.auth.discard(self.auth.token)
            # Unlike git, a call to the API waits for the new token to replicate.
            self.session.call("GET", "/installation/repositories?per_page=1")
        return self.auth.lasting(GIT_TOKEN_SECONDS)

    def repositories(self) -> list[RepositoryInfo]:
        path = "/installation/repositories"
        listed = PaginatedList(Repository, self.session, path, list_item="repositories")
        return list(decode_each(RepositoryInfo, listed, "repository"))

    def repository(self, repository_id: int) -> RepositoryClient:
        return RepositoryClient(self.session, repository_id, *self._author)

    def user_by_login(self, login: str) -> Account:
        return users.by_login(self.session, login)

    def user_by_id(self, account_id: int) -> Account:
        return users.by_id(self.session, account_id)
