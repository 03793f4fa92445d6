"""With whom someone worked."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.changes import Change, Person, ReviewedPull
from bot.profile.prose.sentences import ALSO, Words, names, titled
from bot.profile.totals import Tally
from bot.profile.wording import count
from bot.profile.work_items import RankedWorkItem

_MOST_NAMES = 3


def with_whom(tally: Tally, assisted: Sequence[RankedWorkItem], subject: str) -> list[Words]:
    """Sentences. Their figures for co-authored commits and for reviews are those of the totals."""
    shared, coauthored = _shared(tally.authored), _coauthored(tally.coauthored, assisted)
    reviewed = _reviewed(tally.reviews)
    if shared and coauthored:
        # The same names would come twice.
        coauthored = f"co-authored {len(tally.coauthored):,} more"
        shared, coauthored = [shared, ", and ", coauthored], []
    sentences: list[Words] = [[subject, part] for part in (shared, coauthored) if part]
    return [*sentences, [subject, ALSO if sentences else "", reviewed] if reviewed else []]


def _shared(authored: Sequence[Change]) -> Words:
    shown = (change for change in authored if not change.author.is_hidden)
    shared = [c for c in shown if any(not person.is_hidden for person in c.coauthors)]
    partners = _most_often(person for change in shared for person in change.coauthors)
    if not partners:
        return []
    return [f"wrote {count(len(shared), 'commit')} with ", names(partners, _MOST_NAMES)]


def _coauthored(changes: Sequence[Change], ranked_items: Sequence[RankedWorkItem]) -> Words:
    if not changes:
        return []
    authors = _most_often(change.author for change in changes)
    company = [" with ", names(authors, _MOST_NAMES)] if authors else []
    if len(changes) == 1 and ranked_items:
        return ["co-authored ", titled(ranked_items[0]), company]
    example: Words = [", including ", titled(ranked_items[0])] if ranked_items else []
    return [f"co-authored {count(len(changes), 'commit')}", company, example]


def _reviewed(reviews: Sequence[ReviewedPull]) -> Words:
    if not reviews:
        return []
    shown = _most_often(review.author for review in reviews if review.author)
    everyone_named = {review.author for review in reviews} == set(shown)
    by = [" by " if everyone_named else ", including work by ", names(shown, _MOST_NAMES)]
    return [f"reviewed {count(len(reviews), 'pull request')}", by if shown else []]


def _most_often(people: Iterable[Person]) -> list[Person]:
    times = Counter(person for person in people if not (person.is_hidden or person.is_automation))
    return sorted(times, key=lambda person: (-times[person], person.name.casefold(), person.slug))
