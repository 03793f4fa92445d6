"""What a commit's subject says, once its tags, prefixes and numbers are set aside."""

import re
from functools import lru_cache
from itertools import chain

from msgspec import Struct

from bot.analysis.facts import Commit

TICKET = (
    r"(?!(?:UTF|SHA|ISO|RFC|CVE|CWE|PEP|GPT|OPT|AES|RSA|FP|INT|ESP|ARM|GPL|USB|TLS|HTTP|IEEE|CIFAR)-)"
    r"[A-Z]{2,10}-\d+"
)

_LONGEST = 300
_TRAILING_NUMBERS = re.compile(
    r"(?: ?[(（\[](?:[\w./-]*#|gh-|!)\d+(?:, ?#\d+)*[)）\]]"
    r"|(?<! for)(?<! from)(?<! in)(?<! of)(?<! to)(?<! by)(?<! on)(?<! after),? #\d+)+[\s.\"”]*$"
)
_CLOSING_NOTE = re.compile(
    r"[,.;]? [(\[]?(?:fix(?:es)?|close[sd]?|resolve[sd]?|refs?|see|issue):? #\d+[)\]]?\.?$", re.I
)
_STRAY_NUMBER = re.compile(r" ?\(#\d+(?:\)|$)(?: D\d+| ?Co-authored-by.*)?")
# It takes every run of small words, at the end or not, so that no run is read twice.
_SMALL_WORDS = re.compile(
    r"(?<![ ,:])(?:[ ,:]++(?:and|as|at|by|for|from|in|of|on|per|re|see|this|to|with)\b)++", re.I
)
_SERIES = re.compile(
    r"[(\[](?:\d{1,2}/(?:[nNxX]|\d{1,2})|(?:[Pp]art|pt\.?) ?\d{1,2})[)\]]"
    r"|(?<![(\[\w/])(?:\d{1,2}/[nN]|(?:[Pp]art|pt\.?) ?\d{1,2})(?![\w.)/])"
)
_MAY_BE_IN_A_SERIES = re.compile(r"/[nNxX\d]|t\.? ?\d")
_DECORATION = re.compile(r"(?::[a-z_0-9+]+:|[^\w\[【(\"'“‘`./@$<#-]|[-.] )+")
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f000-\U0001faff]")
_PREFIX = re.compile(
    r"[\[【](?P<tag>[^\]】]{0,48})[\]】]\s*[:：]?"
    r"|(?:fixup|squash|amend)!|(?i:fix(?:e[sd])?|close[sd]?)(?: issue)? #\d+ ?[:-]"
    rf"|(?:{TICKET}|(?:gh-|#)\d+)(?:[: ]|$)"
    r"|\w+ ?\((?P<within>[^)]{0,40})\)!?[:：]"
    r"|(?P<scope>[\w.`][\w./+&,`-]*(?: [\w./+&`-]+){0,3}?)!?(?: ?:(?= )|：| [-–—|](?= ))"
    r"|(?:feat|fix|chore|docs|ci|test|refactor|perf|build|style)!?:(?!:)"
)
_MAY_HAVE_PREFIX = re.compile(r"[:：\[【!#–—|-]")
_RELAND = re.compile(r"(?:re-?land|re-?apply|re-?submit)(?:ing)?\b(?: of)?:? [\"“']?", re.I)
_WORD = re.compile(r"[A-Z]+\d*(?![a-z])|[A-Z]?[a-z][a-z\d]*|\d+|[^\W\d_A-Za-z]+")


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Prefixes that name a kind of change or a state of review, rather than a part of the project.
_KIND_TAGS = word_set(
    """fix fixes fixed bug bugfix hotfix feat feature features enhancement enh new add chore chores
    maint refactor refactoring perf performance style test tests testing unittest ut doc docs
    documentation build deps dev revert reland wip draft rfc nfc ez easy minor nit misc trivial
    cleanup be breaking skip no cherry pick backport improvement update release hackathon sprint
    sample typo lint patch pr task summary"""
)
# Words that say nothing about which piece of work this is.
_FILLER = word_set(
    """a an the and or of for to in on at by with from as into is are be it its this that these when
    if not no so now also some more few several all other another again up out about via per too add
    adds added adding fix fixes fixed fixing fixup update updates updated updating upd change
    changes changed modify modified edit edits make makes use uses using get set support supports
    implement implemented improve improved improvements remove removed delete create new enable
    allow refactor refactoring clean cleanup tweak tweaks polish adjust minor small little quick bug
    bugs bugfix hotfix issue issues error errors problem problems test tests testing unit unittest
    code codes file files stuff things thing work wip tmp temp misc nit nits oops typo typos lint
    linter linting format formatting style review reviews comments comment feedback address
    addressed apply suggestion suggestions pr commit final initial first try save backup progress
    done feat feature chore follow followup py js ts cpp md sh 修复 更新 修改 优化"""
)


class Subject(Struct, frozen=True, gc=False):
    text: str
    scope: str = ""  # the part of the project that a prefix named
    tag: str = ""  # the same from brackets, where it is seldom a word


def parse(subject: str) -> Subject:
    text = " ".join(subject[:_LONGEST].split())
    if not text.isascii():
        text = _EMOJI.sub("", text).strip()
    text = _without_numbers(text)
    scope = tag = ""
    while text:
        if not text[0].isalpha() and (decoration := _DECORATION.match(text)):
            text = text[decoration.end() :]
        if text.startswith(("Re", "re")) and (reland := _RELAND.match(text)):
            text = _without_numbers(text[reland.end() :].rstrip("\"”'"))
            continue
        prefix = _PREFIX.match(text) if _MAY_HAVE_PREFIX.search(text) else None
        if not prefix:
            break
        label = (prefix["tag"] or prefix["within"] or prefix["scope"] or prefix[0]).strip("`:! ")
        words = label.lower().replace("-", " ").replace("/", " ").split()
        if prefix["scope"] and _is_a_statement(words):
            break
        if prefix.lastgroup and _KIND_TAGS.isdisjoint(words) and not label[:1].isdigit():
            scope, tag = (label, tag) if prefix["scope"] else (scope, label)
        text = text[prefix.end() :].lstrip()
    if _MAY_BE_IN_A_SERIES.search(text):
        text = " ".join(_SERIES.sub("", text).split())
    return Subject(text.replace("`", "").strip(" ,;:-").rstrip(".。! "), scope, tag)


def subject_of(commit: Commit) -> str:
    """Rejoin a long title that GitHub cut with an ellipsis and continued in the body."""
    if commit.body.startswith("…") and "…" in commit.subject:
        return commit.subject.rpartition("…")[0] + commit.body[1:_LONGEST].partition("\n")[0]
    return commit.subject


def topic(text: str) -> frozenset[str]:
    """The words that tell this work from other work; none for "fix" or "address comments"."""
    return frozenset(chain.from_iterable(map(_stems, text.split())))


def has_topic(text: str) -> bool:
    for token in text.split():
        for stem in _stems(token):
            if not stem.isdigit():
                return True
    return False


def without_pull_number(text: str) -> str:
    """The subject without the "(#12)" that squashing adds, once or more."""
    while text.endswith(")"):
        head, mark, number = text[:-1].rpartition(" (#")
        if not mark or not number.isdigit():
            break
        text = head
    return text


def without_dangling_end(text: str) -> str:
    """Drop the small words left when a number or a link is cut off, as in "Add a test for"."""
    return _SMALL_WORDS.sub(lambda run: run[0] if run.end() < len(text) else "", text)


def _without_numbers(text: str) -> str:
    text = without_pull_number(text)
    if "#" not in text:
        return text
    bare = _CLOSING_NOTE.sub("", _TRAILING_NUMBERS.sub("", _CLOSING_NOTE.sub("", text)))
    bare = _STRAY_NUMBER.sub("", bare)
    return text if bare == text else without_dangling_end(bare)


def _is_a_statement(words: list[str]) -> bool:
    """As in "Fix the parser: empty input", where nothing before the colon is a prefix."""
    return len(words) > 1 and words[0] in _FILLER and not _KIND_TAGS.issuperset(words)


@lru_cache(maxsize=1 << 15)
def _stems(token: str) -> tuple[str, ...]:
    return tuple(filter(None, map(_stem, _WORD.findall(token))))


def _stem(word: str) -> str:
    word = word.lower()
    if word in _FILLER:
        return ""
    for ending in ("ation", "ing", "ers", "er", "ed", "es", "s", "e"):
        if word.endswith(ending) and len(word) - len(ending) > 2:
            return word[: -len(ending)]
    return word
