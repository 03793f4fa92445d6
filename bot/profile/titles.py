"""A title for a work item, also where its author wrote only "fix"."""

import re
from functools import lru_cache

from bot.analysis import subjects
from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.kinds.declared import split_declaration
from bot.analysis.work_items import WorkItem
from bot.profile.commit_body import paragraphs
from bot.profile.prose.openings import in_the_imperative, opening_of
from bot.profile.sanitize import public, shorten
from bot.profile.wording import count, series

_LONGEST = 110
_URL = re.compile(r"(?: (?:in|at|from|for|see|of))? ?\(?https?://\w\S*")
_LONG_PATH = re.compile(
    r"(?<![\w/.@:-])(?:[\w.-]+/){2,}([\w.-]+)(/?)|(?<![\w/.@:-])\w+/(\w+\.[a-z]{1,4})\b"
)
_SENTENCE_END = re.compile(
    r"(?<=[a-z)\d]{2})(?<!e\.g)(?<!i\.e)(?<! vs)(?<!etc)\. +(?=[A-Z])| [*-] (?=[A-Z])| Summary:"
)
_BREAK = re.compile(r", |; | \(| - | — |: | so that | because | when | which | instead of ")
_PREAMBLE = re.compile(
    r"(?:in )?this (?:pr|commit|change|patch|diff|pull request),? (?:we |will )?", re.I
)
# Vague as they are, these say what sort of thing changed; they lack only the place.
_SORT_OF_THING = re.compile(
    r"\b(?:typos?|tests?|lint|linter|linting|formatting|format|style|comments?|unittests?)$", re.I
)
_REVERTED = re.compile(
    r'(?:(?:revert|back out)(?: D\d+)?:? ["“]|revert D\d+: )+(\w.*?|\[.+?)["”]*$', re.I
)
_PLAIN_WORD = re.compile(r"[a-zà-ÿа-я]+(?:[-'’][a-z]+)*[,:]?")
_FIRST_COMMIT = re.compile(r"(?:initial|first) commit|init$", re.I)
_REVERT_PREFIX = re.compile(r"\[revert\]|revert(?:\(.*?\))?!?:", re.I)
_NO_MERE_THING = re.compile(
    r"^(?:\w+(?:er|ed|ing|ly|n't) |(?:more|no|not|do|new|wip)\b)|\b(?:fix|updat|improv|chang|tweak"
    r"|refactor|clean|redesign|re(?:work|write)|support|add|test|doc|perf)|ly$",
    re.I,
)
_DECLARED_VERBS = {
    Kind.FEATURE: "Add",
    Kind.FIX: "Fix",
    Kind.REFACTOR: "Refactor",
    Kind.TEST: "Test",
}
_VERBS = {
    Kind.FEATURE: "Extend",
    Kind.FIX: "Fix",
    Kind.REFACTOR: "Refactor",
    Kind.PERFORMANCE: "Optimize",
    Kind.REVERT: "Revert changes to",
}


def title_of(work: WorkItem, area: str | None) -> tuple[str, bool]:
    """The title, and whether it is in the author's words rather than made from file names."""
    subject = work.subject
    if quoted := _REVERTED.match(subject.text):
        undone = _undone_title(quoted[1])
        # The revert of a revert has the kind of the work that it brings back.
        return f"Revert “{undone}”" if work.kind is Kind.REVERT else undone, True
    text = _with_declared_verb(_tidy(subject.text), work)
    if not subjects.has_topic(text):
        told = _told_elsewhere(work.lead)
        if not told and text and subjects.has_topic(part := subject.scope or subject.tag):
            return _scoped(text, part, None), False
        if not told:
            return _from_files(text, work), False
        text = told
    return _scoped(text, subject.scope, area), True


def _with_declared_verb(text: str, work: WorkItem) -> str:
    """In "fix: login crash" and "revert: add undo", the prefix was the verb."""
    if work.kind is Kind.REVERT:
        needs_one = text and not re.match("revert|undo|back|roll|restore", text, re.I)
        declared = needs_one and _REVERT_PREFIX.match(work.lead.commit.subject)
        return f"Revert “{_undone_title(text)}”" if declared else text
    if not text or text.count(" ") > 2 or not text.isascii() or work.kind not in _DECLARED_VERBS:
        return text
    if _NO_MERE_THING.search(text) or opening_of(text, work.kind):
        return text
    declared_kind, _ = split_declaration(work.lead.commit.subject)
    return f"{_DECLARED_VERBS[work.kind]} {text}" if declared_kind is work.kind else text


def _undone_title(subject: str) -> str:
    return _scoped(_tidy(subjects.parse(subject.strip('"“” ')).text), "", None)


def _tidy(text: str) -> str:
    if "@" in text or not text.isprintable():
        text = public(text)
    if text.startswith(("1) ", "1. ")):
        text = re.sub(r"(?:^|(?<=[;,.] ))\d[.)] ", "", text)
    if "/" in text:
        if "://" in text and (unlinked := _URL.sub("", text)) != text:
            text = subjects.without_dangling_end(unlinked)
        text = _LONG_PATH.sub(_last_part, text)
    if ". " in text or " * " in text or "Summary:" in text:
        first = _SENTENCE_END.split(text, maxsplit=1)[0]
        text = first if subjects.has_topic(first) and _is_whole(first) else text
    if len(text) > _LONGEST:
        breaks = [found.start() for found in _BREAK.finditer(text, 30, _LONGEST)]
        whole = [at for at in breaks if _is_whole(text[:at])]
        text = text[: whole[-1]] if whole else shorten(text, _LONGEST)
    return text


def _is_whole(text: str) -> bool:
    return text.count("(") == text.count(")") and text.count('"') % 2 == 0


def _last_part(path: re.Match[str]) -> str:
    """Of a path, but not of a list such as "add/sub/mul"."""
    if path[3] or path[2] or "." in path[1]:
        return path[3] or path[1] + path[2]
    return path[0]


def _scoped(text: str, scope: str, area: str | None) -> str:
    """The prefix stays, at the end, where neither the title nor the area says as much."""
    title = _capitalised(in_the_imperative(text))
    if not scope or not _adds_to(scope, area) or subjects.topic(scope) & subjects.topic(text):
        return title
    return f"{title} ({public(scope)})"


@lru_cache(maxsize=1024)
def _adds_to(scope: str, area: str | None) -> bool:
    return subjects.has_topic(scope) and not subjects.topic(scope) & subjects.topic(area or "")


def _capitalised(text: str) -> str:
    """Unless it starts with a name from the code, such as "iOS" or "run_model"."""
    first = text.partition(" ")[0]
    return text[:1].upper() + text[1:] if _PLAIN_WORD.fullmatch(first) else text


def _told_elsewhere(lead: Change) -> str | None:
    """The pull request's title, or the body's first sentence if that states an action."""
    if lead.pull and subjects.has_topic(title := _tidy(subjects.parse(lead.pull.title).text)):
        return title
    written = paragraphs(lead.commit.body)
    # A long list is a branch's whole log, and its first line may be about anything.
    for paragraph in written[:2] if lead.commit.body.count("\n* ") < 4 else ():
        sentence = _tidy(subjects.parse(_PREAMBLE.sub("", paragraph, count=1)).text)
        if opening_of(sentence) and subjects.has_topic(sentence) and not sentence.endswith("…"):
            return sentence
    return None


def _from_files(text: str, work: WorkItem) -> str:
    files = work.lead.files or work.lead.commit.files
    if not files or _FIRST_COMMIT.match(text):
        return _capitalised(text) if text else "Untitled change"
    largest = sorted(files, key=lambda file: -file.added - file.deleted)[:2]
    names = list(
        dict.fromkeys(shorten(public(file.path.rpartition("/")[2]), 50) for file in largest)
    )
    if len(files) > 2:
        names = [names[0], count(len(files) - 1, "other file")]
    action = opening_of(text)
    if action and _SORT_OF_THING.search(action.rest) and action.verb != "address":
        return f"{_capitalised(action.text)} in {series(names)}"
    verb = _VERBS.get(work.kind, "Update")
    if work.kind not in (Kind.FIX, Kind.REVERT):
        verb = {"A": "Add", "D": "Remove", "R": "Move"}.get(largest[0].status, verb)
    return f"{verb} {series(names)}"
