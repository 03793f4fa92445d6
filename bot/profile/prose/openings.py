"""Whether a title opens with a verb, which "Export of models" and "Cache fixes" do not."""

import re

from msgspec import Struct

from bot.analysis.facts import Kind
from bot.analysis.words import word_set
from bot.profile.prose import verbs

JOINT = re.compile(r",? (?:and|&|\+|then|but) |[,;] ")
# Words that have a capital only because the title does.
ORDINARY = word_set(
    """a an the some all new more missing unused up out support for to in on and of with from
    initial basic broken old several test tests unit bug bugs typo typos error issue example
    examples docs documentation model default option build script"""
)
_ALSO_ADJECTIVES = word_set("first further better auto early nightly")
_ADVERBS = _ALSO_ADJECTIVES | word_set("also always only just never now")
_AFTER_A_NOUN = word_set(
    "of is are was were does doesn't should can can't cannot will has fails = - +"
)
_CHANGE_NOUNS = word_set(
    """fix fixes update updates improvement improvements change changes cleanup cleanups support
    refactor refactoring tweaks enhancements implementation follow-ups"""
)
_FAULT_NOUNS = word_set("regression bug bugs issue issues crash working broken")
_TAKE_FOR = word_set("account check look prepare support wait optimize")
# Before "to" and a verb, these are the thing that was added: "Hook to run the linter".
_TOOLS = word_set("check filter guard hook pass patch transform")


class Opening(Struct, frozen=True, gc=False):
    adverb: str
    verb: str  # the imperative, whichever form the title has
    rest: str

    @property
    def text(self) -> str:
        return " ".join(filter(None, (self.adverb, self.verb, self.rest)))


def opening_of(text: str, kind: Kind | None = None) -> Opening | None:
    first, _, rest = text.partition(" ")
    adverb = first.lower()
    if adverb in _ADVERBS or (adverb.endswith("ly") and not verbs.base_form(adverb)):
        first, _, rest = rest.partition(" ")
    else:
        adverb = ""
    first = first.lower()
    if first == "re":
        first, _, rest = f"re-{rest}".partition(" ")
    following, _, tail = rest.partition(" ")
    lowered = following.lower()
    if first in verbs.JOINED and rest and lowered not in ("for", "of"):
        first, _, particle = verbs.JOINED[first].partition(" ")
        return Opening(adverb, first, f"{particle} {rest}".strip())
    verb = verbs.base_form(first, lowered)
    if verb is None or _is_a_noun(first, verb, rest.lower(), kind):
        return None
    # "Better fill rendering"
    sure = verbs.is_plainly_a_verb(verb) or verbs.is_seldom_a_noun(verb)
    if adverb in _ALSO_ADJECTIVES and not sure:
        return None
    if following.istitle() and lowered in ORDINARY:
        rest = f"{lowered} {tail}".strip()
    return Opening(adverb, verb, rest)


def in_the_imperative(text: str) -> str:
    """Unless a second verb would then disagree, as in "Added A and removed B"."""
    action = opening_of(text)
    if action is None:
        return text
    if not text.lower().startswith(f"{action.adverb} {action.verb} ".lstrip()):
        for part in JOINT.split(f" {action.rest}")[1:]:
            word = part.partition(" ")[0].lower()
            if verbs.base_form(word) not in (None, word):
                return text
    return action.text


def _is_a_noun(word: str, verb: str, rest: str, kind: Kind | None) -> bool:
    following, last = rest.partition(" ")[0], rest.rpartition(" ")[2]
    if following in _AFTER_A_NOUN:
        return True
    if verbs.is_plainly_a_verb(verb):
        # "Fixes for the docs", "Refactoring in the parser"
        inflected = word != verb and word.endswith(("s", "ing"))
        return inflected and following in ("to", "for", "in", "from", "and")
    if following == "to" and verb in _TOOLS and len(words := rest.split()) > 1:
        return verbs.base_form(words[1], "the") == words[1]
    if following == "for":
        return verb not in _TAKE_FOR
    if verbs.is_seldom_a_noun(verb) or verb == "support":
        return False
    if kind is Kind.FIX and " fix in " in rest:
        return True
    return last in _CHANGE_NOUNS or (kind is Kind.FIX and last in _FAULT_NOUNS)
