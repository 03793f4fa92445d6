"""The lists behind a repository's totals, and behind a person's count of reviews."""

from collections.abc import Collection, Sequence
from datetime import date

from msgspec import Struct

from bot.analysis.changes import Person, Repository, ReviewedPull
from bot.analysis.facts import Kind
from bot.analysis.period import Period
from bot.analysis.reverts import undone
from bot.analysis.work_items import join_shared
from bot.profile.build import line_of
from bot.profile.hidden import Mask
from bot.profile.inputs import Activity, Contribution
from bot.profile.model import CommitLine, Totals
from bot.profile.sanitize import public
from bot.profile.summary import work_of
from bot.profile.totals import Tally


class ListedCommit(Struct, frozen=True, array_like=True, gc=False):
    line: CommitLine
    author: Person
    part_of: Kind | None  # the kind of its work item; automation's commits are in none


class CommitList(Struct, frozen=True, tag=True):
    repository: Repository
    period: Period
    timezone: str
    totals: Totals  # of commits, lines and work; hidden people's too, though they are not listed
    commits: tuple[ListedCommit, ...]  # newest first
    warnings: tuple[str, ...]


class ListedReview(Struct, frozen=True, array_like=True, gc=False):
    day: date
    repository: str
    is_given: bool
    other: Person | None = None  # whose pull request they reviewed, or who reviewed theirs
    number: int | None = None  # None for a hidden person's pull request
    title: str = ""


def list_commits(activity: Activity) -> CommitList:
    changes = activity.changes
    items = join_shared(work_of(activity)[0])
    part_of = {change.sha: item.kind for item in items for change in item.changes}
    reverts = [change for change in changes if change.kind is Kind.REVERT]
    mask = Mask(activity.hidden, changes, undone(changes, reverts))
    listed = (
        ListedCommit(line_of(change, change.author, mask), change.author, part_of.get(change.sha))
        for change in reversed(changes)
        if not change.author.is_hidden
    )
    return CommitList(
        repository=activity.repository,
        period=activity.period,
        timezone=activity.timezone,
        totals=Tally(changes, items=items).totals(),
        commits=tuple(listed),
        warnings=activity.warnings,
    )


def list_reviews(
    work: Contribution, hidden: Sequence[Person], hidden_pulls: Collection[int]
) -> list[ListedReview]:
    """Lists reviews given and received. `hidden_pulls` landed a hidden person's commits."""
    mask = Mask(hidden, (), {})

    def listed(review: ReviewedPull, other: Person | None, *, is_given: bool) -> ListedReview:
        pull, start = review.pull, (review.day, review.repository.name, is_given)
        if (review.author and review.author.is_hidden) or pull.number in hidden_pulls:
            return ListedReview(*start, None if other and other.is_hidden else other)
        return ListedReview(*start, other, pull.number, mask.pull_title(public(pull.title)))

    received = (review for review in work.reviews_received if not review.reviewer.is_hidden)
    return [
        *(listed(review, review.author, is_given=True) for review in work.reviews_given),
        *(listed(review, review.reviewer, is_given=False) for review in received),
    ]
