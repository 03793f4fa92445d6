"""A work item's heading: its author's words in their order, or else its files' names."""

import re

from msgspec.structs import replace

from bot.analysis.facts import Kind
from bot.analysis.kinds.names import kind_named
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.kinds.wording import description_lines
from bot.analysis.references import quoted_title
from bot.analysis.subjects import Subject, parse, told_in
from bot.analysis.words import action_of, has_topic, topic
from bot.analysis.work_items import WorkItem
from bot.profile.areas import is_the_project
from bot.profile.projects.terms import names_something
from bot.profile.sanitize import public, shorten
from bot.profile.wording import count, series

_LONGEST = 140
_MOST_SCOPES = 3
_STATUS_CODES = 600
_LINES_TRIED, _LINE_READ = 3, 400
# A host offers the branch's name as a pull request's title: "74-sort-by-depth".
_BRANCH_NAME = re.compile(r"\d+[-_][A-Za-z]+[-_][\w-]+|\S+ (?:feature|feat|bugfix|hotfix)/[a-z].*")
_VERSION = re.compile(r"(?<![\d.])\d{1,4}\.\d{1,4}\.\d{1,4}")
_RELEASING = re.compile(r"\b(?:releas|prepar|publish)|\S@\d", re.I)
_LINK = re.compile(r"(?:\b(?i:clos|resolv)e[sd]? )?https?://\S+")
_SCHEME = re.compile(r"\bhttps?://(?:www\.)?(?=\w)")
# Where a subject runs on into a second sentence, or into a list that was its body.
_SENTENCE_END = re.compile(
    r"(?<=[a-z)\d]{2})(?<!e\.g)(?<!i\.e)(?<! vs)(?<!etc)\. +(?=\(?[A-Z])| \* (?=[A-Z])| Summary:"
)
_STUB_OF_A_CLAUSE = re.compile(r"(?:, \w{1,12}(?: \w{1,12})?| \([^()]{0,30})…$")
# Vague as they are, these say what sort of thing changed; they lack only the place.
_SORT_OF_THING = re.compile(
    r"\b(?:typos?|tests?|lint|linter|linting|formatting|format|style|comments?|unittests?)$", re.I
)
_PLAIN_WORD = re.compile(r"[a-zà-ÿа-я]+(?:[-'’][a-z]+)*,?")
_MILESTONE = re.compile(r"(?:initial|first) commit|init$|\d+(?:\.\d+)+$", re.I)
# A fix that names only its fault would read, without "fix:", as if it had caused it.
_FAULTS = r"(?:crash|leak|regression|bug|typo|deadlock|race|segfault|overflow)(?:e?s)?"
_FAULTY = r"(?:an? )?(?:incorrect|wrong|broken|missing|stale|spurious|flaky|potential|possible)"
_A_FAULT_FIRST = re.compile(f"{_FAULTS}|{_FAULTY}", re.I)
_ONLY_A_FAULT = re.compile(
    rf"{_FAULTY} (?!.*\b(?:should|is|are|now|no longer)\b)"
    rf"|(?:[\w-]+ ){{0,2}}{_FAULTS}(?:$| (?:in|on|when|with|after|during|at|condition)\b)",
    re.I,
)
_SYMPTOM = re.compile(r" (?:throws|fails|crashes|hangs|panics|leaks|does(?: not|n['’]t))\b")
_VERBS_FOR_A_NAME = {
    Kind.FEATURE: "Add",
    Kind.FIX: "Fix",
    Kind.REFACTOR: "Refactor",
    Kind.TEST: "Test",
}
_VERBS_FOR_FILES = {
    Kind.FEATURE: "Extend",
    Kind.FIX: "Fix",
    Kind.REFACTOR: "Refactor",
    Kind.PERFORMANCE: "Optimize",
    Kind.REVERT: "Revert changes to",
}


def title_of(work: WorkItem) -> tuple[str, bool]:
    """The title, and whether it is in the author's words rather than made from file names."""
    pull = work.lead.pull
    is_poor = _BRANCH_NAME.fullmatch(work.subject.text) or work.subject.text.endswith("…")
    if pull and (pull.is_by_hidden or is_poor):
        lead = replace(work.lead, pull=None)
        own = parse(lead.commit.subject, lead.commit.body, lead.conventions)
        work = replace(work, lead=lead, subject=own)
    subject = work.subject
    if work.kind is Kind.REVERT and (undone := _undone(subject, work)):
        return f"Revert “{_heading(undone, _tidy(undone.text), work)}”", True
    if work.lead.commit.is_reland:
        again = parse(quoted_title(work.lead.commit.subject), "", work.lead.conventions)
        if not has_topic(again.text):
            return "Reapply an earlier change", False
        return f"Reapply “{_heading(again, _tidy(again.text), work)}”", True
    subject = replace(subject, text=_without_issue(_without_owner(subject.text, work), work))
    is_told = has_topic(_LINK.sub("", subject.text))
    is_a_label = " " not in subject.text and not (subject.kind or subject.scopes)
    if is_told and is_a_label and (told := _fuller_title(subject, work)):
        subject = told
    if not is_told and (told := _told_elsewhere(work)):
        subject, is_told = told, True
    text = _with_verb(_tidy(subject.text), subject, work.kind)
    if subject.is_security and text.endswith("…"):  # It is the body's account of the fault.
        return _from_files("", work), False
    if is_told:
        return _heading(subject, text, work), True
    if text and subject.scopes:
        return _heading(subject, text, work), False
    return _from_files(text, work), False


def only_makes_a_release(work: WorkItem) -> bool:
    """Whether its title is about a version, as "Changes for 2.1.0" is, and not about work."""
    text = work.subject.text
    version = _VERSION.search(text)
    if not version or work.kind in (Kind.FEATURE, Kind.FIX, Kind.PERFORMANCE):
        return False
    is_its_own = version[0] in (work.lead.release or "")
    return is_its_own or version.start() < 2 or bool(_RELEASING.search(text))


def _undone(subject: Subject, work: WorkItem) -> Subject | None:
    """What a revert undid, where its subject is that work's: `revert: add undo`."""
    if subject.is_quoted:
        return subject
    if subject.kind is not Kind.REVERT or re.match(
        "revert|undo|back|roll|restore", subject.text, re.I
    ):
        return None
    if not work.lead.commit.subject.lstrip("[").lower().startswith("revert"):
        return None
    inner = parse(subject.text.strip('"“”'), "", work.lead.conventions)
    return inner if inner.text else None


def _without_issue(text: str, work: WorkItem) -> str:
    """A host titles the branch "74-sort-by-depth" as "74 sort by depth"."""
    number, _, rest = text.partition(" ")
    if not (number.isdecimal() and rest.islower() and len(number) < 9):
        return text
    pull = work.lead.pull
    is_cited = re.search(rf"[#/]{number}\b", work.lead.commit.body)
    # A smaller number may be a part of the words, as in "32 bit builds".
    is_recent = pull and max(_STATUS_CODES, pull.number // 2) < int(number) < pull.number
    return rest if is_cited or is_recent else text


def _fuller_title(label: Subject, work: WorkItem) -> Subject | None:
    """For a title of one word: what the commit's own subject or its body says that it adds."""
    lead = work.lead
    lines = [lead.commit.subject, *description_lines(lead.commit.body)[:_LINES_TRIED]]
    for line in lines:
        told = parse(line[:_LINE_READ], "", lead.conventions)
        words = topic(told.text)
        is_fuller = words & topic(label.text) and words - topic(label.text)
        if is_fuller and action_of(told.text) in ("add", "offer") and len(told.text) <= _LONGEST:
            return told
    return None


def _told_elsewhere(work: WorkItem) -> Subject | None:
    """The pull request's title, or the body's first sentence if that states an action."""
    lead = work.lead
    if lead.pull:
        title = parse(lead.pull.own_title, "", lead.conventions)
        if has_topic(text := _without_owner(title.text, work)):
            return replace(title, text=text)
    # A long list is a branch's whole log, and its lines may be about anything.
    if lead.commit.body.count("\n* ") < 4 and (told := told_in(lead.commit.body, lead.conventions)):
        is_a_sentence = told.kind or action_of(told.text)
        return told if is_a_sentence and not _tidy(told.text).endswith("…") else None
    return None


def _tidy(text: str) -> str:
    if "@" in text or not text.isprintable():
        text = public(text)
    if "://" in text:
        text = _SCHEME.sub("", text)
    if ". " in text or " * " in text or "Summary:" in text:
        first = _SENTENCE_END.split(text, maxsplit=1)[0]
        is_whole = first.count("(") == first.count(")") and first.count('"') % 2 == 0
        text = first if is_whole and first.count(" ") > 0 and names_something(first) else text
    if len(text) > _LONGEST and names_something(first := text.partition("; ")[0]):
        text = first
    return _STUB_OF_A_CLAUSE.sub("…", shorten(text, _LONGEST)) if len(text) > _LONGEST else text


def _without_owner(text: str, work: WorkItem) -> str:
    """A host titles the branch "mira/sort-by-depth" as "Mira/sort by depth"."""
    owner, _, rest = text.partition("/")
    author = work.lead.author
    own_names = (*author.name.casefold().split(), author.slug.casefold())
    if not rest or owner.casefold() not in own_names:
        return text
    if rest.isalpha():
        return ""  # One word of a branch's name is no title.
    return rest if " " in rest else text


def _with_verb(text: str, subject: Subject, kind: Kind) -> str:
    """In "fix: login crash" and "feat: undo", the prefix was the verb."""
    if subject.closes_an_issue and not action_of(text) and _SYMPTOM.search(text):
        return f"Fix: {_capitalised(text)}"  # The words are the issue's, and tell what went wrong.
    was_prefixed = subject.kind is kind or subject.closes_an_issue
    if not was_prefixed or not text or not text.isascii() or kind not in _VERBS_FOR_A_NAME:
        return text
    if _MILESTONE.match(text):
        return text
    is_a_name = " " not in text and (has_topic(text) or _SORT_OF_THING.match(text))
    has_a_verb = action_of(text.removeprefix("Always ").removeprefix("always "))
    if (is_a_name or (kind is Kind.FIX and _ONLY_A_FAULT.match(text))) and not has_a_verb:
        if not is_a_name and _A_FAULT_FIRST.match(text):
            text = text[0].lower() + text[1:]
        return f"{_VERBS_FOR_A_NAME[kind]} {text}"
    return text


def _heading(subject: Subject, text: str, work: WorkItem) -> str:
    """A scope stays in front, unless it names the project or a kind, or the words repeat it."""
    telling = [
        scope
        for scope in subject.scopes
        if not is_the_project(scope, work.lead.repository) and not _repeats(text, scope)
        if kind_named(scope) not in (Kind.FEATURE, Kind.FIX)
    ]
    text = _capitalised(text)
    if sum(scope.count(",") + 1 for scope in telling) > _MOST_SCOPES:
        return text
    return f"{public('/'.join(telling))}: {text}" if telling else text


def _repeats(text: str, scope: str) -> bool:
    named = topic(scope)
    return named <= topic(text) if named else scope.lower().rstrip("s") in text.lower()


def _capitalised(text: str) -> str:
    """Unless it starts with a name from the code, such as "iOS" or "run_model"."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if _PLAIN_WORD.fullmatch(first) else text


def _from_files(text: str, work: WorkItem) -> str:
    files = work.lead.files or work.lead.commit.files
    if not files or _MILESTONE.match(text):
        return _capitalised(text) if text else "Untitled change"
    by_size = sorted(files, key=lambda file: -file.added - file.deleted)
    largest = sorted(by_size, key=lambda file: role_of(file.path) is not Role.CODE)[:2]
    names = list(
        dict.fromkeys(shorten(public(file.path.rpartition("/")[2]), 50) for file in largest)
    )
    if len(files) > 2:
        names = [names[0], count(len(files) - 1, "other file")]
    if work.subject.is_security:
        return f"Security fix in {series(names)}"
    if action_of(text) and _SORT_OF_THING.search(text):
        return f"{_capitalised(text)} in {series(names)}"
    verb = _VERBS_FOR_FILES.get(work.kind, "Update")
    if work.kind not in (Kind.FIX, Kind.REVERT):
        verb = {"A": "Add", "D": "Remove", "R": "Move"}.get(largest[0].status, verb)
    return f"{verb} {series(names)}"
