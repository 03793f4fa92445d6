"""Names that their bearers have given up."""

from collections import defaultdict
from collections.abc import Iterable

from bot.analysis.facts import Identity
from bot.analysis.people.addresses import is_weak_address
from bot.analysis.people.aliases import Sighting
from bot.analysis.people.names import full_name_key, tidy, words_of


def former_names(sightings: Iterable[Sighting]) -> dict[Identity, Identity]:
    """Each full name that an address stopped committing under, with the one that it took up.

    Names that are used side by side, as on two machines, replace nothing. Nor does a new spelling
    of the same name, or a part of it.
    """
    spans: defaultdict[str, dict[Identity, tuple[int, int]]] = defaultdict(dict)
    for seen in sightings:
        author = seen.signature.author
        if full_name_key(tidy(author.name)) and not author.name.islower():
            known = spans[author.email.lower()]
            first, last = known.get(author, (seen.first_seen, seen.last_seen))
            known[author] = min(first, seen.first_seen), max(last, seen.last_seen)
    found = {}
    for email, known in spans.items():
        if len(known) < 2 or is_weak_address(email):
            continue
        began, newest = max((first, who) for who, (first, _) in known.items())
        words = set(words_of(tidy(newest.name)))
        for who, (_, last) in known.items():
            if last < began and not words <= set(words_of(who.name)):
                found[who] = newest
    return found
