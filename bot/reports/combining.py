"""Makes one activity of several repositories', in which each person and each commit counts once."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change, Person, Repository
from bot.analysis.people.across import join_across
from bot.analysis.people.lookalikes import Lookalikes
from bot.indexing.history import RepositoryHistory
from bot.profile.inputs import Activity
from bot.profile.model import Summary
from bot.profile.wording import count, series

_MOST_IN_A_NAME = 3


class Joined(Struct, frozen=True):
    """One of a summary's repositories, with its people as the whole summary knows them."""

    history: RepositoryHistory  # in which whoever is hidden in one of the others is hidden too
    people: Mapping[str, Person]  # by their slug in this repository


def join(histories: Sequence[RepositoryHistory]) -> list[Joined]:
    """On the server a name alone joins nobody across repositories, as a commit can carry any."""
    if len(histories) == 1:
        return [Joined(histories[0], {each.slug: each for each in histories[0].people.everyone})]
    by_name = not histories[0].policy.doubts_trailers
    joined = join_across([history.people for history in histories], by_name=by_name)
    return [
        Joined(history.hiding(slug for slug, each in people.items() if each.is_hidden), people)
        for history, people in zip(histories, joined, strict=True)
    ]


def with_lookalikes(activity: Activity, joined: Sequence[Joined]) -> Activity:
    """Notes who may be the same person as each of the activity's people."""
    members = ((j.people[m.person.slug].slug, m) for j in joined for m in j.history.people.members)
    index = Lookalikes(members) if joined[1:] else joined[0].history.people.lookalikes
    changes = (*activity.changes, *activity.assisted)
    slugs = {person.slug for change in changes for person in (change.author, *change.coauthors)}
    return replace(activity, lookalikes={s: alike for s in slugs if (alike := index.of(s))})


def as_joined(activities: Sequence[Activity], joined: Sequence[Joined]) -> list[Activity]:
    """Each activity with the joined people, and without the commits that an earlier one holds."""
    if len(activities) == 1:
        return list(activities)
    seen: set[str] = set()
    return [_as_joined(a, each.people, seen) for a, each in zip(activities, joined, strict=True)]


def _as_joined(activity: Activity, people: Mapping[str, Person], seen: set[str]) -> Activity:
    def own(changes: Iterable[Change]) -> tuple[Change, ...]:
        return tuple(
            replace(
                change,
                author=people[change.author.slug],
                coauthors=tuple(people[each.slug] for each in change.coauthors),
                joined_by_name=tuple(people[each.slug] for each in change.joined_by_name),
            )
            for change in changes
            if change.sha not in seen
        )

    found = replace(
        activity,
        changes=own(activity.changes),
        previous=None if activity.previous is None else own(activity.previous),
        earlier=own(activity.earlier),
        late=own(activity.late),
        reviews=tuple(
            replace(r, reviewer=people[r.reviewer.slug], author=r.author and people[r.author.slug])
            for r in activity.reviews
        ),
        last_seen={people[slug].slug: day for slug, day in activity.last_seen.items()},
    )
    seen.update(change.sha for change in (*found.changes, *found.before, *found.late))
    return found


def combine(parts: Sequence[Activity]) -> Activity:
    """They are compared with the period before only if each of them can be."""
    if len(parts) == 1:
        return parts[0]

    def merged(field: str) -> tuple[Change, ...]:
        changes = chain.from_iterable(getattr(part, field) for part in parts)
        return tuple(sorted(changes, key=lambda change: change.commit.authored_at))

    last_seen: dict[str, date] = {}
    for slug, day in chain.from_iterable(part.last_seen.items() for part in parts):
        last_seen[slug] = max(day, last_seen.get(slug, day))
    is_compared = all(part.previous is not None for part in parts)
    return replace(
        parts[0],
        repository=_name_for([part.repository for part in parts]),
        parts=tuple(parts),
        changes=merged("changes"),
        previous=merged("previous") if is_compared else None,
        earlier=merged("earlier" if is_compared else "before"),
        late=merged("late"),
        reverts=merged("reverts"),
        assisted=merged("assisted"),
        reviews=tuple(review for part in parts for review in part.reviews),
        last_seen=last_seen,
        warnings=_warnings(parts),
        releases=(),
        running_month=min(filter(None, (part.running_month for part in parts)), default=None),
    )


def _warnings(parts: Sequence[Activity]) -> tuple[str, ...]:
    """Each warning once, with the name of every repository that it is about."""
    about: defaultdict[str, list[str]] = defaultdict(list)
    for part in parts:
        for text in part.warnings:
            about[text].append(part.repository.name)
    return tuple(
        f"{text} This holds for {series(names)}." if names[1:] else f"{names[0]}: {text}"
        for text, names in about.items()
    )


def noting_unread(summary: Summary, unread: int) -> Summary:
    """Says how many of an owner's repositories are missing from its summary."""
    if not unread:
        return summary
    note = f"This leaves out {count(unread, 'repository', 'repositories')} not read yet."
    return replace(summary, warnings=(*summary.warnings, note))


def _name_for(repositories: Sequence[Repository]) -> Repository:
    """Their owner if they have the same one, or else their own names."""
    owners = {
        Repository(each.name.rpartition("/")[0], each.url and each.url.rpartition("/")[0])
        for each in repositories
    }
    if len(owners) == 1 and (owner := owners.pop()).name:
        return owner
    names = [each.name for each in repositories]
    if len(names) > _MOST_IN_A_NAME:
        names[2:] = [f"{len(names) - 2:,} more"]
    return Repository(series(names))
