"""A project as readers see it: its heading, its name, and its authors' words about it."""

from collections.abc import Iterable

from msgspec.structs import replace

from bot.analysis.facts import Kind
from bot.profile.descriptions import description_of
from bot.profile.model import Project
from bot.profile.projects.ranking import RankedProject, foremost
from bot.profile.projects.terms import added_thing, shared_name, with_article
from bot.profile.quotes import Quote
from bot.profile.results import result_among
from bot.profile.spans import Span
from bot.profile.work_items import DELIVERED, ref_of

MOST_PROJECTS = 50


def show_projects(
    projects: Iterable[RankedProject], most: int = MOST_PROJECTS, *, describe: bool = True
) -> tuple[Project, ...]:
    """The most important projects. Finding their descriptions is the costly part."""
    return tuple(_show(project, describe) for project in foremost(projects, most))


def _show(project: RankedProject, describe: bool) -> Project:
    items, mask, main = project.items, project.mask, project.items[0]
    changes = [change for ranked in items for change in ranked.changes]
    kinds = [Kind.FIX if ranked.is_security else ranked.item.kind for ranked in items]
    title, name, is_theme = _heading(project)
    description = description_of(main.changes, title, mask) if describe else None
    has_result = any(ranked.item.result for ranked in items)
    result = result_among(changes, mask) if has_result else None
    landed = sorted(changes, key=lambda change: change.commit.committed_at)
    people = {person.slug: person for ranked in items for person in ranked.item.people}
    parts = (replace(ranked.item, kind=kind) for ranked, kind in zip(items, kinds, strict=True))
    return Project(
        title=title,
        kind=kinds[0],
        commits=tuple(map(ref_of, changes)),
        first_month=min(change.month for change in changes),
        last_month=max(change.month for change in changes),
        items=len(items),
        features=kinds.count(Kind.FEATURE),
        fixes=kinds.count(Kind.FIX),
        is_theme=is_theme,
        name=name,
        description=_cited(description),
        result=_cited(result),
        releases=tuple(dict.fromkeys(mask.text(c.release) for c in landed if c.release)),
        people=tuple(people.values()),
        parts=tuple(parts) if len(items) > 1 else (),
    )


def _heading(project: RankedProject) -> tuple[str, str | None, bool]:
    """The title, a noun phrase for the lead if there is one, and whether the title covers all."""
    main, *rest = project.items
    title = main.item.title
    if main.is_security and rest and not project.is_pinned:
        return "Security fixes", "security fixes", True
    if main.is_security:
        return title, "a security fix", False
    added = added_thing(title) if main.is_telling and main.item.kind is not Kind.FIX else None
    titles = list(dict.fromkeys(ranked.item.title for ranked in project.items))
    name = shared_name(titles) if len(titles) > 1 else None
    # A feature that is most of its project says more than a phrase can.
    is_the_bulk = main.item.kind in DELIVERED and main.item.lines > sum(r.item.lines for r in rest)
    if name is None or is_the_bulk or project.is_pinned:
        return title, added or (name if name and not name.islower() else None), False
    is_plain = name.partition(" ")[0].isalpha() and name.partition(" ")[0].islower()
    return name[0].upper() + name[1:] if is_plain else name, with_article(name), True


def _cited(quote: Quote | None) -> Span | None:
    return Span(quote.text, ref_of(quote.change), quoted=True) if quote else None
