"""The parts of GitHub's answers that Byline uses. Times are seconds since the epoch."""

from msgspec import Struct

from bot.analysis.facts import Account, PullRequest, Review


class AppInfo(Struct, frozen=True):
    id: int
    slug: str
    name: str
    organization: str | None  # None where a person owns the App
    permissions: dict[str, str]
    events: tuple[str, ...]


class HookConfig(Struct, frozen=True):
    url: str
    has_secret: bool


class Delivery(Struct, frozen=True):
    """One attempt to send an event. A redelivery has a new id and the same GUID."""

    id: int
    guid: str
    event: str
    delivered_at: int
    status_code: int
    redelivery: bool

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


class InstallationInfo(Struct, frozen=True):
    id: int
    account: Account
    suspended: bool
    created_at: int
    permissions: dict[str, str]


class RepositoryInfo(Struct, frozen=True):
    id: int
    full_name: str
    private: bool
    fork: bool
    archived: bool
    disabled: bool
    has_issues: bool
    default_branch: str
    pushed_at: int | None


class Comment(Struct, frozen=True):
    id: int
    body: str
    ours: bool


class Issue(Struct, frozen=True):
    """An issue, or the conversation of a pull request."""

    number: int
    body: str
    ours: bool
    locked: bool
    is_pull: bool


class Pull(Struct, frozen=True):
    request: PullRequest
    updated_at: int
    merge_sha: str | None  # None until merged: before that, GitHub names a throwaway test merge
    commit_count: int | None  # lists and review events leave it out
    base_branch: str
    reviews: tuple[Review, ...] = ()


class PullPage(Struct, frozen=True):
    """Most recently updated first. `cursor` leads to the next page, if there is one."""

    pulls: tuple[Pull, ...]
    cursor: str | None


class Gist(Struct, frozen=True):
    id: str
    description: str
    files: dict[str, str | None]  # None where GitHub sent no text, or only part of it
    created_at: int


class Quota(Struct, frozen=True):
    resource: str
    remaining: int
    reset_at: int
