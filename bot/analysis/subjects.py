"""Reads a commit's subject, or a pull request's title, for its kind, its scope and its words."""

import re
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.advisories import without_advisories
from bot.analysis.conventions import NO_CONVENTIONS, Conventions
from bot.analysis.facts import Kind
from bot.analysis.kinds.wording import description_lines
from bot.analysis.prefixes import Prefixes
from bot.analysis.words import FILLER, action_of, has_topic

_LONGEST = 400
_LINES_TRIED = 12

_QUOTED_REVERT = re.compile(r"""\s*(?:revert|back ?out)(?: D\d+)?:? ["“']""", re.I)
_QUOTED_RELAND = re.compile(r"""\s*re-?(?:apply|land|submit)(?:ing| of)?:? ["“']""", re.I)
_CLOSING_QUOTE = re.compile(r"""["”'][^"”']*$""")
_REVERT = re.compile(r"(?:revert(?:s|ed|ing)?(?![\w-])|back(?:ed)? ?out\b)", re.I)
_REVERT_NOTE = re.compile(r"\s*This reverts commit [0-9a-f]{7}")
_RELAND = re.compile(r"re-?land(?:ing)?(?: of)? ", re.I)
_SIGNED_SCOPE = re.compile(r"^[=+]([a-z]{2,20}) ")  # "=parser Trim input"
_BREAKING_NOTE = re.compile(r"^[ *-]{0,3}BREAKING[ -]CHANGES?[:：]", re.M)

# What a host or a tool writes where the author's subject would be.
_FROM_A_PRIVATE_FORK = re.compile(r"Merge (?:commit from fork|pull request from GHSA-[\w-]+)")
_BOILERPLATE = re.compile(
    r"Merged in \S+ \(pull request #\d+\)|Merge (?:pull request #\d+ from \S+$|branch '[^']+')"
    r"|Squashed commit of the following|\*\*\* empty log message|\(?no (?:commit )?message\)?$"
    r"|undefined$|(?:new file|modified|deleted|renamed): \S+(?: -> \S+)?$"
    r"|[A-Z][A-Za-z]{1,30}-(?:Rev)?I[Dd]: \S+$"
    r"|(?:Jan|Feb|Mar|Apr|May|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.? \d\d?,? \d{4}$"
)
# `git merge --squash` lists the commits as `git log` does, the newest first.
_LOGGED_SUBJECT = re.compile(r"^Date: .*\n\n {4}(.+)", re.M)
_PREAMBLE = re.compile(
    r"(?:in )?this (?:pr|commit|change|patch|diff|pull request),? (?:we |will )?", re.I
)

# What follows the words: trailers, and references to pull requests and issues.
_TRAILER = re.compile(r"(?:^| )(?:git-svn-id|Change-Id|[A-Z][a-z]+(?:-[A-Za-z]+)?-[Bb]y): ")
_NUMBER = r"(?:[\w./-]{0,60}#|gh-|!|https?://\S{1,140}/(?:issues|pull)/)\d+"
_NUMBERS = rf"{_NUMBER}(?:(?:,| and|, and) ?(?:(?:closes|fixes) )?{_NUMBER}){{0,9}}"
_CLOSES = r"(?:fix(?:es)?|close[sd]?|resolve[sd]?)"
_NOTE = rf"(?:{_CLOSES}|refs?|refer(?: to)?|see(?: also)?(?: issue)?|(?:for |{_CLOSES} )?issue):?"
_REDONE = (
    r"(?:rebased?|backport|redo|supersedes|replaces|continues|follow[- ]?up)(?: of| to| from)?"
)
_LAST_REFERENCE = re.compile(
    rf"(?: ?[(（\[](?:{_NOTE} |{_REDONE} )?{_NUMBERS}[)）\]](?: D\d+)?| \(#\d+"
    rf"|(?:[,.;]| -)? (?<!\bto )(?<!\band )(?!(?<=ing )issue){_NOTE} {_NUMBERS}"
    r"| \[(?:skip|no)[ -]ci\]| \[ci skip\]|(?P<bare>(?:,| [-–—])? #\d+))\.?$",
    re.I,
)
_REFERENCE_READ = 200
_MOST_REFERENCES = 6
# After one of these, a number is part of the sentence: "Add a test for #12".
_NEEDS_AN_OBJECT = re.compile(
    r"\b(?:about|after|and|around|as|at|before|by|fix|for|from|in|into|like|of|on|or|per|pr|re"
    r"|request|revert|since|than|to|up|via|with|wrt|regarding"
    r"|towards?|\w{0,20}ing issue|against|behind|over|until|without|address(?:es|ing)?)$|[/&+]$",
    re.I,
)
_SERIES = re.compile(r" ?[(\[](?:\d{1,2}/[nNxX]|(?:[Pp]art|pt\.?) ?\d{1,2})[)\]]|^\d{1,2}/[nN] ")
_LAST_EMOJI = re.compile("(?: ?[\u2600-\u27bf\u2b50\ufe0f\u200d\U0001f000-\U0001faff]){1,8}$")
_LINK = re.compile(r"\[([^\[\]]{1,120})\]\(https?://[^\s()]{1,200}\)")
_GNU_QUOTES = re.compile(r"`([^`']{1,80})'(?!\w)")
_CODE_WORD = re.compile(r"`([a-z]{1,12})`")
_FULL_STOP = re.compile(r"(?<=[\w)`\"'])(?<! etc)[.,;:。]$")


class Subject(Struct, frozen=True, gc=False):
    text: str  # the author's words, without prefixes and references
    scopes: tuple[str, ...] = ()  # the parts of the project that its prefixes name
    kind: Kind | None = None  # the one that it declares
    is_breaking: bool = False
    is_security: bool = False  # a fix that was prepared in a security advisory's private fork
    closes_an_issue: bool = False  # by a prefix such as "Fixed #12 --"
    is_quoted: bool = False  # `text` is the subject of what it reverts or reapplies
    unmarked: str = ""  # the whole subject but for what declares a kind, as the model reads it

    @property
    def scope(self) -> str:
        return self.scopes[0] if self.scopes else ""

    def retitled(self, title: "Subject") -> "Subject":
        """A pull request's title in its place, which is breaking if either says so."""
        return replace(title, is_breaking=title.is_breaking or self.is_breaking)


def parse(subject: str, body: str = "", conventions: Conventions = NO_CONVENTIONS) -> Subject:
    """The body is read for what it declares, and for the work where the subject is boilerplate."""
    if body.startswith("…") and "…" in subject:
        # GitHub cuts a long title with an ellipsis, and starts the body with the rest.
        subject = subject.rpartition("…")[0] + body[1:_LONGEST].partition("\n")[0]
    read = _parse_line(subject[:_LONGEST], conventions)
    if not body:
        return read
    if read.kind is None and _REVERT_NOTE.match(body) and not read.is_quoted:
        # Further down, the note would be about one of several squashed commits.
        read = replace(read, kind=Kind.REVERT)
    elif not any(map(str.isalpha, read.text)) and (told := told_in(body, conventions)):
        read = replace(
            told,
            scopes=read.scopes or told.scopes,
            kind=read.kind or told.kind,
            is_breaking=read.is_breaking or told.is_breaking,
            is_security=read.is_security,
            closes_an_issue=read.closes_an_issue,
        )
    if "BREAKING" in body and _BREAKING_NOTE.search(body):
        read = replace(read, is_breaking=True)
    return read


def told_in(body: str, conventions: Conventions) -> Subject | None:
    """The line of a body that tells the work: its first, or the main one of a squashed list."""
    if body.startswith("commit ") and (logged := _LOGGED_SUBJECT.findall(body)):
        body = "\n".join(f"* {subject}" for subject in reversed(logged))
    lines = [line for line in description_lines(body)[:_LINES_TRIED] if not line.endswith(":")]
    if lines and lines[0].startswith("* "):
        lines = [line for line in lines if line.startswith("* ")]
    telling = []
    for line in lines:
        told = _parse_line(_PREAMBLE.sub("", line[:_LONGEST], count=1), conventions)
        if has_topic(without_advisories(told.text)):
            if not line.startswith("* "):
                return told
            telling.append(told)
    return min(telling, key=_rank_in_a_list, default=None)


def unquote_reverts(subject: str) -> tuple[str, int]:
    """The innermost subject, and how many reverts wrap it. Two bring the work back."""
    reverts = 0
    while True:
        if quoted := _QUOTED_REVERT.match(subject):
            reverts += 1
        elif quoted := _QUOTED_RELAND.match(subject):
            reverts += 2
        else:
            return subject, reverts
        subject = subject[quoted.end() :]
        if closing := _CLOSING_QUOTE.search(subject):
            subject = subject[: closing.start()]


def without_pull_number(text: str) -> str:
    """The subject without the "(#12)" that squashing adds, once or more."""
    while text.endswith(")"):
        head, mark, number = text[:-1].rpartition(" (#")
        if not mark or not number.isdigit():
            break
        text = head
    return text


@lru_cache(maxsize=16)  # callers ask for the kind, then for the words
def _parse_line(line: str, conventions: Conventions) -> Subject:
    line = " ".join(line.split())
    if _FROM_A_PRIVATE_FORK.match(line):
        return Subject("", kind=Kind.FIX, is_security=True)
    if _BOILERPLATE.match(line):
        return Subject("", unmarked=line)
    reverts = 0
    if line[:2].lower() in ("re", "ba"):
        line, reverts = unquote_reverts(line)
        if reland := _RELAND.match(line):
            line = line[reland.end() :]
    if ("d: " in line or "y: " in line) and (trailer := _TRAILER.search(line)):
        line = line[: trailer.start()]
    if line.startswith(("=", "+")):
        line = _SIGNED_SCOPE.sub(r"[\1] ", line)
    prefixes = Prefixes(without_pull_number(line), conventions)
    text, kind = _without_ending(prefixes.rest), prefixes.kind
    if reverts % 2 or (kind is None and _REVERT.match(text)):
        kind = Kind.REVERT
    if prefixes.verb and not action_of(text) and prefixes.verb[:-1].lower() not in text.lower():
        text = f"{prefixes.verb} {text}".strip()
    return Subject(
        text,
        tuple(prefixes.scopes),
        kind,
        is_breaking=prefixes.is_breaking and kind is not Kind.REVERT,
        closes_an_issue=prefixes.closes_an_issue,
        is_quoted=reverts > 0,
        unmarked=prefixes.unmarked.strip(),
    )


def _without_ending(text: str) -> str:
    for _ in range(_MOST_REFERENCES):
        if not text.rstrip(".)）]D0123456789 ").endswith(("#", "-", "!", "/", " ci", "skip")):
            break
        found = _LAST_REFERENCE.search(text, max(len(text) - _REFERENCE_READ, 0))
        if not found or (found["bare"] and _NEEDS_AN_OBJECT.search(text[: found.start()][-20:])):
            break
        text = text[: found.start()]
    if "/" in text or "(" in text or "[" in text:
        text = _SERIES.sub("", text)
    if not text.isascii():
        text = _LAST_EMOJI.sub("", text)
    if text.endswith((".", ",", ";", ":", "。")):
        text = _FULL_STOP.sub("", text)
    if "](" in text:
        text = _LINK.sub(r"\1", text)
    if text.count("`") % 2:
        text = _GNU_QUOTES.sub(r"'\1'", text)
    if "`" in text:  # Bare, the code of "Use `use` for icons" would read as a slip.
        text = _CODE_WORD.sub(lambda code: f"'{code[1]}'" if code[1] in FILLER else code[0], text)
    return text.replace("`", "").lstrip(",; ").removesuffix(" !").rstrip()


def _rank_in_a_list(told: Subject) -> int:
    """A squashed branch is for its feature or its fix, and not for the test that came first."""
    if told.kind in (Kind.FEATURE, Kind.FIX):
        return 0 if told.kind is Kind.FEATURE else 1
    return 3 if told.kind or re.search(r"\b(?:tests?|repro\w*|release)\b", told.text, re.I) else 2
