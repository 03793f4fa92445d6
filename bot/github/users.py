"""Looking up accounts, and the calls made as a person: signed in, or holding the gist token."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from urllib.parse import quote

import github.Gist
from github import Auth, InputFileContent
from github.AuthenticatedUser import AuthenticatedUser
from github.NamedUser import NamedUser
from github.PaginatedList import PaginatedList
from github.Repository import Repository

from bot.analysis.facts import Account
from bot.github.errors import NotFoundError, RefusedError
from bot.github.host import Host
from bot.github.replies import Reply
from bot.github.session import Meter, Session
from bot.github.values import Gist, Identified, User, decode, decode_each


def by_login(session: Session, login: str) -> Account:
    return _account(session, f"/users/{quote(login, safe='')}")


def by_id(session: Session, account_id: int) -> Account:
    return _account(session, f"/user/{account_id}")


def _account(session: Session, url: str) -> Account:
    return decode(User, NamedUser(session, url=url).complete(), "account").account


class _RenewableToken(Auth.Token):
    def __init__(self, token: str, renew: Callable[[str], str | None] | None) -> None:
        super().__init__(token)
        self._renew = renew
        self._renewed: str | None = None

    @property
    def token(self) -> str:
        return self._renewed or super().token

    def recover(self, rejected: Sequence[str], reply: Reply) -> bool:
        if not self._renew or reply.status != 401 or len(rejected) > 1:
            return False
        self._renewed = self._renew(reply.token)
        return self._renewed is not None


class UserClient:
    """`renew` is given a token that GitHub turned down, and returns another if there is one."""

    def __init__(
        self, host: Host, token: str, renew: Callable[[str], str | None] | None = None
    ) -> None:
        auth = _RenewableToken(token, renew)
        self._session = Session(host.api_url, auth, auth.recover)
        self._user = AuthenticatedUser(self._session, url="/user")

    def pace(self, meter: Meter, budget_id: int) -> None:
        self._session.pace(meter, budget_id)

    def me(self) -> Account:
        return _account(self._session, "/user")

    def installation_ids(self) -> list[int]:
        """This App's installations in which they can read at least one repository."""
        listed = self._user.get_installations()
        return [each.id for each in decode_each(Identified, listed, "installation")]

    def repository_ids(self, installation_id: int) -> list[int]:
        path = f"/user/installations/{installation_id}/repositories"
        listed = PaginatedList(Repository, self._session, path, list_item="repositories")
        return [each.id for each in decode_each(Identified, listed, "repository")]

    def can_read(self, repository_id: int) -> bool:
        try:
            Repository(self._session, url=f"/repositories/{repository_id}").complete()
        except (NotFoundError, RefusedError):
            return False
        return True

    def gists(self, since: int) -> list[Gist]:
        """Their own that were written from that time on, newest first, without the files' text."""
        listed = self._user.get_gists(datetime.fromtimestamp(since, UTC))
        return list(decode_each(Gist, listed, "gist"))

    def gist(self, gist_id: str) -> Gist:
        return decode(Gist, self._gist(gist_id).complete(), "gist")

    def create_gist(self, description: str, files: Mapping[str, str]) -> Gist:
        """A secret gist, which anyone with its link can read."""
        contents = {name: InputFileContent(text) for name, text in files.items()}
        return decode(Gist, self._user.create_gist(False, contents, description), "gist")

    def edit_gist(self, gist_id: str, description: str, files: Mapping[str, str]) -> None:
        self._gist(gist_id).edit(description, {n: InputFileContent(t) for n, t in files.items()})

    def delete_gist(self, gist_id: str) -> None:
        with suppress(NotFoundError):
            self._gist(gist_id).delete()

    def _gist(self, gist_id: str) -> github.Gist.Gist:
        return github.Gist.Gist(self._session, url=f"/gists/{quote(gist_id, safe='')}")
