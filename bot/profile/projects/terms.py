"""The words and phrases by which titles are related, and those that can name a project."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise, takewhile

from bot.analysis.words import action_of, word_set

_LONGEST_PHRASE = 4
_LONGEST_NAME = 7
_TOKEN = re.compile(r"(?:--|[$@.])?\w+(?:(?:::|[-./'’])\w+)*[+#]*(?:\(\))?|[^\s'\"‘’“”]")
_PART = re.compile(r"[^\W_]+")
_IDENTIFIER = re.compile(r"\w_\w|::|^--")
_PROPER = re.compile(r".[A-Z]|[A-Za-z]\d")
_SCOPE = re.compile(r"^([^:]{1,40}): ")
_ADDITION = re.compile(
    r"(?:(?:add|implement)(?:s|ed|ing)?|(?:introduc|provid)(?:e[sd]?|ing)|new) (.+)", re.I
)
_SUPPORT = re.compile(r"supports? (?:for )?(.+)", re.I)
_PURPOSE_CLAUSE = re.compile(
    r",? (?:(?:that|which|so that) \S+ \S.*|to (?:allow|avoid|control|detect|determine|enable"
    r"|handle|help|implement|indicate|let|make|prevent|provide|reduce|simplify|speed) \S.*)"
)

_MIGRATION = re.compile(
    r"(?i:(convert|migrat|port)(?:e?s|e|ed|ing)?) \S.* to ([A-Za-z][\w+#-]*(?: \d[\d.]*)?)"
)
_NAMED_MIGRATION = re.compile(r".* ([A-Z][\w+#-]*) (conversion|migration|port)")
_MIGRATIONS = {"convert": "conversion", "migrat": "migration", "port": "port"}
_FILE_NAME = re.compile(r"(?:[^\W_]|-){0,80}[_/][\w/-]{0,200}\.[a-z]{1,4}")

_ARTICLES = word_set("a an the")
_PREPOSITIONS = word_set("for in of on with from via")
# Titles leave out the article that these need in a sentence.
_COUNTABLE = word_set(
    """action adapter alias api backend benchmark button check class command component driver
    endpoint event example extension feature field flag formatter function handler helper hook
    interface library loader method mode model module operator option package page parameter parser
    pass plugin property provider rule runner runtime script setting suite system tool type
    dockerfile generator makefile recipe subcommand submodule link"""
)
# These join or qualify phrases, so no phrase runs across one. "someone" stands for a hidden name.
_FUNCTION_WORDS = (_ARTICLES | _PREPOSITIONS) | word_set(
    """to at by as into onto over under after before during between within without through across
    against per about and or but nor so than then if when while where which that this these those
    it its their our we you i is are was were be been being has have had do does did not no don't
    doesn't can can't cannot should must will may also only just now again instead even still up
    down out off back all any some each every both more less most other another same such too very
    using use uses used vs etc along around like longer once until since because upon someone"""
)
# What was done, or what was wrong: a phrase ends before one of these.
_CHANGE_WORDS = word_set(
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
    validation value variable version view window workflow wrapper write"""
)
# These say that something was done, and not to what.
_VAGUE_WORDS = word_set(
    """further misc miscellaneous stuff thing docfix hotfix quickfix fixup init commit usage
    repetition duplication code tidy polish nit adjustment enhancement correction modification
    simplification progress little bit quick"""
)
_NAMING_ACTIONS = ("add", "offer", "fix", "guard", "improve", "remove")
# Nouns that stand without an article: plurals, and names of activities and qualities.
_NEEDS_NO_ARTICLE = re.compile(
    r".*(?:[^su]s|ion|ing|ment|ity|[ae]nce|ism|port|ware|data)|sync|search|undo|access|control"
    r"|output|input|storage|coverage|recovery|discovery|telemetry|history"
)


class Strength(IntEnum):
    """How sure it is that two titles with a term in common are about one thing."""

    WORD = 1  # "sniper"
    NAME = 2  # "DoRA"
    PHRASE = 3  # "tensor view", of which one word is distinctive
    SPECIFIC = 4  # "weight conversion", "modules_to_save"


def terms_of(title: str) -> dict[str, Strength]:
    """The distinctive words and phrases of a title, in lower case and in the singular."""
    found: dict[str, Strength] = {}
    tokens = _TOKEN.findall(title)
    # An ordinary first word is most often the verb.
    if tokens and not _is_proper(tokens[0]):
        del tokens[0]
    for start, end in _phrases(tokens):
        if end - start == 1:
            found |= _terms_of_token(tokens[start])
        elif distinctive := sum(1 for token in tokens[start:end] if _terms_of_token(token)):
            strength = Strength.SPECIFIC if distinctive > 1 else Strength.PHRASE
            found[_key(tokens[start:end])] = strength
    return found


def names_something(title: str) -> bool:
    """False of "Further improvement", and of "Rename to count", whose one noun could be any."""
    if _FILE_NAME.fullmatch(title):
        return False
    action = action_of(title) if title[:1].isascii() else None
    tokens = _TOKEN.findall(title)[1 if action else 0 :]
    words = [_singular(token.lower()) for token in tokens if _is_content(token)]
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
    return {_singular(word) for word in title.lower().split() if word not in _FUNCTION_WORDS}


def shared_name(titles: Sequence[str]) -> str | None:
    """The longest phrase that the titles share, and that one of them uses as a whole noun phrase.

    The first title and three quarters of all must hold it.
    It is spelt as most of them spell it. One word is a name only if it looks like one.
    """
    tokenized = [_TOKEN.findall(_SCOPE.sub("", title)) for title in titles]
    keys = [{_key(tokens[start:end]) for start, end in _phrases(tokens)} for tokens in tokenized]
    uses = Counter(key for held in keys for key in held)
    shared = {key for key in keys[0] if uses[key] >= len(titles) - len(titles) // 4}
    spellings = Counter(
        " ".join(tokens[start:end])
        for tokens in (tokenized if shared else ())
        for start, end in _phrases(tokens)
        if _key(tokens[start:end]) in shared and _is_a_noun_phrase(tokens, start, end, len(titles))
    )
    return max(spellings, key=lambda name: (name.count(" "), spellings[name]), default=None)


def migration_in(title: str, *, or_named: bool = True) -> str | None:
    """Such as "conversion to Kotlin", for "Convert the reader to Kotlin".

    With `or_named`, a title may name it instead, which does not show which way it went.
    """
    if or_named and (named := _NAMED_MIGRATION.fullmatch(title)):
        return f"{named[2]} to {named[1]}"  # "Finish the Kotlin conversion"
    found = _MIGRATION.fullmatch(title)
    if not found or not _terms_of_token(found[2].partition(" ")[0]):
        return None
    return f"{_MIGRATIONS[found[1].lower()]} to {found[2]}"


def added_thing(title: str) -> str | None:
    """What a title such as "Add a dark theme" adds, if that is a short and simple phrase."""
    scope = found[1] if (found := _SCOPE.match(title)) else ""
    thing = _object_of(_SCOPE.sub("", title))
    if not thing:
        return None
    if thing.lower() in _COUNTABLE and re.fullmatch(r"[\w/.-]+", scope):
        return f"the {scope.rpartition('/')[2]} {thing.lower()}"  # "export: New command"
    words = thing.split()
    joints = [word for word in words if word.lower() in _FUNCTION_WORDS]
    is_simple = (
        len(words) <= _LONGEST_NAME
        and all(_TOKEN.fullmatch(word.strip("'\"")) and _PART.search(word) for word in words)
        and all(word in _ARTICLES or word in _PREPOSITIONS for word in joints)
        and words[0] not in _PREPOSITIONS
        and words[-1] not in joints
    )
    if not is_simple or not any(map(_terms_of_token, words)):
        return None
    # A longer phrase is clear without its scope, and a path tells a reader nothing.
    if scope and len(words) <= 2 and not re.search("[/,]", scope):
        thing += "" if scope.lower() in thing.lower() else f" ({scope})"
    phrase = with_article(thing)
    return phrase if _stands_in_a_sentence(phrase) else None


def with_article(phrase: str) -> str:
    """Restores the "the" that a title leaves out of "Add tide loader"."""
    words = phrase.lower().split()
    pairs = pairwise([*words, "of"])
    head = next(word for word, after in pairs if after in _PREPOSITIONS or after[0] == "(")
    if len(words) == 2 and words[0] in _COUNTABLE and _IDENTIFIER.search(words[1]):
        head = words[0]  # "function read_tides"
    return f"the {phrase}" if head in _COUNTABLE and words[0] not in _ARTICLES else phrase


def _stands_in_a_sentence(phrase: str) -> bool:
    """Whether a phrase surely lacks no article. If it may, its title is quoted instead."""
    words = list(takewhile(lambda w: w not in _PREPOSITIONS and w[0] != "(", phrase.split()))
    *before, head = words
    if words[0].lower() in _ARTICLES:
        return True
    if _is_proper(head) or not head.isalpha() or not head.islower():
        return not any(word.endswith("ing") for word in before[1:])  # "hook limiting max_depth"
    return bool(_NEEDS_NO_ARTICLE.fullmatch(head))


def _object_of(text: str) -> str | None:
    """The words after a verb of adding, up to a clause that says what they are for."""
    text, clauses = _PURPOSE_CLAUSE.subn("", text)
    if found := _ADDITION.fullmatch(text):
        # In "Add a framework to implement plugins", only the clause says what it is.
        words = [word for word in found[1].split() if word not in _ARTICLES]
        return None if clauses and len(words) < 2 and not any(map(_is_proper, words)) else found[1]
    if found := _SUPPORT.fullmatch(text):
        return f"support for {found[1]}"
    first, *rest = text.split() or [""]
    # "NFC reader support" has no verb to remove.
    is_a_name = _is_proper(first) and rest[-1:] == ["support"]
    return text if is_a_name and _FUNCTION_WORDS.isdisjoint(rest) else None


def _phrases(tokens: Sequence[str]) -> Iterator[tuple[int, int]]:
    """The start and the end of each short run of content words."""
    first = 0
    for end, token in enumerate(tokens, 1):
        if _is_content(token):
            for start in range(max(first, end - _LONGEST_PHRASE), end):
                yield start, end
        else:
            first = end


def _is_a_noun_phrase(tokens: Sequence[str], start: int, end: int, uses: int) -> bool:
    """Whether these words stand where a noun phrase does, with nothing of it left out."""
    phrase = tokens[start:end]
    before = tokens[start - 1].lower() if start else ""
    after = tokens[end].lower() if end < len(tokens) else ""
    opens = before in _ARTICLES or before in _PREPOSITIONS
    opens = opens or (start == 1 and _singular(before) in _CHANGE_WORDS and before != "make")
    opens = opens or (start == 0 and _is_proper(phrase[0]))
    # The end of a longer phrase, as in "Add the Baltic tide table", if several titles bear it out.
    opens = opens or (uses > 2 and len(phrase) > 1 and start > 1 and _is_content(before))
    closes = after in ("", "(", ":", "to", "when") or after in _PREPOSITIONS - {"of"}
    closes = closes or _singular(after) in ("support", "test", "bug", "issue", "doc", "fix")
    is_a_name = len(phrase) > 1 or (_is_proper(phrase[0]) and not _FILE_NAME.fullmatch(phrase[0]))
    # "for loading models", "with caching enabled"
    is_verbal = phrase[0].endswith("ing") or phrase[-1].endswith(("ed", "ly", "able"))
    return opens and closes and is_a_name and not is_verbal and any(map(_terms_of_token, phrase))


@lru_cache(maxsize=1 << 14)
def _terms_of_token(token: str) -> dict[str, Strength]:
    """A compound such as "toggle-raw" gives its parts too."""
    parts = _PART.findall(token)
    found = {
        _singular(part.lower()): Strength.NAME if _PROPER.search(part) else Strength.WORD
        for part in parts
        if _is_distinctive(part.lower())
    }
    if len(parts) > 1 and _IDENTIFIER.search(token):
        found[_key_of_token(token)] = Strength.SPECIFIC
    elif len(parts) > 1 and found:
        found[_key_of_token(token)] = Strength.NAME
    return found


def _is_distinctive(word: str) -> bool:
    if len(word) < 3 or word.lstrip("v")[:1].isdigit() or word.endswith("ly"):
        return False
    return _is_content(word) and _singular(word) not in _COMMON_WORDS


@lru_cache(maxsize=1 << 14)
def _is_content(token: str) -> bool:
    word = token.lower()
    is_a_word = bool(_PART.search(word)) and "someone" not in word
    return is_a_word and word not in _FUNCTION_WORDS and _singular(word) not in _CHANGE_WORDS


def _is_proper(token: str) -> bool:
    return bool(_PROPER.search(token) or _IDENTIFIER.search(token))


def _key(tokens: Sequence[str]) -> str:
    return " ".join(map(_key_of_token, tokens))


@lru_cache(maxsize=1 << 14)
def _key_of_token(token: str) -> str:
    return " ".join(map(_singular, _PART.findall(token.lower())))


def _singular(word: str) -> str:
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("xes", "sses", "shes", "tches")):
        return word[:-2]
    return word[:-1] if word.endswith("s") and not word.endswith(("ss", "us", "is")) else word
