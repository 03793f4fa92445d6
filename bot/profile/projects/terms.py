"""The words and phrases by which titles are related."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache

from bot.analysis.words import action_of, word_set

_LONGEST_PHRASE = 4
TOKEN = re.compile(r"(?:--|[$@.])?\w+(?:(?:::|[-./'’])\w+)*[+#]*(?:\(\))?|[^\s'\"‘’“”]")
PART = re.compile(r"[^\W_]+")
IDENTIFIER = re.compile(r"\w_\w|::|^--")
_PROPER = re.compile(r".[A-Z]|[A-Za-z]\d")
FILE_NAME = re.compile(r"(?:[^\W_]|-){0,80}[_/][\w/-]{0,200}\.[a-z]{1,4}")

_ONLY_A_FILE = re.compile(r"(?i:updat|modif|edit|chang|creat)\w{1,4} [\w./-]{1,200}\.\w{1,4}")
_CONSTANT = re.compile(r"[A-Z\d]+_[A-Z\d_]+")
_ONLY_A_NUMBER = re.compile(r"(?i:fix|clos|resolv)\w{0,3} (?:issue )?#\d+(?:[.,] |$)")
# Nobody would hand these in.
_UNFIT = re.compile(r"fuck|\b(?:shit|crap|damn|wtf\b|initial commit|(?:pr|review) comments$)", re.I)

ARTICLES = word_set("a an the")
PREPOSITIONS = word_set("for in of on with from via")
# These join or qualify phrases, so no phrase runs across one. "someone" stands for a hidden name.
FUNCTION_WORDS = (ARTICLES | PREPOSITIONS) | word_set(
    """to at by as into onto over under after before during between within without through across
    against per about and or but nor so than then if when while where which that this these those
    it its their our we you i is are was were be been being has have had do does did not no don't
    doesn't can can't cannot should must will may also only just now again instead even still up
    down out off back all any some each every both more less most other another same such too very
    using use uses used vs etc along around like longer once until since because upon someone
    inside outside above below behind beyond"""
)
# What was done, or what was wrong: a phrase ends before one of these.
CHANGE_WORDS = word_set(
    """add added adding fix fixed fixing update updated updating change remove removed removing
    improve improved improvement make allow enable disable implement implementation introduce
    support supported refactor refactoring cleanup clean tweak bump upgrade rename move avoid handle
    handling ensure prevent work working bug bugfix issue problem error failure fail failing crash
    panic leak regression typo warning test testing doc documentation readme changelog comment new
    old initial missing broken wrong incorrect invalid unused unnecessary redundant minor small
    better proper correct various several multiple few part wip followup follow
    feat enh tst chore"""
)
# Any project's titles hold these, so sharing one says nothing.
_COMMON_WORDS = word_set(
    """access action api app arg argument array attribute backend base based basic behavior
    behaviour block body bool buffer build builder cache call callback case char character check ci
    class cli client code column command common compatibility compile compiler condition config
    configuration connection constant content context core count create custom data debug default
    dep dependency description detail dev dir directory empty entry env environment event example
    exception export extra false feature field file first flag folder format formatting full func
    function general generic get global header helper http id import include index info init input
    instance int integration interface internal item json key label last length level lib library
    limit line link lint list load loading local log logging logic long main max memory message
    metadata method min mode model module name non none null number object one op operation operator
    option optional order output package page param parameter parse parsing pass path pattern
    performance pr print process project property public py python query race range read reference
    release request response result return rule run runtime script section server set setting setup
    simple single size source spec specific start state static status step string struct style
    system table target task template text time tool true two type unit url usage user util utility
    validation value variable version view window workflow wrapper write
    benchmark bit hook need rfc edge corner review"""
)
# These say that something was done, and not to what.
_VAGUE_WORDS = word_set(
    """further misc miscellaneous stuff thing docfix hotfix quickfix fixup init commit usage
    repetition duplication code tidy polish nit adjustment enhancement correction modification
    simplification optimization progress little bit
    much closer almost nearly quick first draft lot mess huge big giant missing forgotten
    prototype file cut infrastructure initial manual trivial remaining additional easy"""
)
_NAMING_ACTIONS = ("add", "offer", "fix", "guard", "improve", "remove")


class Strength(IntEnum):
    """How sure it is that two titles with a term in common are about one thing."""

    WORD = 1  # "sniper"
    NAME = 2  # "DoRA"
    PHRASE = 3  # "tensor view", of which one word is distinctive
    SPECIFIC = 4  # "weight conversion", "modules_to_save"


def terms_of(title: str) -> dict[str, Strength]:
    """The distinctive words and phrases of a title, in lower case and in the singular."""
    found: dict[str, Strength] = {}
    tokens = TOKEN.findall(title)
    # An ordinary first word is most often the verb.
    if tokens and not is_proper(tokens[0]):
        del tokens[0]
    for start, end in phrases_in(tokens):
        if end - start == 1:
            found |= terms_of_token(tokens[start])
        elif distinctive := sum(1 for token in tokens[start:end] if terms_of_token(token)):
            strength = Strength.SPECIFIC if distinctive > 1 else Strength.PHRASE
            found[key_of(tokens[start:end])] = strength
    return found


def names_something(title: str) -> bool:
    """False of "Further improvement", and of "Rename to count", whose one noun could be any."""
    if FILE_NAME.fullmatch(title) or _ONLY_A_FILE.fullmatch(title) or _CONSTANT.fullmatch(title):
        return False
    if _ONLY_A_NUMBER.match(title) or _UNFIT.search(title):
        return False
    action = action_of(title) if title[:1].isascii() else None
    tokens = TOKEN.findall(title)[1 if action else 0 :]
    words = [singular(token.lower()) for token in tokens if is_content(token)]
    words = [word for word in words if word not in _VAGUE_WORDS]
    if len(words) == 1 and words[0] in _COMMON_WORDS:
        return action in _NAMING_ACTIONS or "support" in title.lower()
    return bool(words)


def is_a_place_in(title: str, term: str) -> bool:
    """Whether a term only says where, as "night mode" does in "Show depths in night mode"."""
    what, _, where = title.partition(" in ")
    return term in terms_of(f"in {where}") and term not in terms_of(what)


def words_of(title: str) -> set[str]:
    """All but those that only join the others."""
    return {singular(word) for word in title.lower().split() if word not in FUNCTION_WORDS}


def phrases_in(tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start and the end of each short run of content words."""
    first = 0
    for end, token in enumerate(tokens, 1):
        if is_content(token):
            for start in range(max(first, end - _LONGEST_PHRASE), end):
                yield start, end
        else:
            first = end


@lru_cache(maxsize=1 << 14)
def terms_of_token(token: str) -> dict[str, Strength]:
    """A compound such as "toggle-raw" gives its parts too."""
    parts = PART.findall(token)
    found = {
        singular(part.lower()): Strength.NAME if _PROPER.search(part) else Strength.WORD
        for part in parts
        if _is_distinctive(part.lower())
    }
    if len(parts) > 1 and IDENTIFIER.search(token):
        found[_key_of_token(token)] = Strength.SPECIFIC
    elif len(parts) > 1 and found:
        found[_key_of_token(token)] = Strength.NAME
    return found


def _is_distinctive(word: str) -> bool:
    if len(word) < 3 or word.lstrip("v")[:1].isdigit() or word.endswith("ly"):
        return False
    return is_content(word) and singular(word) not in _COMMON_WORDS


@lru_cache(maxsize=1 << 14)
def is_content(token: str) -> bool:
    word = token.lower()
    is_a_word = bool(PART.search(word)) and "someone" not in word
    return is_a_word and word not in FUNCTION_WORDS and singular(word) not in CHANGE_WORDS


def is_proper(token: str) -> bool:
    return bool(_PROPER.search(token) or IDENTIFIER.search(token))


def key_of(tokens: Sequence[str]) -> str:
    return " ".join(map(_key_of_token, tokens))


@lru_cache(maxsize=1 << 14)
def _key_of_token(token: str) -> str:
    return " ".join(map(singular, PART.findall(token.lower())))


@lru_cache(maxsize=1 << 14)
def singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("xes", "sses", "shes", "tches")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
