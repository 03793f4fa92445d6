"""The PyGithub requester behind every call. It paces requests and raises Byline's errors."""

import json
import logging
import os
import re
import threading
from collections.abc import Callable, Sequence
from typing import Any, Protocol
from urllib.parse import urlsplit

import requests
from github import GithubException
from github.Auth import Auth
from github.Requester import Requester
from urllib3 import Retry

from bot.github.errors import RateLimitedError, Refusal, RefusedError
from bot.github.replies import Reply, failure, graphql_failure, unanswered
from bot.github.values import Quota

# Enterprise Server may know only the first. The next is used once GitHub has retired it.
API_VERSIONS = ("2022-11-28", "2026-03-10")
TIMEOUT_SECONDS = 15

# Given the tokens that a request was refused with and the last reply, says whether to try again.
Recover = Callable[[Sequence[str], Reply], bool]

# At DEBUG, PyGithub logs whole replies, new tokens and private keys included.
logging.getLogger("github.Requester").setLevel(logging.INFO)

_per_thread = threading.local()
_working_versions: dict[str, Sequence[str]] = {}


class Meter(Protocol):
    """Lets the caller pace the requests that share a rate limit, across processes."""

    def admit(self, budget_id: int, write: bool, resource: str, /) -> None:
        """Called before each request. Raises RateLimitedError to hold it back."""

    def pause(self, budget_id: int, resource: str, seconds: float, /) -> None:
        """Called when GitHub refuses for a limit: "core", "graphql" or "secondary"."""

    def record(self, budget_id: int, quota: Quota, /) -> None:
        """Called after each reply that says how much of the rate limit is left."""


class Session(Requester):
    """Build PyGithub's objects on one of these. It is cheap, and threads may share it.

    `repeatable` says that its writes do no harm when repeated, so that none is uncertain.
    """

    def __init__(
        self,
        base_url: str,
        auth: Auth | None = None,
        recover: Recover | None = None,
        *,
        repeatable: bool = False,
    ) -> None:
        super().__init__(
            auth,
            base_url.rstrip("/"),
            timeout=TIMEOUT_SECONDS,
            user_agent="Byline",
            per_page=100,
            verify=True,
            retry=_NoRetries(0, read=False),
            pool_size=1,
            lazy=True,
        )
        self._recover = recover
        self._repeatable = repeatable
        self._meter: Meter | None = None
        self._budget_id = 0

    def pace(self, meter: Meter | None, budget_id: int) -> None:
        self._meter, self._budget_id = meter, budget_id

    def call(self, verb: str, url: str, body: object = None) -> Any:
        """The JSON of an endpoint that PyGithub has no method for."""
        return self.requestJsonAndCheck(verb, url, input=body)[1]

    def requestJsonAndCheck(  # noqa: N802
        self,
        verb: str,
        url: str,
        parameters: dict[str, Any] | None = None,
        headers: dict[str, str] | None = None,
        input: Any | None = None,
        follow_302_redirect: bool = False,
    ) -> tuple[dict[str, Any], Any]:
        """Every method of PyGithub's objects ends here. Raises a GitHubError unless it succeeds."""
        url = self.add_parameters_to_url(url, parameters or {})
        versions = _working_versions.get(self.base_url, API_VERSIONS)
        rejected: list[str] = []
        while True:
            sent = {"Accept": "application/vnd.github+json", **(headers or {})}
            reply = self._exchange(verb, url, sent | {"X-GitHub-Api-Version": versions[0]}, input)
            try:
                self._check(verb, url, reply)
            except RefusedError as error:
                # A refusal means that nothing was done, so even a write may go again.
                if error.reason is Refusal.VERSION_RETIRED and (versions := versions[1:]):
                    continue
                rejected.append(reply.token)
                is_about_token = error.reason in (Refusal.BAD_CREDENTIALS, Refusal.NOT_ACCESSIBLE)
                if is_about_token and self._recover and self._recover(rejected, reply):
                    continue
                raise
            _working_versions[self.base_url] = versions
            if link := reply.headers.get("link"):
                # Only the query of a link to the next page is kept, so it cannot lead elsewhere.
                reply.headers["link"] = re.sub(r"<[^>?]*", f"<{url.partition('?')[0]}", link)
            return reply.headers, reply.data

    def _exchange(self, verb: str, url: str, headers: dict[str, str], body: object) -> Reply:
        if self._meter:
            is_write = verb != "GET" and url != self.graphql_url
            self._meter.admit(self._budget_id, is_write, self._resource(url))
        token = ""
        try:
            if self.auth:
                self.auth.authentication(headers)
                token = headers["Authorization"].partition(" ")[2]
            if not (token.isascii() and token.isprintable()):
                message = "A GitHub token holds a character, such as a line break, that none can."
                raise RefusedError(message, Refusal.BAD_CREDENTIALS)
            status, answered, text = self._connection().requestJson(verb, url, None, headers, body)
        except GithubException as error:  # from `_NoRetries`, or an Auth that fetches its token
            return Reply(error.status, error.headers or {}, error.data, token)
        except requests.RequestException as error:
            # The exception's own text can quote a path or a header, so only its kind is kept.
            cause = type(error).__name__
            message = f"No answer from {self.hostname} to {_shown(verb, url)} ({cause})"
            raise unanswered(message, write=self._may_have_written(verb, url)) from None
        try:
            return Reply(status, answered, json.loads(text) if text else None, token)
        except (RecursionError, ValueError):
            return Reply(status, answered, text, token)

    def _check(self, verb: str, url: str, reply: Reply) -> None:
        # A 401 reports the small allowance of anonymous callers, not the token's.
        quota = reply.quota if reply.status != 401 else None
        if self._meter and quota:
            self._meter.record(self._budget_id, quota)
        request, write = _shown(verb, url), self._may_have_written(verb, url)
        error = failure(reply, request, self.base_url, write=write, paged="per_page=" in url)
        if url == self.graphql_url:
            error = graphql_failure(reply, error)
        if self._meter and isinstance(error, RateLimitedError):
            limit = self._resource(url) if quota and quota.remaining == 0 else "secondary"
            self._meter.pause(self._budget_id, limit, error.retry_after)
        if error:
            raise error

    def _resource(self, url: str) -> str:
        return "graphql" if url == self.graphql_url else "core"

    def _may_have_written(self, verb: str, url: str) -> bool:
        return verb != "GET" and url != self.graphql_url and not self._repeatable

    def _connection(self) -> Requester:
        """Keeps a connection open for each thread of each process: PyGithub's cannot be shared."""
        key = f"{os.getpid()} {self.base_url} {self.kwargs['timeout']}"
        known: dict[str, Requester] = vars(_per_thread)
        if key not in known:
            known[key] = self.withAuth(None)
        return known[key]


class _NoRetries(Retry):
    """Also stops PyGithub from following a redirect, and from sleeping on a 202."""

    def is_retry(self, method: str, status_code: int, has_retry_after: bool = False) -> bool:
        return 300 <= status_code < 400 or (method, status_code) == ("GET", 202)

    def increment(self, *args: Any, **details: Any) -> Any:
        if response := details.get("response"):
            response.drain_conn()
            location = response.headers.get("location", "")
            raise GithubException(response.status, None, {"location": location})
        return super().increment(*args, **details)


def _shown(verb: str, url: str) -> str:
    """A request as an error names it. The code of a manifest is a secret."""
    return f"{verb} {re.sub('(?<=/app-manifests/)[^/]+', 'CODE', urlsplit(url).path)}"
