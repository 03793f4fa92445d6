"""The lists behind the figures, built from histories and kept until those change."""

from collections.abc import Sequence

from bot.analysis.changes import Person
from bot.analysis.period import Period
from bot.indexing.history import RepositoryHistory
from bot.profile.listings import CommitList, ListedReview, list_commits, list_reviews
from bot.reports.gathering import gather_activity, gather_contribution
from bot.reports.views import cached_view


def load_commits(history: RepositoryHistory, period: Period) -> CommitList:
    def build() -> CommitList:
        return list_commits(gather_activity(history, period))

    return cached_view([history], "commits", period, CommitList, build)


def load_reviews(
    sources: Sequence[tuple[RepositoryHistory, Person]], period: Period
) -> list[ListedReview]:
    """Those given and those received, newest first."""
    found = [review for source in sources for review in _reviews(*source, period)]
    return sorted(found, key=lambda review: (review.day, review.number or 0), reverse=True)


def _reviews(history: RepositoryHistory, person: Person, period: Period) -> list[ListedReview]:
    def build() -> list[ListedReview]:
        hidden = [each for each in history.people.everyone if each.is_hidden]
        theirs = {c.pull.number for each in hidden for c in history.changes(each) if c.pull}
        return list_reviews(gather_contribution(history, person, period), hidden, theirs)

    return cached_view([history], f"reviews {person.slug}", period, list[ListedReview], build)
