"""What a profile and a summary are built from. Changes run oldest first and hold no repeats."""

from collections.abc import Mapping
from datetime import date

from msgspec import Struct

from bot.analysis.changes import Change, Person, Repository, ReviewedPull
from bot.analysis.period import Period
from bot.analysis.ranges import Range
from bot.analysis.releases import Release


class Contribution(Struct, frozen=True):
    """One person's work in one repository."""

    repository: Repository
    person: Person
    timezone: str = "UTC"
    authored: tuple[Change, ...] = ()
    coauthored: tuple[Change, ...] = ()
    reverts: tuple[Change, ...] = ()  # anyone's reverts of their work, at any date
    reviews_given: tuple[ReviewedPull, ...] = ()
    reviews_received: tuple[ReviewedPull, ...] = ()
    shared_files: tuple[tuple[Person, int], ...] = ()  # who else changed their files; how many
    shared_paths: tuple[tuple[Person, frozenset[str]], ...] = ()  # and which
    organisations: tuple[tuple[str, tuple[Person, ...]], ...] = ()  # mail domain; the others there
    others: tuple[Person, ...] = ()  # everyone else who contributed to the repository
    lookalikes: tuple[Person, ...] = ()  # those of them who may be this person
    hidden: tuple[Person, ...] = ()  # in any of the profile's repositories; titles may name them
    absent: frozenset[str] = frozenset()  # the slugs of those with no commit in the period
    warnings: tuple[str, ...] = ()
    earlier: tuple[Change, ...] = ()  # theirs, in the month before the period; never counted
    pins: frozenset[str | int] = frozenset()  # full shas and pull request numbers to highlight
    running_month: str | None = None  # the month that it is now, in the repository's zone
    range: Range | None = None
    paths: tuple[str, ...] = ()

    @property
    def has_work(self) -> bool:
        return bool(self.authored or self.coauthored or self.reviews_given)


class Hidden(Struct, frozen=True):
    """What the lists of one repository's pull requests must not show."""

    people: tuple[Person, ...]  # also those who have only reviewed, or opened a pull request
    pulls: frozenset[int]  # the merged ones that they opened or wrote a part of


class Activity(Struct, frozen=True):
    """Everyone's work over one period, automation's included, in one repository or several."""

    repository: Repository
    period: Period
    timezone: str = "UTC"
    changes: tuple[Change, ...] = ()
    reviews: tuple[ReviewedPull, ...] = ()
    previous: tuple[Change, ...] | None = None  # the period before, if the two can be compared
    last_seen: Mapping[str, date] = {}  # by slug: their latest work before the period
    lookalikes: Mapping[str, frozenset[str]] = {}  # by slug: those who may be the same person
    late: tuple[Change, ...] = ()  # landed in the period, but written in an earlier month
    warnings: tuple[str, ...] = ()
    earlier: tuple[Change, ...] = ()  # the month before `previous`, or else before the period
    reverts: tuple[Change, ...] = ()  # those made after the period
    hidden: tuple[Person, ...] = ()  # everyone who is hidden, since others' titles may name them
    releases: tuple[Release, ...] = ()  # those made in the period, oldest first
    running_month: str | None = None  # the month that it is now, in the repository's zone
    range: Range | None = None
    earlier_tags: frozenset[str] = frozenset()  # of the releases up to the range's start
    paths: tuple[str, ...] = ()
    parts: "tuple[Activity, ...]" = ()  # each repository's own, if there are several
    organisations: Mapping[str, str] = {}  # by slug, the domain of each person who has one
    organisation: str | None = None  # the one that it is narrowed to
    assisted: tuple[Change, ...] = ()  # outsiders' commits that its people co-wrote

    @property
    def by_repository(self) -> "tuple[Activity, ...]":
        return self.parts or (self,)

    @property
    def before(self) -> tuple[Change, ...]:
        return (*self.earlier, *(self.previous or ()))
