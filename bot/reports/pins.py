"""Pins: the work that a person chose as highlights of their profile."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.analysis.changes import Change, Person
from bot.profile.model import HIGHLIGHTS
from bot.reports.scope import Pin, Scope
from bot.store import pins

MOST_PINS = HIGHLIGHTS


def with_stored_pins(scope: Scope) -> Scope:
    """The scope with what its person pinned on GitHub, in its own repositories alone."""
    found: list[Pin] = []
    for history, person in scope.work:
        if person.account_id:
            with history.db.read() as connection:
                numbers = pins.of(connection, history.history_id, person.account_id)
            found += (Pin(history.repository.name, number) for number in numbers)
    return replace(scope, pins=tuple(found))


def credited_to(person: Person, changes: Iterable[Change]) -> list[Change]:
    """The changes that a person wrote or co-wrote, and that their profile may name."""
    return [
        change
        for change in changes
        if not change.author.is_hidden
        if any(each.slug == person.slug for each in (change.author, *change.coauthors))
    ]
