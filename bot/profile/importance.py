"""How much work mattered to the product's users.

A weight orders one list of work. It is never shown, and never compares people.
"""

import math
import re
from collections.abc import Sequence

from bot.analysis.advisories import cites_an_advisory
from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.integration import names_a_release
from bot.analysis.kinds.roles import Role, is_docs_site, role_of
from bot.analysis.kinds.upkeep import names_a_tool
from bot.analysis.subjects import Subject, without_pull_number
from bot.analysis.words import action_of
from bot.analysis.work_items import WorkItem
from bot.profile.model import ShownWorkItem

FILES_READ = 100
_BY_KIND = {Kind.FEATURE: 3, Kind.PERFORMANCE: 3, Kind.FIX: 1, Kind.REFACTOR: 0, Kind.REVERT: -6}
_OTHER_KINDS = -1
_PER_DOUBLING = 0.75  # so that each sign that users cared counts for more than twice the lines
# Beyond these, more lines do not make a work item matter more.
_LARGE_FILE, _LARGE_WORK = 500, 2000
_SUPPORTING_LINES_PER_LINE = 10
_VERSION_LINES = 2
_SERIOUS = re.compile(
    r"\b(?:crash|segfault|leak|deadlock|race\b|hang(?:s|ing)?\b|corrupt|overflow|data loss"
    r"|out.of.bounds|use.after.free|infinite|panic)",
    re.I,
)
_VULNERABILITY = re.compile(
    r"^(?:fix\(security\)|security):|\bsecurity (?:fix|issue|hole)"
    r"|\b(?:fix|prevent|avoid|mitigat)\w*(?:\([\w-]{1,30}\))?:? (?:[\w-]+ ){0,4}"
    r"(?:vulnerabilit|xss\b|ssrf\b|redos\b|(?-i:DoS)\b|denial.of.service|prototype pollution"
    r"|(?:sql|command|header|crlf|request) injection|(?:path|directory) traversal)",
    re.I,
)
_FOLLOW_UP = re.compile(r"\bfollow[- ]?ups? (?:to|for|on)\b", re.I)
_HOUSEKEEPING = re.compile(
    r"\b(?:typos?|lint\w*|reformat\w*|warnings?|flaky|nits?|wip|clean ?up|bump|changelog"
    r"|stray|(?:mit|apache|bsd|gpl) license|copyright)\b"
    r"|^docfix|^(?:prepare |release |version )+(?:\S+ )?v?\d+\.\d|^v?\d+\.\d|^merge ",
    re.I,
)
# Work that every project repeats, however many lines it takes.
_ROUTINE = re.compile(
    r"^(?:updat|upgrad|bump)\w* (?:\S+ ){0,2}(?:dependenc(?:y|ies)|deps|readme(?:\.\w+)?)$"
    r"|^(?:updat|upgrad|bump)\w* (?:\S+ ){1,3}(?:from \S+ )?to v?\d+\.[\d.]+$"
    r"|^(?:\w+ )?(?:\S+ ){0,2}(?:release notes|(?:java|php|js|rust)docs?)\b"
    r"|^prepare (?:for )?(?:release |version )?v?\d+\.[\d.]+(?: release)?$"
    r"|\b(?:highlights|notes|what's new) (?:for|in) v?\d+\.\d"
    r"|^(?:(?:apply|fix|run|applied|fixed|ran) )?(?:cs|code style|coding standards?|cargo fmt)\b"
    r"|\b(?:cr/?lf|line endings|file headers|next dev(?:elopment)? (?:cycle|iteration|version))\b"
    r"|^(?:rais|bump|updat|increas)\w* (?:the )?(?:msrv|(?:required|minimum) (?:\w+ ){1,3}to\b)",
    re.I,
)


def is_security_fix(work: WorkItem, changes: Sequence[Change]) -> bool:
    """Whether work mends a vulnerability, by its advisory's id or by its subject."""
    if work.subject.is_security:
        return True
    if work.kind in (Kind.FEATURE, Kind.DOCS, Kind.TEST, Kind.REVERT):
        return False
    if work.kind is not Kind.FIX and names_a_tool(work.subject.text):
        return False  # A scanner's findings are upkeep.
    if work.kind is Kind.BUILD and action_of(work.subject.text) == "add":
        return False  # A new workflow may give an advisory as its reason.
    if _FOLLOW_UP.search(f"{work.lead.commit.subject} {work.lead.commit.body[:100]}"):
        return False
    if work.kind is not Kind.FIX and names_a_release(without_pull_number(work.subject.text)):
        return False  # Its changelog names the advisories that other commits mended.
    if work.kind not in (Kind.FIX, Kind.BUILD) and _only_takes_notes(changes):
        return False
    subject = work.lead.commit.subject
    if cites_an_advisory(subject) or _VULNERABILITY.search(subject):
        return True
    # Its author called it something else, so the advisory in its body is only background.
    is_upkeep = work.subject.kind not in (None, Kind.FIX)
    return not is_upkeep and any(map(_cites_one, changes))


def _cites_one(change: Change) -> bool:
    commit, pull = change.commit, change.pull
    texts = (commit.subject, commit.body, *commit.changelog, pull.description if pull else "")
    return any(map(cites_an_advisory, texts))


def _only_takes_notes(changes: Sequence[Change]) -> bool:
    """Whether it changes a changelog, and of the code no more than the line with the version."""
    files = [file for change in changes for file in change.commit.files[:FILES_READ]]
    code = sum(file.added for file in files if role_of(file.path) is Role.CODE)
    return code <= _VERSION_LINES and any(role_of(file.path) is Role.NOTES for file in files)


def weight_of(
    item: ShownWorkItem, subject: Subject, changes: Sequence[Change], *, is_security: bool
) -> float:
    """Points for each doubling of its source lines, and for each sign that users cared."""
    kind, title = item.kind, item.title
    source = supporting = 0
    adds_source = False
    roles = set()
    for change in changes:
        for file in change.files[:FILES_READ]:
            # A new page is no feature of the product, but writing the site is work on its docs.
            is_aside = kind is not Kind.DOCS and is_docs_site(file.path)
            role = Role.DOCS if is_aside else role_of(file.path)
            lines = min(file.added + file.deleted // 4, _LARGE_FILE)
            if role is Role.CODE:
                source += lines
                adds_source = adds_source or file.status == "A"
            else:
                supporting += lines
            if file.added:
                roles.add(role)
    size = min(source + supporting / _SUPPORTING_LINES_PER_LINE, _LARGE_WORK)
    signs = (
        (1, adds_source),
        (1, any(change.commit.definitions for change in changes)),
        (1.5, any(change.commit.changelog for change in changes)),
        (1.5, source and Role.DOCS in roles),
        (3, item.result),
        (5 if source else 2, is_security),
        (2, kind is Kind.FIX and _SERIOUS.search(title)),
        (1.5, subject.is_breaking or "deprecat" in title.lower()),
        (-3, not any(change.commit.files for change in changes)),
        (-3, _HOUSEKEEPING.search(title) or _HOUSEKEEPING.match(subject.text)),
        (-8, kind not in _BY_KIND and not is_security and _is_routine(subject.text)),
    )
    weight = _PER_DOUBLING * math.log2(1 + size) + _BY_KIND.get(kind, _OTHER_KINDS)
    return weight + sum(points for points, applies in signs if applies)


def _is_routine(text: str) -> bool:
    return bool(_ROUTINE.search(text)) or names_a_tool(text)


def combined(weights: Sequence[float], followers: int) -> float:
    """A project's weight, from its items' and from how much later work builds on it."""
    heaviest = max(weights)
    together = heaviest + math.log2(sum(2 ** (weight - heaviest) for weight in weights))
    return together + min(math.log2(len(weights) + followers), 3)
