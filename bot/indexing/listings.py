"""The lists behind the figures, built from ledgers and kept until those change."""

from collections.abc import Sequence

from bot.analysis.changes import Person
from bot.analysis.period import Period
from bot.indexing.gathering import gather_activity, gather_contribution
from bot.indexing.ledger import Ledger
from bot.indexing.views import cached_view
from bot.profile.listings import CommitList, ListedReview, list_commits, list_reviews


def load_commits(ledger: Ledger, period: Period) -> CommitList:
    def build() -> CommitList:
        return list_commits(gather_activity(ledger, period))

    return cached_view([ledger], "commits", period, CommitList, build)


def load_reviews(sources: Sequence[tuple[Ledger, Person]], period: Period) -> list[ListedReview]:
    """Those given and those received, newest first."""
    found = [review for source in sources for review in _reviews(*source, period)]
    return sorted(found, key=lambda review: (review.day, review.number or 0), reverse=True)


def _reviews(ledger: Ledger, person: Person, period: Period) -> list[ListedReview]:
    def build() -> list[ListedReview]:
        hidden = [each for each in ledger.people.everyone if each.is_hidden]
        theirs = {c.pull.number for each in hidden for c in ledger.changes(each) if c.pull}
        return list_reviews(gather_contribution(ledger, person, period), hidden, theirs)

    return cached_view([ledger], f"reviews {person.slug}", period, list[ListedReview], build)
