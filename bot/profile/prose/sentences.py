"""Sentences made of spans, so that each claim keeps its citation.

Our own words are only counts, dates, skills and names. An author's words are never inflected.
"""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby

from bot.analysis.changes import Person
from bot.analysis.facts import Kind
from bot.analysis.kinds.evidence import tells_of_a_fault
from bot.analysis.words import action_of, topic
from bot.profile.model import Project, ShownWorkItem
from bot.profile.sanitize import public
from bot.profile.spans import Prose, Span
from bot.profile.wording import count

Words = str | Span | Sequence["Words"]

_PROJECTS_NAMED = 3
_LONGEST_QUOTED = 110  # characters. A longer title is a paragraph, and may have been cut.
_NAMES_THE_WORK = re.compile(r"Security fixes$|(?:Conversion|Migration|Port) to ")
_ADDS = (
    r"(?:[^:]+: )?(?:(?:add|implement|introduc|support)\w* (?:support )?(?:for )?"
    r"(?:(?!(?:to|in|for|of|on|with|from) )\S+ ){0,3})?"
)
_FIX = re.compile(r"\bfix", re.I)


def prose(*sentences: Words) -> Prose:
    """A paragraph, from sentences without their capitals and full stops. Empty ones are dropped."""
    spans: list[Span] = []
    for first, *rest in filter(None, map(_spans, sentences)):
        if not first.quoted:
            first = Span(first.text[:1].upper() + first.text[1:], first.ref)
        stop = "" if (first, *rest)[-1].text.endswith(".") else "."  # after "Jo D."
        spans += [Span(" " if spans else ""), first, *rest, Span(stop)]
    merged: list[Span] = []
    for ours, alike in groupby(spans, key=lambda span: not (span.ref or span.quoted)):
        run = list(alike)
        merged += [Span("".join(span.text for span in run))] if ours else run
    return tuple(span for span in merged if span.text)


def listed(parts: Iterable[Words]) -> Words:
    """As in "a, b and c", with a comma before the "and" where a part has an unquoted one."""
    spans = list(filter(None, map(_spans, parts)))
    if len(spans) < 2:
        return spans
    bare = [span.text for part in spans for span in part if not span.text.startswith("“")]
    last = ", and " if any(" and " in text for text in bare) else " and "
    first: list[Words] = [[part, ", "] for part in spans[:-2]]
    return [first, spans[-2], last, spans[-1]]


def name(person: Person) -> Span:
    return Span(public(person.name), quoted=True)


def names(people: Sequence[Person], most: int) -> Words:
    """Lists people, with no "1 other", which is no shorter than the name."""
    shown = list(dict.fromkeys(map(name, people)))
    # "Roe, Jo" would read as two people.
    shown = [Span(f"“{one.text}”", quoted=True) if "," in one.text else one for one in shown]
    if len(shown) <= most + 1:
        return listed(shown)
    return listed([*shown[:most], count(len(people) - most, "other")])


def titled(work: ShownWorkItem | Project) -> Span:
    return Span(f"“{work.title}”", work.commits[0], quoted=True)


def work_done(features: int, fixes: int, others: int = 0) -> Words:
    """Such as "3 features and 1 fix"; nothing if there is none."""
    counts = ((features, "feature"), (fixes, "fix"), (others, "other change"))
    return listed(count(number, noun) for number, noun in counts if number)


def main_projects(projects: Sequence[Project]) -> list[Project]:
    """The highlights that a lead names: the first, and the next ones that have a name."""
    projects = [one for one in projects if not one.is_vague and _fits_a_sentence(one)]
    named = [project for project in projects[1 : _PROJECTS_NAMED + 1] if project.name]
    distinct: list[Project] = []
    for project in (*projects[:1], *(named or projects[1:2])):
        if not any(_says_the_same(project, other) for other in distinct):
            distinct.append(project)
    return distinct[:_PROJECTS_NAMED]


def _says_the_same(one: Project, other: Project) -> bool:
    """As a branch's commit and its squash do, where both are in the history."""
    ours, theirs = one.name or one.title, other.name or other.title
    short, long = sorted((topic(ours), topic(theirs)), key=len)
    return ours.casefold() == theirs.casefold() or (len(short) > 1 and short <= long)


def _fits_a_sentence(project: Project) -> bool:
    return bool(project.name) or len(project.title) <= _LONGEST_QUOTED


def project_names(projects: Sequence[Project]) -> Words:
    """Lists projects. Repairs come last, so that "fixes to" covers nothing after them."""
    return listed(map(_project_name, sorted(projects, key=lambda one: bool(_repairs(one)))))


def _project_name(project: Project) -> Words:
    words = project.name or titled(project).text
    # A title such as "Crash on exit" would read as if they had caused it.
    is_a_bare_fix = project.kind is Kind.FIX and not (project.name or _FIX.search(project.title))
    is_a_bare_fix &= not (project.is_kind_guessed or project.is_theme)
    text = project.title.partition(": ")[2] or project.title
    is_a_bare_fix &= tells_of_a_fault(text) and not action_of(text)
    before = "the fix " if is_a_bare_fix else _repairs(project)
    return [before, Span(words, project.commits[0], quoted=True, strong=True)]


def _repairs(project: Project) -> str:
    """Words that keep someone who mended a thing from seeming to have built it."""
    if not project.is_theme or _NAMES_THE_WORK.match(project.title):
        return ""
    if any(_adds(part.title, project.title) for part in project.parts if part.kind is Kind.FEATURE):
        return ""
    return "fixes to " if project.fixes == project.items else "changes involving "


def _adds(title: str, thing: str) -> bool:
    """True of "Add tide charts", and not of "Add colour to tide charts"."""
    return bool(re.match(rf"{_ADDS}{re.escape(thing)}\b(?!:)", title, re.I))


def _spans(words: Words) -> list[Span]:
    if isinstance(words, str):
        return [Span(words)] if words else []
    if isinstance(words, Span):
        return [words] if words.text else []
    return [span for part in words for span in _spans(part)]
