"""Whom a comment or a gist names, recorded so that it can be taken back when they hide."""

import html
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.people.aliases import digest_of
from bot.analysis.people.directory import People, own_names
from bot.analysis.people.names import name_parts, possible_name_parts
from bot.indexing.history import RepositoryHistory
from bot.profile.model import Profile, Summary
from bot.profile.sanitize import INVISIBLE
from bot.store.disclosures import Disclosure

# In place of a slug: the output holds what its person never agreed to, and has to be posted anew.
WITHOUT_CONSENT = "!"
_DIGEST = "#"  # starts a slug that stands for one name and address

_WORD = re.compile(r"[^\W_]+")
_LINK_TARGET = re.compile(r"\]\(http[^)\s]*\)")
_SHORTEST_BARE_NAME = 5  # a shorter one, such as "Max", is also a word


def disclosures_of(
    histories: Sequence[RepositoryHistory],
    shown: Profile | Summary,
    text: str,
    quality: Sequence[tuple[RepositoryHistory, Person]] = (),
) -> set[Disclosure]:
    """The repositories behind the text, and everybody whom it names or whose work it shows."""
    written = INVISIBLE.sub("", html.unescape(_LINK_TARGET.sub("]", text)))
    text = written.casefold()
    words = _WORD.findall(text)
    if isinstance(shown, Profile):
        # A comment has room for few of the network. The others' hiding need not disturb it.
        letters = "".join(words)
        closest = tuple(
            each
            for each in shown.network.closest
            if each.coauthored or "".join(_words(each.person.name))[:12] in letters
        )
        shown = replace(shown, network=replace(shown.network, closest=closest))
    named = set(_people_in(shown))
    found = {Disclosure(history.history_id) for history in histories}
    for history in histories:
        there = [find_person(history, person.account_id, person.slug) for person in named]
        in_full = set(_named_in_titles(history, text, words))
        # The "Jo" of "Jo Park" says nothing of Jo Doe.
        names = sorted((person.name for person in in_full), key=len, reverse=True)
        rest = re.sub("|".join(rf"\b{re.escape(name)}\b" for name in names), "", written)
        people = (*there, *in_full, *named_in_part(history, rest))
        found.update(of_people(history, (each for each in people if each and not each.is_hidden)))
    return found | {
        Disclosure(history.history_id, person.slug, person.account_id, person.name, quality=True)
        for history, person in quality
    }


def of_people(history: RepositoryHistory, people: Iterable[Person]) -> Iterator[Disclosure]:
    """Also each identity of theirs that has no account, since it may turn out another person's."""
    for person in people:
        yield Disclosure(history.history_id, person.slug, person.account_id, person.name)
        for each in history.people.member(person).spellings:
            if each.by_name or not person.account_id:
                yield Disclosure(history.history_id, _DIGEST + digest_of(each.identity))


def find_person(history: RepositoryHistory, account_id: int | None, slug: str) -> Person | None:
    if slug.startswith(_DIGEST):
        return history.people.by_digest(slug.removeprefix(_DIGEST))
    return history.people.by_account(account_id) if account_id else history.people.by_slug(slug)


def named_in_part(history: RepositoryHistory, text: str) -> Iterator[Person]:
    """Those whose first name, surname or login the text holds, as a mask would find it."""
    by_part = _parts_of(history.people)
    for word in {word for _, word in possible_name_parts(text)}:
        yield from by_part.get(word, ())


@lru_cache(maxsize=16)
def _parts_of(people: People) -> dict[str, list[Person]]:
    found = defaultdict(list)
    for member in (each for each in people.members if not each.person.is_automation):
        for part in name_parts(own_names(member)):
            found[part].append(member.person)
    return dict(found)


def _named_in_titles(
    history: RepositoryHistory, text: str, words: Sequence[str]
) -> Iterator[Person]:
    """Somebody else's commit may name them."""
    by_first_word, spaced = _names_of(history.people), f" {' '.join(words)} "
    vocabulary = set(words)
    for word in vocabulary:
        for parts, name, person in by_first_word.get(word, ()):
            is_there = vocabulary.issuperset(parts) and f" {' '.join(parts)} " in spaced
            if is_there and (len(name) >= _SHORTEST_BARE_NAME or f"@{name.casefold()}" in text):
                yield person


@lru_cache(maxsize=16)
def _names_of(people: People) -> dict[str, list[tuple[list[str], str, Person]]]:
    """Kept, so that a push does not cost more with every contributor."""
    found = defaultdict(list)
    for person in (each for each in people.everyone if not each.is_automation):
        for name in filter(None, (person.name, person.login)):
            if parts := _words(name):
                found[parts[0]].append((parts, name, person))
    return dict(found)


def _words(name: str) -> list[str]:
    """What is left of a name however it is escaped."""
    return _WORD.findall(name.partition("@")[0].casefold())


def _people_in(value: object) -> Iterator[Person]:
    """Walks the whole model, so that a field added to it cannot name someone unrecorded."""
    if isinstance(value, Person):
        yield value
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            yield from _people_in(getattr(value, name))
    elif isinstance(value, tuple):
        for member in value:
            yield from _people_in(member)
