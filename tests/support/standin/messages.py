"""Requests, responses, refusals and routes."""

import json
import re
from dataclasses import dataclass, field
from datetime import UTC, datetime
from urllib.parse import parse_qsl, urlencode

API_PREFIX = "/api/v3"


@dataclass
class Request:
    """`path` has no API prefix. `actor` is "app", "installation:ID", "user:LOGIN" or None."""

    method: str
    path: str
    area: str  # rest, graphql, git or web
    query: dict
    headers: object
    body: bytes
    at: float
    actor: str | None = None
    token: object = field(default=None, repr=False)
    response: "Response | None" = field(default=None, repr=False)
    fault: str | None = None

    @property
    def status(self):
        return self.response.status if self.response else None

    @property
    def json(self):
        try:
            return json.loads(self.body) if self.body else {}
        except ValueError:
            raise ApiError(400, "Problems parsing JSON") from None

    @property
    def form(self):
        if "json" in self.headers.get("Content-Type", ""):
            return self.json
        return dict(parse_qsl(self.body.decode()))

    @property
    def version(self):
        return self.headers.get("X-GitHub-Api-Version", "2022-11-28")

    @property
    def is_minting(self):
        return self.path.endswith("/access_tokens")

    @property
    def is_write(self):
        """A write that people would see, unlike the App's own housekeeping."""
        return self.area == "rest" and self.method != "GET" and not self.path.startswith("/app")


@dataclass
class Response:
    """`data` is JSON, text for a page, or an iterator of bytes."""

    status: int = 200
    data: object = None
    headers: dict = field(default_factory=dict)


class ApiError(Exception):
    def __init__(self, status, message, headers=None, **more):
        body = {"message": message, "documentation_url": "/docs", "status": str(status), **more}
        self.response = Response(status, body, headers or {})


def not_found():
    return ApiError(404, "Not Found")


def invalid(resource, name, message):
    problem = {"resource": resource, "code": "custom", "field": name, "message": message}
    return ApiError(422, "Validation Failed", errors=[problem])


def redirect(url, status=302, **query):
    query = {name: value for name, value in query.items() if value is not None}
    return Response(status, None, {"Location": f"{url}?{urlencode(query)}" if query else url})


def route(method, template, handler):
    """In a template, <name> is a path segment and <#name> a number."""
    pattern = re.sub(r"<#(\w+)>", r"(?P<\1_>\\d+)", template)
    pattern = re.sub(r"(?<!P)<(\w+)>", r"(?P<\1>[^/]+)", pattern)
    return method, re.compile(pattern), handler


def dispatch(routes, github, request, path, *context):
    for method, pattern, handler in routes:
        if method == request.method and (found := pattern.fullmatch(path)):
            arguments = {
                name.removesuffix("_"): int(value) if name.endswith("_") else value
                for name, value in found.groupdict().items()
            }
            answer = handler(github, request, *context, **arguments)
            return answer if isinstance(answer, Response) else Response(200, answer)
    raise not_found()


def page_size(github, request):
    return min(int(request.query.get("per_page", 30)), github.largest_page)


def next_link(github, request, **position):
    query = urlencode({**request.query, **position})
    return {"Link": f'<{github.api_url}{request.path}?{query}>; rel="next"'}


def paged(github, request, found, shape, key=None):
    size, page = page_size(github, request), int(request.query.get("page", 1))
    data = [shape(item) for item in found[(page - 1) * size : page * size]]
    headers = next_link(github, request, page=page + 1) if page * size < len(found) else {}
    return Response(200, {"total_count": len(found), key: data} if key else data, headers)


def iso(seconds):
    if seconds is None:
        return None
    return datetime.fromtimestamp(int(seconds), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def epoch(moment):
    """Seconds, or ISO 8601, which is read as UTC unless it says otherwise."""
    if not isinstance(moment, str):
        return moment
    parsed = datetime.fromisoformat(moment)
    return parsed.replace(tzinfo=parsed.tzinfo or UTC).timestamp()


def changed_since(request, found):
    since = epoch(request.query.get("since", 0))
    return [item for item in found if int(item.updated_at) >= since]
