"""The parts of GitHub's JSON that Byline uses, decoded alike from the API and from webhooks.

Times are seconds since the epoch.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, TypeVar

from github.GithubObject import CompletableGithubObject, GithubObject
from msgspec import Meta, Struct, ValidationError, convert, field

from bot.analysis.facts import Account, PullRequest, Review
from bot.analysis.messages import stored_description
from bot.github.errors import PayloadError

T = TypeVar("T")
Number = Annotated[int, Meta(ge=0, le=2**63 - 1)]

SUBMITTED_REVIEW_STATES = frozenset({"approved", "changes_requested", "commented", "dismissed"})


def decode(kind: type[T], source: object, name: str) -> T:
    """Decodes JSON or a PyGithub object. `name` is what a PayloadError calls it."""
    if isinstance(source, CompletableGithubObject):
        # Its own `raw_data` would fetch each item of a list again.
        source = super(CompletableGithubObject, source).raw_data
    elif isinstance(source, GithubObject):
        source = source.raw_data
    try:
        return convert(_normalized(source), kind)
    except ValidationError as error:
        cause = re.sub(
            r"Object missing required field `(\w+)`", r"it lacks the field '\1'", f"{error}"
        )
        raise PayloadError(f"GitHub's {name} is malformed: {cause}.") from None


def decode_each(kind: type[T], sources: Iterable[object], name: str) -> Iterator[T]:
    return (decode(kind, source, name) for source in sources)


def _normalized(value: Any, key: str = "") -> Any:
    """Drops empty fields, reads times, and removes characters that a database would refuse."""
    if isinstance(value, dict):
        return {name: _normalized(v, name) for name, v in value.items() if v not in (None, {})}
    if isinstance(value, list):
        return [_normalized(item) for item in value if item is not None]
    if not isinstance(value, str):
        return value
    if key.endswith("_at"):  # Push events give seconds where everything else gives ISO 8601.
        with suppress(OverflowError, ValueError):
            return int(datetime.fromisoformat(value).timestamp())
    return value.replace("\0", "").encode(errors="replace").decode()


class Identified(Struct, frozen=True):
    id: Number


class User(Identified, frozen=True):
    """A person, a bot, an organisation or an enterprise, which has a slug and no login."""

    login: str = ""
    slug: str = ""
    type: str = ""

    def __post_init__(self) -> None:
        if not (self.login or self.slug):
            raise ValueError("it lacks the field 'login'")

    @property
    def account(self) -> Account:
        return Account(self.id, self.login or self.slug, self.type == "Bot")


def account_of(user: User | None) -> Account | None:
    """A deleted or unlinked user comes as null, as {}, or as the shared account "ghost"."""
    return user.account if user and user.login != "ghost" else None


class AppInfo(Identified, frozen=True):
    slug: str
    name: str
    owner: User
    events: tuple[str, ...] = ()
    permissions: dict[str, str] = {}

    @property
    def organization(self) -> str | None:
        return self.owner.login if self.owner.type == "Organization" else None


class HookConfig(Struct, frozen=True):
    url: str = ""
    secret: str = ""  # GitHub shows only asterisks


class Delivery(Identified, frozen=True):
    """One attempt to send an event. A redelivery has a new id and the same GUID."""

    guid: str
    event: str
    delivered_at: Number
    redelivery: bool
    status_code: int = 0  # 0 where nothing answered

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


class InstallationInfo(Identified, frozen=True):
    owner: User = field(name="account")
    created_at: Number
    suspended_at: Number | None = None
    permissions: dict[str, str] = {}


class RepositoryInfo(Identified, frozen=True):
    full_name: str
    default_branch: str
    marked_private: bool = field(name="private", default=True)
    visibility: str = "public"
    fork: bool = False
    archived: bool = False
    disabled: bool = False
    has_issues: bool = True
    pushed_at: Number | None = None

    @property
    def private(self) -> bool:
        """An enterprise's internal repositories count as private."""
        return self.marked_private or self.visibility != "public"


class Authored(Struct, frozen=True, kw_only=True):
    body: str = ""
    user: User | None = None
    performed_via_github_app: Identified | None = None
    ours: bool = False  # set by the client that read it


class Comment(Authored, frozen=True):
    id: Number
    created_at: Number = 0
    updated_at: Number = 0
    issue_url: str = ""


class Issue(Authored, frozen=True):
    """An issue, or the conversation of a pull request."""

    number: Number
    locked: bool = False
    pull_request: dict[str, Any] | None = None

    @property
    def is_pull(self) -> bool:
        return self.pull_request is not None


class Label(Struct, frozen=True):
    name: str


class Branch(Struct, frozen=True):
    ref: str


class Pull(Struct, frozen=True):
    number: Number
    updated_at: Number
    base: Branch
    title: str = ""
    body: str = ""
    user: User | None = None
    labels: tuple[Label, ...] = ()
    merged_at: Number | None = None
    merge_commit_sha: str | None = None
    commit_count: Number | None = field(name="commits", default=None)  # not in lists or reviews
    reviews: tuple[Review, ...] = ()

    @property
    def request(self) -> PullRequest:
        labels = tuple(label.name for label in self.labels)
        author, description = account_of(self.user), stored_description(self.body)
        return PullRequest(self.number, self.title, author, labels, self.merged_at, description)

    @property
    def base_branch(self) -> str:
        return self.base.ref

    @property
    def merge_sha(self) -> str | None:
        """None until it is merged: before that, GitHub names a throwaway test merge."""
        return (self.merge_commit_sha or None) if self.merged_at else None


class PullPage(Struct, frozen=True):
    """Most recently updated first. `cursor` leads to the next page, if there is one."""

    pulls: tuple[Pull, ...]
    cursor: str | None


class PullReview(Identified, frozen=True):
    state: str
    user: User | None = None
    submitted_at: Number | None = None


def submitted(reviews: Iterable[PullReview], pull_number: int) -> tuple[Review, ...]:
    """Leaves out the reviews that are still pending, or whose author is gone."""
    return tuple(
        Review(review.id, pull_number, reviewer, review.submitted_at)
        for review in reviews
        if review.state.lower() in SUBMITTED_REVIEW_STATES
        if review.submitted_at and (reviewer := account_of(review.user))
    )


class GistFile(Struct, frozen=True):
    content: str | None = None
    truncated: bool = False


class Gist(Struct, frozen=True):
    id: str
    created_at: Number
    description: str = ""
    contents: dict[str, GistFile] = field(name="files", default={})

    @property
    def files(self) -> dict[str, str | None]:
        """The text of each file; None where GitHub sent none, or only part of it."""
        return {name: None if f.truncated else f.content for name, f in self.contents.items()}


class Quota(Struct, frozen=True):
    resource: str
    remaining: int
    reset_at: int  # by this machine's clock
