"""What every output says of a project. Plain text, not yet escaped."""

import re
from collections.abc import Sequence
from typing import TypeVar

from msgspec.structs import replace

from bot.analysis.changes import Person
from bot.analysis.facts import Kind
from bot.analysis.kinds.evidence import does_other_work
from bot.profile.model import HIGHLIGHTS, Month, Profile, Project, ShownWorkItem, Summary
from bot.profile.spans import Ref
from bot.profile.wording import count, month_span, series
from bot.render.phrases import KINDS

_Report = TypeVar("_Report", bound=Profile | Summary)
_MOST_BEYOND = 14
# A refactoring shows in its title, and is too often a guess where it does not.
_UNLABELLED = (Kind.FEATURE, Kind.CHORE, Kind.REFACTOR)
_FOR_USERS = (Kind.FEATURE, Kind.PERFORMANCE, Kind.FIX)


def facts(project: Project) -> list[str]:
    """What follows a heading: such as "4 fixes", its months, and "first released in v2.1"."""
    found = []
    verb = "released" if len(project.releases) == 1 else "first released"
    release = [f"{verb} in {tag}" for tag in project.releases[:1]]
    if project.is_theme:
        others = project.items - project.features - project.fixes
        other = "change" if others == project.items else "other change"
        counts = ((project.features, "feature"), (project.fixes, "fix"), (others, other))
        found.append(series([count(number, noun) for number, noun in counts if number]))
    else:
        # A title such as "Crash on empty input" needs its kind, and "Fix a crash" does not.
        kind = KINDS[project.kind].lower()
        is_labelled = project.kind not in _UNLABELLED and not project.is_kind_guessed
        # Many write "fix:" for any small change, and "Add…" or "Move…" already says what it did.
        is_labelled &= project.kind is not Kind.FIX or not does_other_work(project.title)
        if is_labelled and not re.search(rf"\b{kind}", project.title, re.I):
            found.append(kind)
        found += release  # It is the titled work's, and a related change may have another.
        if related := _related_changes(project):
            found.append(f"with {count(related, 'related change')}")
    if project.items > 1 and project.first_month != project.last_month:
        found.append(month_span(project.first_month, project.last_month, short=True))
    return found + release if project.is_theme else found


def _related_changes(project: Project) -> int:
    """A pull request that was open for months may be several items, yet it is one change."""
    refs = (part.commits[0] for part in project.parts)
    return max(len({ref.pull or ref.sha for ref in refs}) - 1, 0)


def credited(project: Project) -> tuple[Person, ...]:
    """Those whose work its heading names, and not those who made only a related change."""
    return project.people if project.is_theme or not project.parts else project.parts[0].people


def quotations(project: Project) -> list[tuple[str, Ref | None]]:
    """The description and the result, each once, with its commit where the project has others."""
    said = project.title.casefold()
    found = []
    for quote in filter(None, (project.description, project.result)):
        if quote.text.casefold().rstrip(".") not in said:
            said += f"\n{quote.text.casefold()}"
            is_plain = not project.is_theme and quote.ref == project.commits[0]
            found.append((quote.text, None if is_plain else quote.ref))
    return found


def without_own_release(report: _Report) -> _Report:
    """A release's report need not say of each project that it is in that release."""
    if report.range is None:
        return report
    own = (report.range.end,)
    projects = (replace(p, releases=()) if p.releases == own else p for p in report.projects)
    return replace(report, projects=tuple(projects))


def beyond(projects: Sequence[Project]) -> list[Project]:
    """The next projects after the highlights, as far as they reached users."""
    return [one for one in projects[HIGHLIGHTS:] if one.kind in _FOR_USERS][:_MOST_BEYOND]


def of_month(
    profile: Profile, month: Month, most: int
) -> tuple[tuple[Project, ...], list[ShownWorkItem]]:
    """A month's highlights, and the items that none of their headings stands for.

    The highlights of a profile's only month are in its opening already.
    """
    projects = month.highlights[:most] if len(profile.months) > 1 else ()
    told = {project.commits[0] for project in projects if not project.is_theme}
    return projects, [item for item in month.items if item.commits[0] not in told]


def credits_people(report: Profile | Summary) -> bool:
    """Whether work is marked "by NAME". The lead of one person's month names them once."""
    return isinstance(report, Summary) and not report.sole_contributor


def is_long(summary: Summary) -> bool:
    """Whether a summary has too much work to be read as lists of items."""
    is_wide = len(summary.months) > 1 or summary.is_combined
    return is_wide and not summary.range and len(beyond(summary.projects)) > HIGHLIGHTS


def more_projects(summary: Summary) -> list[Project]:
    """What a long summary tells after its highlights, unless its repositories' sections do."""
    return beyond(summary.projects) if is_long(summary) and not summary.is_combined else []
