"""Noun phrases from titles, by which our own sentences name a project.

Titles leave out articles and are not always grammatical, so a phrase that may not stand in a
sentence is refused, and the title is quoted instead.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from bot.analysis.words import action_of, word_set
from bot.profile.projects.terms import (
    ARTICLES,
    CHANGE_WORDS,
    FILE_NAME,
    FUNCTION_WORDS,
    IDENTIFIER,
    PART,
    PREPOSITIONS,
    TOKEN,
    is_content,
    is_proper,
    key_of,
    phrases_in,
    singular,
    terms_of_token,
)

_LONGEST_NAME = 7
_SCOPE = re.compile(r"^([^:]{1,40}): ")
_ADDITION = re.compile(
    r"(?:(?:add|implement)(?:s|ed|ing)?|(?:introduc|provid)(?:e[sd]?|ing)|new) (.+)", re.I
)
_A_TRAIT = re.compile(r"(?i:implement\w{0,3}) [A-Z]\S* for \S+$")  # which needs its verb
_SUPPORT = re.compile(r"supports? (?:for )?(.+)", re.I)
_VERBS_TOO = word_set(
    """include exclude import load save send parse specify select call get list open print copy
    build override configure customize define render generate upload download sort filter compile"""
)
# "The work included missing headers" says the opposite of "Add missing headers".
_ONLY_WITH_A_VERB = word_set(
    """missing forgotten lost omitted back additional extra explicit proper good better nice
    improve"""
)
_CODE_OR_FILE = re.compile(r"\W?\w[^\W_]*_\w+|[a-z]{2,}[A-Z]\w*|[\w/-]+\.[a-z]{1,4}")
_PURPOSE_CLAUSE = re.compile(
    r",? (?:(?:that|which|so that) \S+ \S.*|to (?:allow|avoid|control|detect|determine|enable"
    r"|handle|help|implement|indicate|let|make|prevent|provide|reduce|simplify|speed) \S.*)"
)

_MIGRATION = re.compile(
    r"(?i:(convert|migrat|port|mov(?=.* from ))(?:e?s|e|ed|ing)?) \S.* to "
    r"([A-Za-z][\w+#-]*(?: \d[\d.]*)?)"
)
_NAMED_MIGRATION = re.compile(r".* ([A-Z][\w+#-]*) (conversion|migration|port)")
_MIGRATIONS = {"convert": "conversion", "migrat": "migration", "port": "port", "mov": "move"}
# Titles leave out the article that these need in a sentence.
_COUNTABLE = word_set(
    """action adapter alias api backend benchmark button check class command component driver
    endpoint event example extension feature field flag formatter function handler helper hook
    interface library loader method mode model module operator option package page parameter parser
    pass plugin property provider rule runner runtime script setting suite system tool type
    dockerfile generator makefile recipe subcommand submodule link codec"""
)
# Nouns that stand without an article: plurals, and names of activities and qualities.
_NEEDS_NO_ARTICLE = re.compile(
    r"(?!(?:imple|environ|argu|docu|ele|state|attach|seg|frag)ment$|(?:entity|utility|instance|report)$"
    r"|(?:vers|sess|connect|condit|except|express|annotat|applicat|sect|reg|posit|collect)ion$"
    r"|(?:abstract|implementat|translat|specificat)ion$)"
    r".*(?:[^su]s|ion|ing|ment|ity|[ae]nce|ism|port|ware|data)"
    r"|sync|search|undo|access|control|output|input|storage|coverage|recovery|discovery|telemetry|history"
)


def shared_name(titles: Sequence[str]) -> str | None:
    """The longest phrase that the titles share, and that one of them uses as a whole noun phrase.

    The first title and three quarters of all must hold it.
    It is spelt as most of them spell it. One word is a name only if it looks like one.
    """
    tokenized = [TOKEN.findall(_SCOPE.sub("", title)) for title in titles]
    keys = [
        {key_of(tokens[start:end]) for start, end in phrases_in(tokens)} for tokens in tokenized
    ]
    uses = Counter(key for held in keys for key in held)
    shared = {key for key in keys[0] if uses[key] >= len(titles) - len(titles) // 4}
    spellings = Counter(
        " ".join(tokens[start:end])
        for tokens in (tokenized if shared else ())
        for start, end in phrases_in(tokens)
        if key_of(tokens[start:end]) in shared
        and _is_a_noun_phrase(tokens, start, end, len(titles))
    )
    return max(spellings, key=lambda name: (name.count(" "), spellings[name]), default=None)


def migration_in(title: str, *, or_named: bool = True) -> str | None:
    """Such as "conversion to Kotlin", for "Convert the reader to Kotlin".

    With `or_named`, a title may name it instead, which does not show which way it went.
    """
    if or_named and (named := _NAMED_MIGRATION.fullmatch(title)):
        return f"{named[2]} to {named[1]}"  # "Finish the Kotlin conversion"
    found = _MIGRATION.fullmatch(title)
    if not found or not terms_of_token(found[2].partition(" ")[0]):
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
    joints = [word for word in words if word.lower() in FUNCTION_WORDS]
    is_simple = (
        len(words) <= _LONGEST_NAME
        and all(TOKEN.fullmatch(word.strip("'\"")) and PART.search(word) for word in words)
        and all(word in ARTICLES or word in PREPOSITIONS for word in joints)
        and words[0] not in PREPOSITIONS
        and not (words[0].lower() == "support" and words[1:2] != ["for"])
        and _ONLY_WITH_A_VERB.isdisjoint(word.lower() for word in words[:2])
        and words[-1] not in joints
    )
    if not is_simple or not any(map(terms_of_token, words)):
        return None
    # A longer phrase is clear without its scope, and a path tells a reader nothing.
    needs_scope = scope and len(words) <= 2 and not re.search("[/,]", scope)
    if (needs_scope and scope.lower() not in thing.lower()) or _A_TRAIT.search(title):
        return None
    phrase = _with_article(thing)
    return phrase if _stands_in_a_sentence(phrase) else None


def in_a_sentence(name: str) -> str | None:
    """A shared name as our own sentences may hold it, or None if they must quote it."""
    phrase = _with_article(name)
    return phrase if _lacks_no_article(phrase.split()) else None


def _with_article(phrase: str) -> str:
    """Restores the "the" that a title leaves out of "Add tide loader"."""
    words = phrase.lower().split()
    pairs = pairwise([*words, "of"])
    head = next(word for word, after in pairs if after in PREPOSITIONS)
    if len(words) > 1 and head == words[-1] and words[-2] in _COUNTABLE and IDENTIFIER.search(head):
        head = words[-2]  # "function read_tides"
    is_one_new = words[0] == "new" and head != "support" and not head.endswith("s")
    needs_it = head in _COUNTABLE or is_one_new
    return f"the {phrase}" if needs_it and words[0] not in ARTICLES else phrase


def _stands_in_a_sentence(phrase: str) -> bool:
    """Whether a phrase is short, and each of its parts surely lacks no article."""
    words = phrase.removeprefix("support for ").split()
    parts = [list(run) for joins, run in groupby(words, PREPOSITIONS.__contains__) if not joins]
    if len(words) == 1 and _CODE_OR_FILE.fullmatch(words[0]):
        return False  # "build.bat" tells less than its title does
    if phrase.isalpha() and phrase.islower():
        return False  # "duration" may be a function's name, and reads as a slip
    return len(parts) <= 2 and all(map(_lacks_no_article, parts))


def _lacks_no_article(words: Sequence[str]) -> bool:
    *before, head = words
    if words[0].lower() in ARTICLES:
        return True
    if any(word in ARTICLES for word in before) and not words[0].endswith("ing"):
        return False  # a verb and its object
    if is_proper(head) or not head.replace("-", "").isalpha() or not head.islower():
        # As in "hook using max_depth".
        return not any(word.endswith(("ing", "ed")) for word in before[1:])
    return bool(_NEEDS_NO_ARTICLE.fullmatch(head))


def _object_of(text: str) -> str | None:
    """The words after a verb of adding, up to a clause that says what they are for."""
    text, clauses = _PURPOSE_CLAUSE.subn("", text)
    if found := _ADDITION.fullmatch(text):
        # In "Add a framework to implement plugins", only the clause says what it is.
        words = [word for word in found[1].split() if word not in ARTICLES]
        is_named = any(is_proper(word) and not word.isupper() for word in words)
        is_general = len(words) < 2 or (len(words) == 2 and words[1].lower() in _COUNTABLE)
        return None if clauses and is_general and not is_named else found[1]
    if found := _SUPPORT.fullmatch(text):
        first = found[1].split()[0]
        is_a_verb = (action_of(first) or first in _VERBS_TOO) and not first.endswith(("ing", "ed"))
        return None if is_a_verb else f"support for {found[1]}"  # "Support include remotes"
    first, *rest = text.split() or [""]
    # "NFC reader support" has no verb to remove.
    is_a_name = is_proper(first) and rest[-1:] == ["support"]
    return text if is_a_name and FUNCTION_WORDS.isdisjoint(rest) else None


def _is_a_noun_phrase(tokens: Sequence[str], start: int, end: int, uses: int) -> bool:
    """Whether these words stand where a noun phrase does, with nothing of it left out."""
    phrase = tokens[start:end]
    before = tokens[start - 1].lower() if start else ""
    after = tokens[end].lower() if end < len(tokens) else ""
    opens = before in ARTICLES or before in PREPOSITIONS - {"from"}  # which names what was left
    opens = opens or (start == 1 and singular(before) in CHANGE_WORDS and before != "make")
    opens = opens or (start == 0 and is_proper(phrase[0]))
    # "Make each part a named module" tells of many, and names none.
    opens = opens and not (before in ("a", "an") and start > 2)
    # The end of a longer phrase, as in "Add the Baltic tide table", if several titles bear it out.
    is_an_end = uses > 2 and len(phrase) > 1 and start > 1 and is_content(before)
    is_an_end = is_an_end and not phrase[0].endswith("ed")  # of "pipe based wakers"
    # Before "to", its last word may be a verb: "A missing tide maps to zero".
    opens = opens or (is_an_end and phrase[-1] not in _COUNTABLE and after != "to")
    closes = after in ("", "(", ":", "to", "when") or after in PREPOSITIONS - {"of"}
    closes = closes or singular(after) in ("support", "test", "bug", "issue", "doc", "fix")
    is_a_name = len(phrase) > 1 or (is_proper(phrase[0]) and not FILE_NAME.fullmatch(phrase[0]))
    # "for loading models", "with caching enabled"
    is_verbal = phrase[0].endswith("ing") or phrase[-1].endswith(("ed", "ly", "able"))
    return opens and closes and is_a_name and not is_verbal and any(map(terms_of_token, phrase))
