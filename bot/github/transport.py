"""One request through PyGithub, with its retries, sleeps and redirects turned off."""

import json
import logging
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from typing import Any
from urllib.parse import parse_qsl, urlsplit

import requests
from github.Requester import HTTPRequestsConnectionClass, HTTPSRequestsConnectionClass, Requester

from bot.github.errors import (
    GraphQLUnavailableError,
    NotFoundError,
    Refusal,
    RefusedError,
    TransientError,
)
from bot.github.host import Host
from bot.github.replies import Reply, failure, graphql_failure, unanswered

# Later versions drop `merge_commit_sha`, which ties commits to their pull request.
API_VERSION = "2022-11-28"
PAGE_SIZE = 100
TIMEOUT_SECONDS = 15

Query = Mapping[str, str | int]
_Connection = HTTPRequestsConnectionClass | HTTPSRequestsConnectionClass

# At DEBUG, PyGithub logs whole replies, new tokens and private keys included.
logging.getLogger("github.Requester").setLevel(logging.INFO)

# PyGithub keeps a request's state on its connection, so no two threads or processes share one.
_open = threading.local()


def send(
    base_url: str,
    method: str,
    path: str,
    *,
    authorization: str | None = None,
    query: Query | None = None,
    body: object = None,
    write: bool | None = None,
    accept: str = "application/vnd.github+json",
    shown_as: str | None = None,
    on_reply: Callable[[Reply], None] | None = None,
) -> Reply:
    """Raises a GitHubError unless the reply is a success.

    `write` is for a POST that only reads; `shown_as` for a path that holds a secret.
    """
    if authorization and not (authorization.isascii() and authorization.isprintable()):
        message = "A GitHub token holds a line break or another character that no token has."
        raise RefusedError(message, Refusal.BAD_CREDENTIALS)
    write = method != "GET" if write is None else write
    request = f"{method} {shown_as or path}"
    headers = {"Accept": accept} | ({"Authorization": authorization} if authorization else {})
    requester, connection = _connect(base_url.rstrip("/"))
    try:
        status, reply_headers, content = requester.requestJson(
            method, path, dict(query or {}), headers, body, connection
        )
    except _DivertedError as diverted:
        raise _diversion(diverted.response, base_url, request) from None
    except requests.RequestException as error:
        # The exception's own text can quote a path or a header, so only its kind is kept.
        host = urlsplit(base_url).hostname
        message = f"No answer from {host} to {request} ({type(error).__name__})"
        raise unanswered(message, write=write) from None
    try:
        reply = Reply(status, reply_headers, json.loads(content) if content else None)
    except (RecursionError, ValueError):
        if status < 400:
            message = f"The answer to {request} is not JSON. Is GITHUB_API_URL right?"
            raise unanswered(message, write=write, status=status) from None
        reply = Reply(status, reply_headers, None)
    if on_reply:
        on_reply(reply)
    if status >= 400:
        raise failure(reply, request, write=write)
    return reply


def send_graphql(
    host: Host, body: object, *, authorization: str, on_reply: Callable[[Reply], None]
) -> Reply:
    """For queries only. The reply has `data`, in which whatever was not found is null."""
    try:
        reply = send(
            host.graphql_base,
            "POST",
            "/graphql",
            authorization=authorization,
            body=body,
            write=False,
            on_reply=on_reply,
        )
    except (NotFoundError, RefusedError, TransientError) as error:
        suspended = isinstance(error, RefusedError) and error.reason == Refusal.SUSPENDED
        if error.status in (400, 403, 404, 405, 410, 501) and not suspended:
            raise GraphQLUnavailableError(str(error), status=error.status) from None
        raise
    if failed := graphql_failure(reply):
        raise failed
    return reply


def pages(get: Callable[[Query], Reply], key: str | None = None, **query: str) -> Iterator[Any]:
    """Every item of a list, fetched as it is needed. `key` names a list inside an object."""
    following: Query | None = {**query, "per_page": PAGE_SIZE}
    while following:
        reply = get(following)
        yield from items(reply, key)
        following = next_query(reply)


def items(reply: Reply, key: str | None = None) -> list[Any]:
    found = reply.data.get(key) if key and isinstance(reply.data, dict) else reply.data
    if not isinstance(found, list):
        raise TransientError("GitHub sent something else in place of a list.", status=reply.status)
    return found


def next_query(reply: Reply) -> Query | None:
    """Only the query of the next page's link is taken, so a link cannot lead elsewhere."""
    for link in requests.utils.parse_header_links(reply.headers.get("link", "")):
        if link.get("rel") == "next":
            return dict(parse_qsl(urlsplit(link["url"]).query))
    return None


class _DivertedError(Exception):
    def __init__(self, response: requests.Response) -> None:
        self.response = response


def _stop_if_diverted(response: requests.Response, **_options: object) -> None:
    """Left alone, PyGithub follows a 301, takes a 307 for success and sleeps on a 202."""
    not_ready = response.status_code == 202 and response.request.method == "GET"
    if not_ready or 300 <= response.status_code < 400:
        response.close()
        raise _DivertedError(response)


def _diversion(response: requests.Response, base_url: str, request: str) -> Exception:
    status, location = response.status_code, response.headers.get("location", "")
    if status == 202:
        return TransientError(f"GitHub is not ready to answer {request}", status=status)
    if location.startswith(f"{base_url.rstrip('/')}/repositories/"):
        # Repositories are addressed by id, which a rename keeps. So this is an issue that was
        # transferred, and following it could carry private work into another repository.
        return NotFoundError(f"The target of {request} moved to another repository", status=status)
    message = f"GitHub redirected {request} ({status}). Check GITHUB_API_URL and GITHUB_WEB_URL."
    return RefusedError(message, Refusal.INVALID, status=status)


def _connect(base_url: str) -> tuple[Requester, _Connection]:
    known: dict[tuple[int, str], tuple[Requester, _Connection]] = vars(_open).setdefault("all", {})
    key = (os.getpid(), base_url)
    if key not in known:
        requester = Requester(
            auth=None,
            base_url=base_url,
            timeout=TIMEOUT_SECONDS,
            user_agent="Byline",
            per_page=PAGE_SIZE,
            verify=True,
            retry=None,
            pool_size=1,
            lazy=True,
            api_version=API_VERSION,
        )
        address = urlsplit(base_url)
        secure = address.scheme == "https"
        kind = HTTPSRequestsConnectionClass if secure else HTTPRequestsConnectionClass
        connection = kind(requester.hostname, address.port, pool_size=1)
        connection.session.hooks["response"].append(_stop_if_diverted)
        known[key] = requester, connection
    known[key][1].timeout = TIMEOUT_SECONDS
    return known[key]
