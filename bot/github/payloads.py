"""Reads GitHub's JSON, from the REST API or a webhook, into values."""

from collections.abc import Callable
from datetime import datetime
from functools import wraps
from typing import Any, Concatenate, ParamSpec, TypeVar

from bot.analysis.facts import Account, PullRequest, Review
from bot.errors import InputError
from bot.github import values

Json = dict[str, Any]
P = ParamSpec("P")
T = TypeVar("T")

SUBMITTED_REVIEW_STATES = frozenset({"approved", "changes_requested", "commented", "dismissed"})


class PayloadError(InputError):
    """The JSON is not what GitHub documents."""


def reader(read: Callable[Concatenate[Any, P], T]) -> Callable[Concatenate[Any, P], T]:
    """Turns the faults that a wrong shape causes into a PayloadError."""

    @wraps(read)
    def checked(data: Any, /, *args: P.args, **kwargs: P.kwargs) -> T:
        what = read.__name__.strip("_").replace("_", " ")
        try:
            return read(data, *args, **kwargs)
        except KeyError as error:
            raise PayloadError(f"GitHub's {what} lacks the field {error}.") from None
        except (AttributeError, OverflowError, TypeError, ValueError) as error:
            raise PayloadError(f"GitHub's {what} is malformed: {error}.") from None

    return checked


def text(value: object) -> str:
    """Null reads as empty. NUL and lone surrogates go, since a database would refuse them."""
    if value is None:
        return ""
    if not isinstance(value, str):
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value.replace("\0", "").encode(errors="replace").decode()


def number(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value < 2**63:
        raise TypeError("expected a whole number")
    return value


def timestamp(value: Any) -> int:
    """Some events give seconds since the epoch where the API gives ISO 8601."""
    if isinstance(value, str):
        return int(datetime.fromisoformat(value).timestamp())
    return number(value)


def optional_timestamp(value: Any) -> int | None:
    return None if value is None else timestamp(value)


@reader
def account(data: Json) -> Account:
    # An enterprise, which can own an App or an installation, has a slug and no login.
    login = text(data["slug" if "slug" in data and "login" not in data else "login"])
    return Account(number(data["id"]), login, data.get("type") == "Bot")


def optional_account(data: Json | None) -> Account | None:
    """A deleted or unlinked user comes as null, as {}, or as the shared account "ghost"."""
    found = account(data) if data else None
    return None if found and found.login == "ghost" else found


@reader
def app(data: Json) -> values.AppInfo:
    owner = data.get("owner") or {}
    return values.AppInfo(
        id=number(data["id"]),
        slug=text(data["slug"]),
        name=text(data["name"]),
        organization=text(owner["login"]) if owner.get("type") == "Organization" else None,
        permissions=dict(data["permissions"]),
        events=tuple(data["events"]),
    )


@reader
def hook_config(data: Json) -> values.HookConfig:
    return values.HookConfig(text(data.get("url")), bool(data.get("secret")))


@reader
def delivery(data: Json) -> values.Delivery:
    return values.Delivery(
        id=number(data["id"]),
        guid=text(data["guid"]),
        event=text(data["event"]),
        delivered_at=timestamp(data["delivered_at"]),
        status_code=data["status_code"] or 0,
        redelivery=bool(data["redelivery"]),
    )


@reader
def installation(data: Json) -> values.InstallationInfo:
    return values.InstallationInfo(
        id=number(data["id"]),
        account=account(data["account"]),
        suspended=data.get("suspended_at") is not None,
        created_at=timestamp(data["created_at"]),
        permissions=dict(data.get("permissions") or {}),
    )


@reader
def repository(data: Json) -> values.RepositoryInfo:
    return values.RepositoryInfo(
        id=number(data["id"]),
        full_name=text(data["full_name"]),
        # Only an outright "not private" makes a repository public.
        private=data["private"] is not False or data.get("visibility", "public") != "public",
        fork=bool(data.get("fork")),
        archived=bool(data.get("archived")),
        disabled=bool(data.get("disabled")),
        has_issues=bool(data.get("has_issues", True)),
        default_branch=text(data["default_branch"]),
        pushed_at=optional_timestamp(data.get("pushed_at")),
    )


@reader
def comment(data: Json, ours: bool) -> values.Comment:
    return values.Comment(number(data["id"]), text(data.get("body")), ours)


@reader
def issue(data: Json, ours: bool) -> values.Issue:
    return values.Issue(
        number=number(data["number"]),
        body=text(data.get("body")),
        ours=ours,
        locked=bool(data.get("locked")),
        is_pull="pull_request" in data,
    )


@reader
def pull(data: Json) -> values.Pull:
    merged_at = optional_timestamp(data.get("merged_at"))
    return values.Pull(
        request=PullRequest(
            number=number(data["number"]),
            title=text(data["title"]),
            author=optional_account(data["user"]),
            labels=tuple(text(label["name"]) for label in data.get("labels") or ()),
            merged_at=merged_at,
        ),
        updated_at=timestamp(data["updated_at"]),
        merge_sha=(text(data.get("merge_commit_sha")) or None) if merged_at else None,
        commit_count=number(data["commits"]) if "commits" in data else None,
        base_branch=text(data["base"]["ref"]),
    )


@reader
def review(data: Json, pull_number: int) -> Review | None:
    """None for a review that is still pending, or whose author is gone."""
    state = text(data["state"]).lower()
    reviewer = optional_account(data["user"])
    if state not in SUBMITTED_REVIEW_STATES or not reviewer or not data.get("submitted_at"):
        return None
    return Review(number(data["id"]), pull_number, reviewer, timestamp(data["submitted_at"]))


@reader
def gist(data: Json) -> values.Gist:
    return values.Gist(
        id=text(data["id"]),
        description=text(data.get("description")),
        files={
            name: None if file.get("truncated") else file.get("content")
            for name, file in data["files"].items()
            if file
        },
        created_at=timestamp(data["created_at"]),
    )


@reader
def identifier(data: Json) -> int:
    return number(data["id"])
