"""Calls made as a person: with their sign-in's token, or with the operator's gist token."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from bot.analysis.facts import Account
from bot.github import payloads, transport
from bot.github.errors import NotFoundError, RefusedError
from bot.github.host import Host
from bot.github.meter import Meter, metered
from bot.github.replies import Reply
from bot.github.values import Gist


class UserClient:
    """`renew` is given a token that GitHub turned down, and returns another if there is one."""

    def __init__(
        self, host: Host, token: str, renew: Callable[[str], str | None] | None = None
    ) -> None:
        self._host = host
        self._token = token
        self._renew = renew
        self._meter: Meter | None = None
        self._budget_id = 0

    def pace(self, meter: Meter, budget_id: int) -> None:
        """Has its requests admitted as an installation's are, but from that budget."""
        self._meter, self._budget_id = meter, budget_id

    def me(self) -> Account:
        return payloads.account(self._send("GET", "/user").data)

    def installation_ids(self) -> list[int]:
        """This App's installations in which they can read at least one repository."""
        return list(map(payloads.identifier, self._pages("/user/installations", "installations")))

    def repository_ids(self, installation_id: int) -> list[int]:
        path = f"/user/installations/{installation_id}/repositories"
        return list(map(payloads.identifier, self._pages(path, "repositories")))

    def can_read(self, repository_id: int) -> bool:
        try:
            self._send("GET", f"/repositories/{repository_id}")
        except (NotFoundError, RefusedError):
            return False
        return True

    def gists(self, since: int) -> list[Gist]:
        """Their own that were written from that time on, newest first, without the files' text."""
        moment = datetime.fromtimestamp(since, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        return list(map(payloads.gist, self._pages("/gists", None, since=moment)))

    def gist(self, gist_id: str) -> Gist:
        return payloads.gist(self._send("GET", _gist_path(gist_id)).data)

    def create_gist(self, description: str, files: Mapping[str, str]) -> Gist:
        """A secret gist, which anyone with its link can read."""
        body = {"description": description, "public": False, "files": _gist_files(files)}
        return payloads.gist(self._send("POST", "/gists", body=body).data)

    def edit_gist(self, gist_id: str, description: str, files: Mapping[str, str]) -> None:
        body = {"description": description, "files": _gist_files(files)}
        self._send("PATCH", _gist_path(gist_id), body=body)

    def delete_gist(self, gist_id: str) -> None:
        with suppress(NotFoundError):
            self._send("DELETE", _gist_path(gist_id))

    def _pages(self, path: str, key: str | None, **query: str) -> Iterator[Any]:
        return transport.pages(lambda page: self._send("GET", path, query=page), key, **query)

    def _send(
        self, method: str, path: str, *, query: transport.Query | None = None, body: object = None
    ) -> Reply:
        def attempt() -> Reply:
            bearer = f"Bearer {self._token}"
            with metered(self._meter, self._budget_id, "core", {}, write=method != "GET"):
                return transport.send(
                    self._host.api_url, method, path, authorization=bearer, query=query, body=body
                )

        try:
            return attempt()
        except RefusedError as error:
            renewed = self._renew(self._token) if self._renew and error.status == 401 else None
            if renewed is None:
                raise
        self._token = renewed
        return attempt()


def _gist_path(gist_id: str) -> str:
    return f"/gists/{quote(gist_id, safe='')}"


def _gist_files(files: Mapping[str, str]) -> dict[str, object]:
    return {name: {"content": text} for name, text in files.items()}
