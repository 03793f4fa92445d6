"""Reads from the stored histories what a profile or a summary of a scope is built from."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import date

from msgspec.structs import replace

from bot.analysis.changes import Change, Person, ReviewedPull
from bot.analysis.facts import PullRequest
from bot.analysis.period import ALL_TIME, Period, day_of, month_of
from bot.analysis.ranges import tags_up_to
from bot.git.diffs import SWEEPING_FILES
from bot.indexing.history import RepositoryHistory
from bot.profile.inputs import Activity, Contribution, Hidden
from bot.reports.combining import as_joined, combine, join, with_lookalikes
from bot.reports.organisations import with_organisations
from bot.reports.scope import Scope
from bot.store import pulls, signatures
from bot.store.commits import Selection
from bot.store.pulls import ReviewRecord

_NOT_IN_PATHS = "No commit of this period touches those paths."


def gather_contributions(scope: Scope) -> list[Contribution]:
    """The work of the scope's person, in each of its repositories."""
    hidden = _hidden_people(scope)
    return [_contribution(scope.narrow(each), person, scope, hidden) for each, person in scope.work]


def _hidden_people(scope: Scope) -> tuple[Person, ...]:
    """Of all its repositories, and also those who have only reviewed or opened a pull request."""
    everyone = (each for history in scope.repositories for each in history.people.everyone)
    return tuple(each for each in everyone if each.is_hidden and each not in scope.people)


def _contribution(
    history: RepositoryHistory, person: Person, scope: Scope, hidden: tuple[Person, ...]
) -> Contribution:
    people, period = history.people, scope.period
    found = history.select(history.selection(person, period.widened(1)))
    theirs = [change for change in found if change.author.slug == person.slug]
    authored = [change for change in theirs if change.day in period]
    member = people.member(person)
    with history.db.read() as connection:
        given = pulls.reviews_by(connection, history.history_id, member.account_ids)
        numbers = _pulls_of(theirs)
        received = pulls.reviews_of(connection, history.history_id, member.account_ids, numbers)
    if given and (scope.range or scope.paths):
        inside = _pulls_of(history.changes(None, period))
        given = [record for record in given if record.pull in inside]
    if scope.range or scope.paths:
        received = [record for record in received if record.pull in numbers]
    others = tuple(other for other in people.contributors if other.slug != person.slug)
    absent, shared = _absent(history, others, period), _shared_paths(history, person, authored)
    shared = tuple((other, paths) for other, paths in shared if other.slug not in absent)
    colleagues = (
        (domain, tuple(p for p in others if domain in people.member(p).organisations))
        for domain in member.organisations
    )
    alike = history.people.lookalikes.of(person.slug)
    return Contribution(
        repository=history.repository,
        person=person,
        timezone=history.config.timezone,
        authored=tuple(authored),
        coauthored=tuple(c for c in found if c.author.slug != person.slug and c.day in period),
        earlier=tuple(change for change in theirs if change.day not in period),
        reverts=tuple(history.reverts_of(found)),
        reviews_given=_reviewed(history, given, period),
        reviews_received=tuple(
            review
            for review in _reviewed(history, received, period)
            if review.reviewer.slug != person.slug
        ),
        shared_files=tuple((other, len(paths)) for other, paths in shared),
        shared_paths=shared,
        # Nobody else uses a personal domain, and naming it would all but give the address away.
        organisations=tuple((domain, there) for domain, there in colleagues if there),
        others=others,
        lookalikes=tuple(other for other in others if other.slug in alike),
        hidden=hidden,
        absent=absent,
        warnings=history.warnings_for(authored, person),
        pins=frozenset(pin.ref for pin in scope.pins if pin.repository == history.repository.name),
        running_month=history.this_month(),
        range=scope.range.range if scope.range else None,
        paths=scope.paths,
    )


def _pulls_of(changes: Iterable[Change]) -> set[int]:
    return {change.pull.number for change in changes if change.pull}


def _absent(history: RepositoryHistory, people: Iterable[Person], period: Period) -> frozenset[str]:
    if period == ALL_TIME and not history.narrowing.range:
        return frozenset()
    seen = history.last_seen(history.selection(None, period))
    return frozenset(p.slug for p in people if p.slug not in seen)


def gather_hidden(scope: Scope) -> list[Hidden]:
    """Who and what is hidden in each of the scope's repositories."""
    if not scope.people:
        scope = replace(scope, repositories=tuple(j.history for j in join(scope.repositories)))
    found, everyone_hidden = [], _hidden_people(scope)
    for index, history in enumerate(scope.repositories):
        people = history.people
        hidden = tuple(each for each in people.everyone if each.is_hidden)
        views = {history, scope.narrow(history)}  # a range may reach beyond the default branch
        numbers = _pulls_of(c for each in hidden for view in views for c in view.changes(each))
        if hidden and scope.people:
            accounts = {number for each in hidden for number in people.member(each).account_ids}
            theirs = (change.pull for change in history.changes(scope.people[index], scope.period))
            numbers.update(p.number for p in theirs if p and p.author and p.author.id in accounts)
        found.append(Hidden((*hidden, *everyone_hidden), frozenset(numbers)))
    return found


def gather_activity(scope: Scope) -> Activity:
    """Everyone's work in the scope's repositories."""
    joined = join(scope.repositories)
    scope = replace(scope, repositories=tuple(scope.narrow(each.history) for each in joined))
    hidden = _hidden_people(scope)
    parts = as_joined([_activity(history, scope, hidden) for history in scope.repositories], joined)
    return with_lookalikes(combine(with_organisations(parts, joined, scope.organisation)), joined)


def _activity(history: RepositoryHistory, scope: Scope, hidden: tuple[Person, ...]) -> Activity:
    period = scope.period
    start, end = period.epoch_range(history.config.zone)
    is_month = period.month is not None
    found = history.select(history.selection(None, period.with_before.widened(1)))
    changes = [change for change in found if change.day in period]
    before = [change for change in found if change.day not in period]
    has_ended = month_of(period.until or date.max) < history.this_month()
    compared = period.before if has_ended and not history.is_partial else None
    with history.db.read() as connection:
        if scope.range or scope.paths:
            reviews = pulls.reviews_of(connection, history.history_id, (), _pulls_of(changes))
        else:
            reviews = pulls.reviews_within(connection, history.history_id, start, end)
    later = Selection(authored=(end, None), only_reverts=True)
    releases = history.releases.within(start, end)
    within = scope.range.range if scope.range else None
    seen = _seen_before(history, start)
    is_left_out = scope.paths and not changes and len(scope.repositories) > 1
    return Activity(
        repository=history.repository,
        period=period,
        timezone=history.config.timezone,
        changes=tuple(changes),
        reviews=_reviewed(history, reviews, period),
        previous=None if compared is None else tuple(c for c in before if c.day in compared),
        earlier=tuple(c for c in before if compared is None or c.day not in compared),
        last_seen=seen,
        late=tuple(history.select(history.late_selection(period))) if is_month else (),
        reverts=() if end is None else tuple(history.select(later)),
        hidden=hidden,
        warnings=(*history.warnings_for(changes), *([_NOT_IN_PATHS] if is_left_out else [])),
        running_month=history.this_month(),
        releases=tuple(r for r in releases if not within or r.tag == within.end),
        range=within,
        earlier_tags=tags_up_to(within.start_sha if within else None, history.releases.ordered),
        paths=scope.paths,
    )


def _seen_before(history: RepositoryHistory, start: int | None) -> dict[str, date]:
    """Who had worked anywhere in the repository before the range or the period."""
    if within := history.narrowing.range:
        return history.last_seen(Selection(shas=within.before))
    return {} if start is None else history.last_seen(Selection(authored=(None, start)))


def _reviewed(
    history: RepositoryHistory, records: Iterable[ReviewRecord], period: Period
) -> tuple[ReviewedPull, ...]:
    dated = [(record, day_of(record.first_at, history.config.zone)) for record in records]
    dated = [(record, day) for record, day in dated if day in period]
    if not dated:
        return ()
    with history.db.read() as connection:
        known = pulls.load(connection, history.history_id, {record.pull for record, _ in dated})
    found: dict[tuple[int, str], ReviewedPull] = {}
    for record, day in dated:
        pull = known[record.pull][0] if record.pull in known else PullRequest(record.pull)
        reviewer = history.people.by_account(record.reviewer_id)
        author = history.people.by_account(pull.author.id) if pull.author else None
        # A reply on one's own pull request is a review to GitHub.
        if reviewer and not reviewer.is_automation and reviewer != author:
            review = ReviewedPull(history.repository, pull, reviewer, author, day)
            found.setdefault((pull.number, reviewer.slug), review)
    return tuple(found.values())


def _shared_paths(
    history: RepositoryHistory, person: Person, authored: Sequence[Change]
) -> tuple[tuple[Person, frozenset[str]], ...]:
    focused = (change for change in authored if len(change.commit.files) <= SWEEPING_FILES)
    paths = {file.path for change in focused for file in change.files}
    with history.db.read() as connection:
        touching = signatures.touching(connection, history.history_id, paths)
    shared: dict[Person, set[str]] = defaultdict(set)
    for key, touched in touching.items():
        credited = history.people.credited(key)
        if credited and not credited[0].is_automation and credited[0].slug != person.slug:
            shared[credited[0]].update(touched)
    found = ((other, frozenset(touched)) for other, touched in shared.items())
    return tuple(sorted(found, key=lambda entry: (-len(entry[1]), entry[0].slug)))
