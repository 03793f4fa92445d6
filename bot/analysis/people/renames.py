"""Names that their bearers have given up."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from bot.analysis.facts import Identity
from bot.analysis.people.addresses import is_weak_address
from bot.analysis.people.aliases import Sighting
from bot.analysis.people.names import full_name_key, tidy, words_of

_YEAR = 365 * 86_400


def former_names(sightings: Sequence[Sighting]) -> dict[Identity, Identity]:
    """Each full name that an address stopped committing under, with the one that it took up.

    Names that are used side by side, as on two machines, replace nothing until one has rested for a
    year. Nor does a new spelling of the same name, or a part of it. A trailer can show a former
    name, but never a new one.
    """
    authored = _spans((seen.signature.author, seen) for seen in sightings)
    credited = _spans((who, seen) for seen in sightings for who in seen.signature.coauthors)
    found = {}
    for email, own in authored.items():
        known = credited[email] | own
        if len(known) < 2 or is_weak_address(email):
            continue
        began, newest = max((first, who) for who, (first, _) in own.items())
        words = set(words_of(tidy(newest.name)))
        alone_since = max(began, own[newest][1] - _YEAR)
        for who, (_, last) in known.items():
            if last < alone_since and not words <= set(words_of(who.name)):
                found[who] = newest
    return found


def _spans(
    uses: Iterable[tuple[Identity, Sighting]],
) -> defaultdict[str, dict[Identity, tuple[int, int]]]:
    """When each full name was first and last used, by its address."""
    spans: defaultdict[str, dict[Identity, tuple[int, int]]] = defaultdict(dict)
    for who, seen in uses:
        if full_name_key(tidy(who.name)) and not who.name.islower():
            known = spans[who.email.lower()]
            first, last = known.get(who, (seen.first_seen, seen.last_seen))
            known[who] = min(first, seen.first_seen), max(last, seen.last_seen)
    return spans
