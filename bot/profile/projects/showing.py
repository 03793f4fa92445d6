"""A project as readers see it: its heading, its name, and its authors' words about it."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.analysis.facts import Kind
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.releases import by_version
from bot.analysis.words import action_of
from bot.profile.certainty import are_counts_sure, is_sure
from bot.profile.descriptions import description_of
from bot.profile.model import Project
from bot.profile.projects.names import added_thing, in_a_sentence, migration_in, shared_name
from bot.profile.projects.ranking import RankedProject, foremost
from bot.profile.quotes import Quote
from bot.profile.results import result_among
from bot.profile.spans import Span
from bot.profile.work_items import DELIVERED, RankedWorkItem, ref_of

MOST_PROJECTS = 50
_FEWEST_IN_A_THEME = 3
_ROLES_OF_A_KIND = {
    Kind.DOCS: (Role.DOCS, Role.EXAMPLE),
    Kind.TEST: (Role.TEST,),
    Kind.BUILD: (Role.BUILD, Role.CI, Role.SETTINGS, Role.DOCS),
}
_DOCS = re.compile(r"\bdoc(?:s|umentation)?\b", re.I)
_ROUTINE = -3  # Only releases, formatting and the like weigh less.


def show_projects(
    projects: Iterable[RankedProject], most: int = MOST_PROJECTS, *, describe: bool = True
) -> tuple[Project, ...]:
    """The most important projects. Finding their descriptions is the costly part."""
    shown: list[Project] = []
    for project in foremost(projects, most):
        shown.append(_show(project, describe, taken=[each.title for each in shown]))
    return tuple(shown)


def show_across(projects: Sequence[RankedProject], most: int) -> tuple[Project, ...]:
    """The pinned projects and each repository's foremost, then others until there are `most`."""
    by_repository: dict[str, list[RankedProject]] = {}
    for project in projects:
        by_repository.setdefault(project.items[0].item.commits[0].repository, []).append(project)
    ranked = foremost(projects, most)
    firsts = (foremost(own, most)[0] for own in by_repository.values())
    chosen = {id(each): each for each in (*(p for p in ranked if p.is_pinned), *firsts)}
    rest = [each for each in ranked if id(each) not in chosen][: max(most - len(chosen), 0)]
    ordered = sorted([*chosen.values(), *rest], key=lambda p: (not p.is_pinned, -p.weight))
    return tuple(_show(project, describe=False) for project in ordered)


def _show(project: RankedProject, describe: bool, taken: Sequence[str] = ()) -> Project:
    items, mask, main = project.items, project.mask, project.items[0]
    changes = [change for ranked in items for change in ranked.changes]
    kinds = [Kind.FIX if ranked.is_security else ranked.item.kind for ranked in items]
    title, name, is_theme = _heading(project)
    if is_theme and title in taken and not main.is_security:
        title, name, is_theme = main.item.title, None, False
    description = description_of(main.changes, title, mask) if describe else None
    result = next((result_among(r.changes, mask) for r in items if r.item.result), None)
    is_counted = is_theme and are_counts_sure([r.work for r in items if not r.is_security])
    people = {person.slug: person for ranked in items for person in ranked.item.people}
    parts = (replace(ranked.item, kind=kind) for ranked, kind in zip(items, kinds, strict=True))
    is_routine = main.weight < _ROUTINE and not project.is_pinned
    return Project(
        title=title,
        kind=kinds[0],
        commits=tuple(map(ref_of, changes)),
        first_month=min(change.month for change in changes),
        last_month=max(change.month for change in changes),
        items=len(items),
        features=kinds.count(Kind.FEATURE) if is_counted else 0,
        fixes=kinds.count(Kind.FIX) if is_counted else 0,
        is_theme=is_theme,
        is_kind_guessed=_is_kind_guessed(main),
        is_vague=is_routine or not (name or main.is_telling),
        name=name,
        description=_cited(description),
        result=_cited(result),
        releases=tuple(map(mask.text, _releases(items, is_theme=is_theme))),
        people=tuple(people.values()),
        parts=tuple(parts) if len(items) > 1 else (),
    )


def _releases(items: Sequence[RankedWorkItem], *, is_theme: bool) -> list[str]:
    """The releases that hold it, from the first that held the work which its title names."""
    changes = [change for ranked in items for change in ranked.changes]
    main = changes[0]
    changes.sort(key=lambda change: change.commit.committed_at)
    if not is_theme:  # What only prepared the main commit may have been released without it.
        changes = changes[changes.index(main) :] if main.release else []
    tags = list(dict.fromkeys(change.release for change in changes if change.release))
    # A backport is made later than its original, and may be released sooner.
    return by_version(tags) if is_theme else tags


def _heading(project: RankedProject) -> tuple[str, str | None, bool]:
    """The title, a noun phrase for the lead if there is one, and whether the title covers all."""
    main, *rest = project.items
    title = main.item.title
    if main.is_security and rest and not project.is_pinned:
        return "Security fixes", "security fixes", True
    if main.is_security:
        return title, "a security fix", False
    # Our own words would present a comment or a lint rule as a part of the product.
    is_a_thing = main.item.kind in (Kind.PERFORMANCE, Kind.TEST) or (
        main.item.kind is Kind.FEATURE and is_sure(main.work)
    )
    added = added_thing(title) if main.is_telling and is_a_thing else None
    titles = list(dict.fromkeys(ranked.item.title for ranked in project.items))
    if not project.is_pinned and (series := _series_name(titles)):
        return series[0].upper() + series[1:], f"the {series}", True
    # Of two changes, the main one's title says more than the words that they share.
    name = shared_name(titles) if len(titles) >= _FEWEST_IN_A_THEME else None
    if not (name or added or project.is_pinned) and (scope := _shared_scope(project.items)):
        return scope, scope, True
    # A feature that is most of its project says more than a phrase can.
    is_the_bulk = main.item.kind in DELIVERED and main.item.lines > sum(r.item.lines for r in rest)
    is_a_word = name is not None and name.isalpha() and name.isupper()  # such as "BOM"
    if name is None or is_a_word or is_the_bulk or project.is_pinned:
        return title, added, False
    if all(map(_DOCS.search, titles)) and not _DOCS.search(name):
        name += " docs"  # or it would read as the building of its thing
    if verb := _shared_verb(titles):
        return f"{verb} {name}", in_a_sentence(name), True
    is_plain = name.partition(" ")[0].isalpha() and name.partition(" ")[0].islower()
    return name[0].upper() + name[1:] if is_plain else name, in_a_sentence(name), True


def _shared_verb(titles: Sequence[str]) -> str | None:
    """Such as "Upgrade", without which a theme would read as the building of its thing."""
    verbs = {(title.partition(": ")[2] or title).partition(" ")[0] for title in titles}
    verb = verbs.pop()
    is_telling = action_of(verb) not in (None, "add", "offer", "fix") or verb.endswith("ize")
    return verb if is_telling and not verbs else None


def _series_name(titles: Sequence[str]) -> str | None:
    """The migration of which most of these titles, and at least three, are steps."""
    found = (migration_in(title.rpartition(": ")[2], or_named=False) for title in titles)
    names = list(filter(None, found))
    for name, _ in Counter(names).most_common(1):
        steps = sum(other.casefold() == name.casefold() for other in names)
        if steps >= 3 and 2 * steps > len(titles):
            return name
    return None


def _shared_scope(items: Sequence[RankedWorkItem]) -> str | None:
    """The label that three titles or more all open with, where no item is most of the work."""
    lines = [ranked.item.lines for ranked in items]
    labels = {
        ranked.item.title.partition(": ")[0] if ranked.work.subject.scopes else ""
        for ranked in items
    }
    is_shared = len(items) >= 3 and len(labels) == 1 and 2 * lines[0] <= sum(lines)
    # A label in lower case, such as "server", is a place in the code and tells of no work.
    return min(labels) if is_shared and min(labels)[:1].isupper() else None


def _is_kind_guessed(main: RankedWorkItem) -> bool:
    """Whether neither its author, its title nor its files bear out its kind."""
    if main.is_security:
        return False
    if main.item.kind in (Kind.FEATURE, Kind.FIX):
        return not is_sure(main.work)
    if main.work.subject.kind is main.item.kind is not Kind.BUILD:
        return False
    if main.item.kind not in _ROLES_OF_A_KIND:
        return main.item.kind is Kind.PERFORMANCE
    roles = {role_of(file.path) for change in main.changes for file in change.files}
    return not roles <= {Role.NOTES, *_ROLES_OF_A_KIND[main.item.kind]}


def _cited(quote: Quote | None) -> Span | None:
    return Span(quote.text, ref_of(quote.change), quoted=True) if quote else None
