"""Sentences made of spans, so that each claim keeps its citation."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import cycle, groupby

from bot.analysis.changes import Person
from bot.analysis.words import word_set
from bot.profile import areas
from bot.profile.prose.clauses import Clause, clause
from bot.profile.sanitize import public
from bot.profile.spans import Prose, Ref, Span
from bot.profile.wording import count
from bot.profile.work_items import RankedWorkItem

Words = str | Span | Sequence["Words"]

# The verbs that several titles can share, with the form that they then take if it differs.
_SHARED_VERBS = dict.fromkeys(
    word_set("added contributed enabled fixed implemented improved introduced removed updated"), ""
) | {"contributed the fix": "contributed the fixes"}
_DIGITS = dict(
    zip(
        "123456789",
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine"),
        strict=True,
    )
)
ALSO = Span("also ")
_AS_WELL_AS = Span(", as well as ")
_UNFINISHED = re.compile(r", | (?:and|for|to|in|on|of|with|when|from|if|by) ")
_PLACES = {
    areas.CI: "CI",
    areas.DOCUMENTATION: "the documentation",
    areas.TESTS: "the tests",
    areas.TRANSLATIONS: "the translations",
}


def prose(*paragraphs: Iterable[Words]) -> Prose:
    """Each paragraph is a list of sentences without their full stops. Empty ones are left out."""
    spans: list[Span] = []
    for paragraph in paragraphs:
        gap = "\n\n"
        for sentence in _varied(filter(None, map(_spans, paragraph))):
            first, *rest = sentence
            if first.ref or not first.quoted:
                first = Span(_as_an_opening(first.text), first.ref, first.quoted)
            stop = "" if sentence[-1].text.endswith(("…", "?", "!", ".")) else "."
            spans += [Span(gap if spans else ""), first, *rest, Span(stop)]
            gap = " "
    merged: list[Span] = []
    for ours, alike in groupby(spans, key=lambda span: not (span.ref or span.quoted)):
        run = list(alike)
        merged += [Span("".join(span.text for span in run))] if ours else run
    return tuple(span for span in merged if span.text)


def _as_an_opening(text: str) -> str:
    first, space, rest = text.partition(" ")
    first = _DIGITS.get(first, first)
    return first[:1].upper() + first[1:] + space + rest


def _varied(sentences: Iterable[list[Span]]) -> Iterator[list[Span]]:
    """No "also" in two sentences running, and not "as well as" every time."""
    links = cycle((_AS_WELL_AS, Span(", along with "), Span(", and ")))
    after_also = False
    for sentence in sentences:
        kept = [span for span in sentence if not (after_also and span is ALSO)]
        after_also = any(span is ALSO for span in kept)
        yield [next(links) if span is _AS_WELL_AS else span for span in kept]


def listed(parts: Sequence[Words]) -> Words:
    """As in "a, b and c", with heavier marks where the parts hold an "and" or a comma."""
    if len(parts) < 2:
        return parts
    texts = ["".join(span.text for span in _spans(part)) for part in parts]
    comma, last = ", ", " and "
    if len(parts) == 2 and any(", and " in text for text in texts):
        last = "; "
    elif len(parts) > 2 and any(", " in text for text in texts):
        comma, last = "; ", "; and "
    elif any(" and " in text or ", " in text or len(text) > 60 for text in texts):
        last = ", and "
    return [*([part, comma] for part in parts[:-2]), parts[-2], last, parts[-1]]


def cited_in(words: Words) -> set[Ref]:
    return {span.ref for span in _spans(words) if span.ref}


def name(person: Person) -> Span:
    return Span(public(person.name), quoted=True)


def names(people: Sequence[Person], most: int) -> Words:
    """With no "1 other", which is no shorter than the name."""
    shown = list(dict.fromkeys(map(name, people)))
    if len(shown) <= most + 1:
        return listed(shown)
    return listed([*shown[:most], count(len(people) - most, "other")])


def place(area: str) -> Span:
    """The slash shows that "render" or "ignore" is a folder."""
    if area in _PLACES:
        return Span(_PLACES[area])
    return Span(area if "/" in area or " " in area else f"{area}/", quoted=True)


def titled(ranked: RankedWorkItem) -> Span:
    return Span(f"“{ranked.item.title}”", ranked.ref, quoted=True)


def work_done(features: int, fixes: int, others: int = 0) -> Words:
    """Such as "3 features and 1 fix"; nothing if there is none."""
    counts = ((features, "feature"), (fixes, "fix"), (others, "other change"))
    return listed([count(number, noun) for number, noun in counts if number])


def did(ranked_items: Sequence[RankedWorkItem]) -> Words:
    """What these work items did, as a predicate: "added A and B, and fixed C"."""
    by_verb: dict[str, list[tuple[Clause, RankedWorkItem]]] = {}
    for ranked in ranked_items:
        said = clause(ranked.item.title, ranked.item.kind, brief=len(ranked_items) > 1)
        shares = said.verb in _SHARED_VERBS and not said.is_compound
        shares = shares and not said.rest.startswith(("up ", "out ", "to ", "back ", "for "))
        by_verb.setdefault(said.verb if shares else ranked.ref.sha, []).append((said, ranked))
    return listed([_with_one_verb(group) for group in by_verb.values()])


def _with_one_verb(group: list[tuple[Clause, RankedWorkItem]]) -> Words:
    verb = group[0][0].verb
    if len(group) > 1:
        verb = _SHARED_VERBS[verb] or verb
    texts = [said.rest for said, _ in group]
    if all(text.startswith("support for ") for text in texts):
        texts[1:] = [text.removeprefix("support ") for text in texts[1:]]
    parts = [
        _cited(text if index else f"{verb} {text}", ranked)
        for index, (text, (_, ranked)) in enumerate(zip(texts, group, strict=True))
    ]
    # In "a fix for A in B and C", the C would be read as a second B.
    if len(parts) == 2 and _UNFINISHED.search(texts[0]) and not texts[1].startswith(("for ", "“")):
        return [parts[0], _AS_WELL_AS, parts[1]]
    return listed(parts)


def _cited(text: str, ranked: RankedWorkItem) -> Words:
    item = ranked.item
    words: list[Words] = [Span(text, ranked.ref, quoted=True)]
    if item.reverted:
        words += [" (", Span("later reverted", item.reverted_by), ")"]
    elif item.result and item.result not in text:
        words += [", reporting ", Span(item.result, quoted=True)]
    return words


def _spans(words: Words) -> list[Span]:
    if isinstance(words, str):
        return [Span(words)] if words else []
    if isinstance(words, Span):
        return [words] if words.text else []
    return [span for part in words for span in _spans(part)]
