"""Whether a commit's own words and files bear out that it is a feature or a fix.

The model has to give every commit a kind. A sentence or a label states only those that are sure.
"""

import re
from collections.abc import Iterable, Sequence

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.subjects import Subject
from bot.analysis.words import action_of, has_topic

SHOWING_A_FEATURE = (Role.TEST, Role.DOCS, Role.NOTES)
_OF_THE_PRODUCT = (Role.CODE, Role.DATA)
_BODY_READ = 600
_SIZEABLE = 20  # lines
_FAULT = re.compile(
    r"\b(?:(?:bug|hot)?fix|bugs?\b|crash|broke|wrong|incorrect|leak|race\b|hang(?:s|ing)?\b|panic"
    r"|regress|overflow|deadlock|segfault|corrupt|infinite|vulnerab|out.of.bounds|use.after.free"
    r"|(?:does|did|is|are|was)(?: not|n['’]t)|fails (?:to|on|with|when|if))"
    r"|^(?:error|exception|failure) (?:in|on|when)\b",
    re.I,
)
_CLOSES_AN_ISSUE = re.compile(r"\bfix(?:e[sd])?:? (?:issue )?(?:#|http)", re.I)
# With a new test, these tell of behaviour that was wrong. Without one, as often of tidier code.
_CARE = re.compile(
    r"\b(?:error(?! messages?)|fail|invalid|missing|avoid|prevent|ensure|handl|correct|proper"
    r"|preserv|respect|should|only|not\b|never)|n['’]t\b",
    re.I,
)
_HARMLESS = re.compile(
    r"\b(?:typos?|spelling|wording|grammar|docstrings?|javadocs?|readme|lint\w*|flaky|unused)\b"
    r"|\b(?:broken|dead) links?\b"
    r"|\b(?:warnings?|comments?|docs?|names?|naming|style|tests?|build|ci|compil\w+"
    r"|benchmarks?|examples?|allocations?|indentation|types|typing)$",
    re.I,
)
_OTHER_ACTIONS = ("add", "offer", "improve", "reshape", "move", "remove", "upgrade")
_SWAPS = re.compile(r"(?:use|update|change|switch|replace|migrate)[sd]? |faster ", re.I)
_OFFERS = re.compile(
    r"^(?:add|allow|support|implement|introduc|expos|enabl|new\b|provid)|\bsupport\b", re.I
)
_NO_NOVELTY = re.compile(
    r"^(?:drop|remov|delet|bump|upgrad|updat|switch|replac|us(?:e|ing)\b|prepar)"
    r"|\b(?:tests?|benchmarks?|examples?|scripts?|comments?|checks?|lints?|helpers?|internal"
    r"|private|warnings?|wip|analy[sz]ers?|optimi[sz]\w+)\b",
    re.I,
)


def tells_of_a_fault(text: str) -> bool:
    return bool(_FAULT.search(text))


def does_other_work(title: str) -> bool:
    """Whether a title names no fault, and opens with a verb of adding, reshaping or upgrading."""
    text = title.partition(": ")[2] or title
    is_other = action_of(text) in _OTHER_ACTIONS or bool(_SWAPS.match(text))
    return is_other and not tells_of_a_fault(text)


def grown_roles(files: Iterable[FileChange]) -> set[Role]:
    return {role_of(file.path) for file in files if file.added > file.deleted}


def bears_out(kind: Kind, subject: Subject, body: str, files: Sequence[FileChange]) -> bool:
    """Whether more than the model's guess says that this work is of that kind."""
    # Work on nothing but the build, the tests or the docs leaves the product as it was.
    if not any(role_of(file.path) in _OF_THE_PRODUCT for file in files):
        return False
    text = subject.text
    grown = grown_roles(files)
    is_declared = subject.kind is kind
    if kind is Kind.FEATURE:
        if _NO_NOVELTY.search(text) or not has_topic(text):
            return False
        is_shown = not grown.isdisjoint(SHOWING_A_FEATURE)
        growth = sum(f.added - f.deleted for f in files if role_of(f.path) is Role.CODE)
        signs = bool(_OFFERS.search(text)) + is_shown + (growth >= _SIZEABLE)
        return Role.CODE in grown and (is_declared or signs > 1)
    if subject.is_security:
        return True
    if subject.is_breaking or _HARMLESS.search(text) or not has_topic(text):
        return False
    if tells_of_a_fault(text) or (is_declared and not does_other_work(text)):
        return True
    told = _CLOSES_AN_ISSUE.sub("", body[:_BODY_READ])  # which may have asked for a feature
    return Role.TEST in grown and bool(_CARE.search(text) or tells_of_a_fault(told))
