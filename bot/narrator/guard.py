"""Turns a model's reply into cited prose, or refuses it.

Each sentence may use the background and the work that it cites, and no other work. So a title
that holds orders for the model can at most get its own words printed, linked to its own commit.
"""

import re
from collections.abc import Iterator

from bot.errors import BylineError
from bot.narrator.facts import Facts, Work
from bot.narrator.vocabulary import (
    GENDERED,
    NUMBERS,
    PLAIN,
    PRAISE,
    QUANTITIES,
    stem,
    stems,
)
from bot.profile.sanitize import printable
from bot.profile.spans import Prose, Span

_LONGEST = 3000  # characters
_CITATION = re.compile(r" ?\[([0-9]{1,3})\]")
_SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?][”\"])) (?=[^a-z\[])")
_LINK_OR_MARKUP = re.compile(r"://|\bwww\.|@|#\d|[\[\]]|</?[a-z!]|^[#*-]", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]+")
_IDENTIFIER = re.compile(r"\b(?:\w++(?:[./]\w+)+|\w*(?:_|[^\W\d]\d|\d[^\W\d])\w*)")
_NUMBER = re.compile(r"(?<![\w.])\d+(?:[.,]\d+)*%?")
_COUNT = re.compile(
    r"(?<![\w.-])(\d[\d,]*) (?:(?:new|active|more|other|further|changed) )?(co-authored )?"
    r"(commit|feature|bug|fix|line|month|review|contributor|people|pull request)(?:e?s)?\b"
)
_SAME_THING = {"fix": "bug", "people": "contributor"}
_BARE_NAME = re.compile(r"\b(?:with|by|at|alongside) ([a-z-]+)(?= (?:and|on|to|in)\b|[.,;]|$)")
_ARTICLES = stems("a an the")
_JOINERS = stems("and then also in to for of with")


class UnfaithfulError(BylineError):
    """The reply says something that the facts do not."""


def checked(reply: str, facts: Facts) -> Prose:
    text = printable(reply.rpartition("</think>")[2]).replace("`", "").replace("**", "").strip()
    if not text or len(text) > _LONGEST:
        raise UnfaithfulError("It was empty, cut off or too long.")
    # Models like to cite after the full stop, and to cite several at once.
    text = re.sub(r"\[[0-9]+(?:, ?[0-9]+)+\]", lambda ids: re.sub(", ?", "][", ids[0]), text)
    text = re.sub(r"([.,;])((?: ?\[[0-9]+\])+)", r"\2\1", text)
    if not _CITATION.search(text):
        raise UnfaithfulError("It cited no work.")
    spans: list[Span] = []
    for sentence in _SENTENCE_END.split(text):
        _check(sentence, facts)
        spans += [Span(" "), *_spans(sentence, facts)]
    return tuple(span for span in spans[1:] if span.text)


def _check(sentence: str, facts: Facts) -> None:
    cited = [_work(number, facts) for number in _CITATION.findall(sentence)]
    words = _CITATION.sub("", sentence)
    if _LINK_OR_MARKUP.search(words):
        raise UnfaithfulError("It held a link, a mention or markup.")
    figures = (f"{number} {name}" for name, number in facts.figures.items())
    source = " ; ".join((facts.about, facts.background, *figures, *map(_described, cited)))
    _check_numbers(words, source)
    _check_words(words, source, cites=bool(cited))
    if any(work.reverted for work in cited) and "revert" not in words.lower():
        raise UnfaithfulError("It did not say that some work was reverted.")


def _work(number: str, facts: Facts) -> Work:
    if not 1 <= int(number) <= len(facts.work):
        raise UnfaithfulError(f"It cited [{number}], which is not in the facts.")
    return facts.work[int(number) - 1]


def _described(work: Work) -> str:
    return " ; ".join(filter(None, (work.what, work.kind, work.area, work.result, *work.by)))


def _check_numbers(words: str, source: str) -> None:
    known = _in_digits(source)
    said = _in_digits(words)
    allowed = {"1", *_numbers(known)}  # "one" is a pronoun too; as a count it is checked below
    if invented := _numbers(said) - allowed:
        raise UnfaithfulError(f"The number {min(invented)} is not in the facts.")
    if miscounted := _counts(said) - _counts(known):
        number, noun = min(miscounted)
        raise UnfaithfulError(f"The facts do not give {number} as the {noun} count.")


def _in_digits(text: str) -> str:
    return _WORD.sub(lambda word: NUMBERS.get(word[0].lower(), word[0]), text).lower()


def _numbers(text: str) -> set[str]:
    return {number.replace(",", "") for number in _NUMBER.findall(text)}


def _counts(text: str) -> set[tuple[str, str]]:
    return {
        (number.replace(",", ""), shared + _SAME_THING.get(noun, noun))
        for number, shared, noun in _COUNT.findall(text)
    }


def _check_words(words: str, source: str, *, cites: bool) -> None:
    known = _stems(source)
    identifiers = set(_IDENTIFIER.findall(source.casefold()))
    for name in _IDENTIFIER.findall(words.casefold()):
        if not _NUMBER.fullmatch(name) and not any(name in whole for whole in identifiers):
            raise UnfaithfulError(f"The name “{name}” is not in the facts.")
    if any(not c.isascii() and c not in source and c not in "‘’“”–—…" for c in words):
        raise UnfaithfulError("It held a character that is not in the facts.")
    bare_names = _BARE_NAME.findall(words)
    spelled = set(_WORD.findall(source.casefold()))
    for index, word in enumerate(_WORD.findall(re.sub("['’]s\\b", "", words))):
        root = stem(word)
        if word.lower() in GENDERED and word not in _WORD.findall(source):
            raise UnfaithfulError("It guessed a gender.")
        if index and word[0].isupper() and word.casefold() not in spelled and word != "A":
            raise UnfaithfulError(f"The name “{word}” is not in the facts.")
        if root in known or root in PLAIN or word.lower() in NUMBERS:
            continue
        if root in PRAISE or root in QUANTITIES:
            raise UnfaithfulError(f"The facts do not say “{word}”.")
        if not word.islower() or any(word in name.split("-") for name in bare_names):
            raise UnfaithfulError(f"The name “{word}” is not in the facts.")
        if not cites:
            raise UnfaithfulError(f"It said “{word}” in a sentence that cites nothing.")


def _stems(text: str) -> set[str]:
    return set(map(stem, _WORD.findall(text)))


def _spans(sentence: str, facts: Facts) -> Iterator[Span]:
    *pieces, tail = _CITATION.split(sentence)
    for clause, number in zip(pieces[::2], pieces[1::2], strict=True):
        work = _work(number, facts)
        if not _WORD.search(clause):
            # A second citation of one clause has no words to link, so it brings its own.
            yield from (Span(" ("), Span(work.what, facts.refs[work.id - 1], True), Span(")"))
            continue
        _check_credit(clause, work, facts)
        start = _start_of_claim(clause, work)
        yield Span(clause[:start], quoted=True)
        yield Span(clause[start:], facts.refs[work.id - 1], quoted=True)
    yield Span(tail, quoted=True)


def _check_credit(clause: str, work: Work, facts: Facts) -> None:
    people = {name for other in facts.work for name in other.by if name not in work.what}
    named = {name for name in people if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", clause)}
    if named and work.by and named.isdisjoint(work.by):
        raise UnfaithfulError(f"It gave the credit for [{work.id}] to someone else.")


def _start_of_claim(clause: str, work: Work) -> int:
    own = _stems(work.what)
    telling = own - PLAIN or own
    tokens = list(re.finditer(r"\S+", clause))
    first = next((at for at, token in enumerate(tokens) if _stems(token[0]) & telling), None)
    if first is None:
        raise UnfaithfulError(f"The words before [{work.id}] are not about that work.")
    # The link takes in the verb and article before the first telling word, and no more.
    while first and _stems(tokens[first - 1][0]) & (own | _ARTICLES) - _JOINERS:
        first -= 1
    return tokens[first].start()
