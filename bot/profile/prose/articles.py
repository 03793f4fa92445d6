"""The articles that commit titles leave out: "added a retry option", "fixed a crash"."""

import re

from bot.analysis.words import word_set

_FAULTS = word_set(
    "bug crash deadlock error exception issue leak mistake problem race regression typo"
)
_COUNTABLE = word_set(
    """adapter argument backend badge benchmark button chapter check class command component config
    converter decorator delegate demo dependency dialog endpoint example field file flag form
    framework function guide handler helper hook interface job kernel library link loader menu
    method module note op operator option package page panel parameter parser pass pipeline plugin
    property recipe runner script section service setting shader shortcut suite table target
    template test tool tutorial unittest utility visitor warning workflow wrapper"""
)
_INTRODUCING = word_set("add create implement introduce provide")
_ALTERING = word_set("fix improve refactor remove rewrite simplify update delete")
_DETERMINERS = word_set(
    """a all an and another any back each every for from in its more my no of on one or our out some
    support that the their this three to two up with"""
)
_NOUN_PHRASE = re.compile(
    r"(.+?)(?= (?:for|to|in|on|of|with|when|from|that|about|as|by|at|caused|using|if|\()|$)"
)
_LONGEST_PHRASE = 5


def with_article(verb: str, rest: str) -> str:
    """Only before a short phrase that ends in a noun known to need one."""
    phrase = _NOUN_PHRASE.match(rest)
    words = phrase[1].split() if phrase else []
    lowered = [word.lower() for word in words]
    if not words or len(words) > _LONGEST_PHRASE or not _DETERMINERS.isdisjoint(lowered):
        return rest
    if not rest[0].isalpha() or any(word.endswith((",", "'s", ":")) for word in words):
        return rest
    head = lowered[-1]
    if verb == "fix" and head in _FAULTS:
        return f"{_indefinite(words[0])} {rest}"
    if verb in _INTRODUCING and head in _COUNTABLE:
        return f"{_indefinite(words[0])} {rest}"
    return f"the {rest}" if verb in _ALTERING and head in _COUNTABLE else rest


def _indefinite(word: str) -> str:
    """Or "the" before a name or an abbreviation, whose sound the spelling does not give."""
    if not re.fullmatch(r"(?:[a-z]{0,2}[aeiou]|s[cpt]r|sch|thr|[cdst]y)[a-z-]*", word):
        return "the"
    return "an" if re.match(r"[aei]|o(?!ne)|u(?!ni|s[ae]|ti|rl|i$)", word) else "a"
