"""Calls made with one installation's token."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from bot.analysis.facts import Account
from bot.github import payloads, transport
from bot.github.errors import Refusal, RefusedError, TransientError
from bot.github.meter import Meter, metered
from bot.github.replies import Reply
from bot.github.repository import RepositoryClient
from bot.github.values import Quota, RepositoryInfo

if TYPE_CHECKING:
    from bot.github.app import GitHubApp

GIT_TOKEN_SECONDS = 30 * 60


class InstallationClient:
    """Costs nothing to build. Use one for a piece of work, in one thread."""

    def __init__(self, app: "GitHubApp", installation_id: int, meter: Meter | None) -> None:
        self.app = app
        self.id = installation_id
        self.quotas: dict[str, Quota] = {}
        self._meter = meter

    def git_token(self, *, fresh: bool = False) -> str:
        """A token that outlasts a long fetch. Ask for a `fresh` one if git was turned away."""
        token = self.app.token(self.id, good_for=GIT_TOKEN_SECONDS)
        return self.app.token(self.id, unlike=token) if fresh else token

    def repositories(self) -> list[RepositoryInfo]:
        found = self.pages("/installation/repositories", "repositories")
        return [payloads.repository(item) for item in found]

    def repository(self, repository_id: int) -> RepositoryClient:
        return RepositoryClient(self, repository_id)

    def user_by_login(self, login: str) -> Account:
        return payloads.account(self.send("GET", f"/users/{quote(login, safe='')}").data)

    def user_by_id(self, account_id: int) -> Account:
        return payloads.account(self.send("GET", f"/user/{account_id}").data)

    def pages(self, path: str, key: str | None = None, **query: str) -> Iterator[Any]:
        return transport.pages(lambda page: self.send("GET", path, query=page), key, **query)

    def send(
        self, method: str, path: str, *, query: transport.Query | None = None, body: object = None
    ) -> Reply:
        url = self.app.host.api_url
        request = partial(transport.send, url, method, path, query=query, body=body)
        return self._send(request, "core", write=method != "GET")

    def send_graphql(self, query: str, variables: dict[str, Any]) -> Reply:
        body = {"query": query, "variables": variables}
        return self._send(partial(transport.send_graphql, self.app.host, body), "graphql")

    def _send(self, request: Callable[..., Reply], resource: str, *, write: bool = False) -> Reply:
        rejected = None
        # A refusal means that nothing was done, so even a write may go again with a new token.
        for _ in range(2):
            with metered(self._meter, self.id, resource, self.quotas, write=write):
                token = self.app.token(self.id, unlike=rejected)
                try:
                    return request(authorization=f"Bearer {token}", on_reply=self._note_quota)
                except RefusedError as error:
                    # A token keeps the permissions it was made with, whatever is granted since.
                    may_be_outdated = error.reason is Refusal.NOT_ACCESSIBLE and not rejected
                    if not (error.status == 401 or may_be_outdated):
                        raise
                    rejected = token
        raise TransientError("GitHub turned down a token that it had just made.", status=401)

    def _note_quota(self, reply: Reply) -> None:
        # A 401 reports the small allowance of anonymous callers, not the installation's.
        if reply.status != 401 and (quota := reply.quota):
            self.quotas[quota.resource] = quota
            if self._meter:
                self._meter.record(self.id, quota)
