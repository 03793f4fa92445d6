"""Titles as clauses: "Add X and fix Y" becomes "added X and fixed Y".

A title that does not open with a verb that we know is quoted, never bent.
"""

import re

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.subjects import word_set
from bot.profile.prose import verbs

_ADVERBS = word_set("also always only just never now first further better auto")
# After these, the first word was a noun: "Export of models", "Import is slow".
_AFTER_A_NOUN = word_set(
    "of is are was were does doesn't should can can't cannot will has fails = -"
)
_CHANGE_NOUNS = word_set(
    """fix fixes update updates improvement improvements change changes cleanup cleanups support
    refactor refactoring tweaks enhancements implementation follow-ups"""
)
_ORDINARY = word_set(
    """a an the some all new more missing unused up out support for to in on and of with from initial
    basic broken old several test tests unit bug bugs typo typos error issue example examples docs
    documentation model default option build script"""
)
_TAKE_FOR = word_set("account check look prepare support wait optimize")
# Only a simple one: "Don't copy X, and log Y" would change its meaning.
_NEGATED = re.compile(r"(?:Don['’]?t|Do not) ([a-z]+)( (?!.*(?:[,;]| and | or )).+)")
_OPEN_A_NOVELTY = {"new": "new", "ability": "the ability", "option": "an option", "basic": "basic"}
_NAMES_A_CURE = re.compile(
    r"fix|^(?:better|more|proper|correct|improved|safer|no|not|don.?t|do|never|only|always)\b", re.I
)
_JOINT = re.compile(r"(,? and |,? & |, then |, but |, |; | \+ )([A-Za-z][a-z]+)(?= (\S+))")


class Clause(Struct, frozen=True, gc=False):
    verb: str  # in the past tense; empty where the title can only be quoted
    rest: str


def imperative(text: str) -> str | None:
    """ "Adding X" as "add X"; None unless the text opens with a verb."""
    opening = _opening(text)
    if opening is None:
        return None
    adverb, verb, rest = opening
    return " ".join(filter(None, (adverb, verb, rest)))


def clause(title: str, kind: Kind) -> Clause:
    if (negated := _NEGATED.match(title)) and verbs.base_form(negated[1], "the") == negated[1]:
        return Clause("stopped", verbs.gerund(negated[1]) + negated[2])
    opening = _opening(title)
    if opening is None or not opening[2]:
        return _of_a_noun_phrase(title, kind)
    adverb, verb, rest = opening
    if not rest.startswith(("“", '"')):
        rest = _JOINT.sub(_in_the_past, rest)
    if verb == "support" and not adverb:
        return Clause("added", f"support for {rest.removeprefix('for ')}")
    if verb == "fix":
        rest = rest.removeprefix("for ")
    return Clause(f"{adverb} {verbs.past(verb)}".strip(), rest)


def _opening(text: str) -> tuple[str, str, str] | None:
    """The adverb, the verb and what follows."""
    first, _, rest = text.partition(" ")
    adverb = first.lower()
    if adverb in _ADVERBS or (adverb.endswith("ly") and not verbs.base_form(adverb)):
        first, _, rest = rest.partition(" ")
    else:
        adverb = ""
    first = first.lower()
    following, _, tail = rest.partition(" ")
    lowered = following.lower()
    if first in verbs.JOINED and rest and lowered not in ("for", "of"):
        first, _, particle = verbs.JOINED[first].partition(" ")
        return adverb, first, f"{particle} {rest}".strip()
    verb = verbs.base_form(first, lowered)
    if verb is None or lowered in _AFTER_A_NOUN:
        return None
    if not verbs.is_plainly_a_verb(verb):
        names_a_change = rest.rpartition(" ")[2].lower() in _CHANGE_NOUNS
        if names_a_change or (lowered == "for" and verb not in _TAKE_FOR):
            return None
    elif first != verb and first.endswith("s") and lowered in ("to", "for", "in", "from", "and"):
        return None
    if following.istitle() and lowered in _ORDINARY:
        rest = f"{lowered} {tail}".strip()
    return adverb, verb, rest


def _in_the_past(joint: re.Match[str]) -> str:
    word, following = joint[2].lower(), joint[3].lower()
    verb = verbs.base_form(word, following)
    if verb is None or following in ("of", "for", "in", "and", "to"):
        return joint[0]
    has_object = following in ("a", "an", "the", "it", "them", "its")
    if not (has_object or verbs.is_plainly_a_verb(word) or verbs.is_seldom_a_noun(word)):
        return joint[0]
    # In "a flag to add and remove X" the second verb belongs to "to", and in "a crash when
    # adding and removing X" to "when".
    before = joint.string[: joint.start()].lower().split()
    if word.endswith("ing") and any(earlier.endswith("ing") for earlier in before):
        return joint[0]
    if len(before) > 1 and before[-2] == "to" and verbs.base_form(before[-1], "the"):
        return joint[0]
    link = joint[1].replace("&", "and").replace("+", "and")
    return link + ("added support for" if verb == "support" else verbs.past(verb))


def _of_a_noun_phrase(title: str, kind: Kind) -> Clause:
    head, _, last = title.rpartition(" ")
    first, _, tail = title.partition(" ")
    brief = 0 < len(head.split()) <= 4 and ":" not in head and head.isascii()
    if kind is Kind.FEATURE and tail and first.lower() in _OPEN_A_NOVELTY:
        return Clause("added", f"{_OPEN_A_NOVELTY[first.lower()]} {tail}")
    if kind is Kind.FEATURE and brief and last.lower() == "support":
        lowered = f"{first.lower()} {tail}" if first.lower() in _ORDINARY else title
        return Clause("added", lowered)
    names_a_fault = title.isascii() and not _NAMES_A_CURE.search(title)
    return Clause("fixed" if kind is Kind.FIX and names_a_fault else "", f"“{title}”")
