"""The lead of a profile, and of each of its months."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.changes import Person
from bot.analysis.people.names import full_name_key, is_shortened, is_weak_name
from bot.analysis.skills.vocabulary import vocabulary
from bot.profile.certainty import are_totals_sure
from bot.profile.model import Project, RepositoryWork, Skill
from bot.profile.prose.sentences import (
    Words,
    listed,
    main_projects,
    name,
    names,
    project_names,
    prose,
    titled,
    work_done,
)
from bot.profile.sanitize import public
from bot.profile.spans import Prose, Span
from bot.profile.totals import Tally
from bot.profile.wording import count, month_name
from bot.profile.work_items import DELIVERED, Story

_MOST_NAMES = 3
_COMMITS_OF_A_TOOL = 4
_COMMITS_PER_USE = 6  # of a language that they are said to work in
# These count as languages, but nobody is said to work "in Makefile", and much HTML is generated.
_FILE_FORMATS = ("HTML", "Makefile", "Dockerfile", "Roff", "Batchfile", "Procfile", "Just")


def overview(
    person: Person,
    tally: Tally,
    story: Story,
    projects: Sequence[Project],
    repositories: Sequence[RepositoryWork],
    skills: Sequence[Skill],
    running_month: str | None,
) -> Prose:
    """What the work was, how much it came to, what it was done with, and with whom."""
    # The lead counts their own commits, so it leaves out where and when they only helped.
    active = [one.repository.name for one in repositories if one.totals.commits]
    active = active or [one.repository.name for one in repositories if one.first_month]
    if not active:
        return prose([name(person), " has no work on record in this period"])
    months = sorted({change.month for change in tally.authored}) or tally.months()
    where = [_repositories(active), _when(months), " so far" if months == [running_month] else ""]
    opening: list[Words]
    if not tally.authored:
        opening = [[name(person), " took part in ", where]]
    elif main := main_projects(projects):
        verb = _extent(main, tally)
        opening = [[name(person), "’s work on ", where, verb, project_names(main)]]
        opening.append(["it came to ", _size(tally)])
    else:
        opening = [[name(person), " contributed ", _size(tally), " to ", where]]
    company = _company(tally, story)
    return prose(*opening, _tools(skills, tally), company and ["they ", company])


def month_summary(tally: Tally, story: Story, projects: Sequence[Project], running: bool) -> Prose:
    """The month's figures. It names projects only where they sum up a longer list of items."""
    size: Words = []
    if tally.authored:
        size = ["contributed ", _size(tally), " so far" if running else ""]
    main = [project for project in main_projects(projects) if project.name]
    is_long = len(tally.items) > len(projects) > 1
    telling = [ranked.item for ranked in story.continued if ranked.is_telling]
    continued = [item for item in telling if item.kind in DELIVERED or not story.begun]
    if not (size or continued) and story.continued:
        size = "continued earlier work"
    return prose(
        size,
        ["the work included ", project_names(main)] if main and is_long else [],
        ["continued earlier work on ", listed(map(titled, continued[:2]))] if continued else [],
        _company(tally, story),
    )


def _extent(main: Sequence[Project], tally: Tally) -> str:
    """The verb that is true of the share of their commits that these projects have."""
    named = {ref.sha for project in main for ref in project.commits}
    share = sum(change.sha in named for change in tally.authored) / len(tally.authored)
    # One title of several commits may name only a part of them.
    if share == 1 and all(project.is_theme or len(project.commits) == 1 for project in main):
        return " consisted of "
    # A project of one commit in many was no centre, whatever is named beside it.
    is_each_central = all(10 * len(one.commits) >= len(tally.authored) for one in main)
    has_most_lines = sum(c.lines if c.sha in named else -c.lines for c in tally.authored) >= 0
    return " centred on " if share >= 0.5 and is_each_central and has_most_lines else " included "


def _size(tally: Tally) -> Words:
    totals = tally.totals()
    commits = count(totals.commits, "commit")
    named = totals.features + totals.bugs
    if not named or not are_totals_sure(tally):
        return commits
    # "1 feature in 9 commits" would be unfair to someone who mostly did other work.
    others = len(tally.items) - named if len(tally.items) >= 2 * named else 0
    return [work_done(totals.features, totals.bugs, others), f" in {commits}"]


def _repositories(active: Sequence[str]) -> Words:
    if len(active) > 3:
        return count(len(active), "repository", "repositories")
    return listed([Span(public(one), quoted=True) for one in active])


def _when(months: Sequence[str]) -> str:
    first, last = month_name(months[0]), month_name(months[-1])
    if len(months) == 1:
        return f" in {last}"
    if months[0][:4] == months[-1][:4]:
        first = first.split()[0]
    return f" in {first} and {last}" if len(months) == 2 else f" from {first} to {last}"


def _company(tally: Tally, story: Story) -> Words:
    """With whom they worked, as a predicate. Its figures are those of the totals."""

    def is_a_partner(person: Person) -> bool:
        return _can_be_named(person) and person not in story.lookalikes

    parts: list[Words] = []
    shown = (change for change in tally.authored if not change.author.is_hidden)
    shared = [change for change in shown if any(map(is_a_partner, change.coauthors))]
    # A host that squashes names the author's other addresses as co-authors, on every commit.
    is_a_habit = len(shared) == len(tally.authored) > _MOST_NAMES
    partners = _most_often(p for change in shared for p in filter(is_a_partner, change.coauthors))
    if partners and not is_a_habit:
        parts.append([f"wrote {count(len(shared), 'commit')} with ", partners])
    if tally.coauthored:
        what: Words = [count(len(tally.coauthored), "commit"), " by others" if parts else ""]
        if len(tally.coauthored) == 1 and story.assisted and story.assisted[0].is_telling:
            what = titled(story.assisted[0].item)
        writers = [change.author for change in tally.coauthored]
        is_listed = not parts and all(p.is_hidden or is_a_partner(p) for p in writers)
        authors = _most_often(writers) if is_listed else []
        parts.append(["co-authored ", what, authors and [" with ", authors]])
    if tally.reviews:
        parts.append(f"reviewed {count(len(tally.reviews), 'pull request')}")
    return listed(parts)


def _can_be_named(person: Person) -> bool:
    return not (person.is_hidden or person.is_automation or is_weak_name(person.name))


def _most_often(people: Iterable[Person]) -> Words:
    times = Counter(filter(_can_be_named, people))
    order = sorted(times, key=lambda person: (-times[person], person.name.casefold(), person.slug))
    # A bare handle from a trailer may be another of them, and so may a short first name.
    sure: list[Person] = []
    for person in (each for each in order if full_name_key(each.name)):
        if not any(is_shortened(person.name, other.name) for other in sure[:_MOST_NAMES]):
            sure.append(person)
    if len(order) > 1 and len(sure) < len(order):
        return ["people including ", names(sure[:_MOST_NAMES] or order[:1], _MOST_NAMES)]
    return names(order, _MOST_NAMES)


def _tools(skills: Sequence[Skill], tally: Tally) -> Words:
    """As in "they worked in Go with gRPC". Tools for tests and CI say too little."""

    def foremost(found: Sequence[Skill]) -> list[str]:
        top = max((skill.commits for skill in found), default=0)
        return [skill.name for skill in found if 4 * skill.commits >= top][:2]

    usual = [skill for skill in skills if _COMMITS_PER_USE * skill.commits >= len(tally.authored)]
    languages = foremost([skill for skill in usual if skill.category == "language"])
    # The language of most of their lines is not left out beside lesser ones.
    first = [skill.name for skill in skills if skill.category == "language"][:1]
    languages = list(dict.fromkeys(first + languages))[:2] if languages else []
    languages = [language for language in languages if language not in _FILE_FORMATS]
    # A skill may rest on one commit, which says too little about a long record.
    least = min(_COMMITS_OF_A_TOOL, len(tally.authored) / _COMMITS_OF_A_TOOL)
    used = [skill for skill in skills if skill.category == "library" and skill.commits >= least]
    libraries = foremost([skill for skill in used if _is_a_subject(skill)])
    fields = [_in_a_sentence(skill) for skill in skills if _is_their_field(skill, tally)]
    # Beside a field that is nearly all of their work, a language is that of a few stray lines.
    means: list[Words] = [[" in ", listed(languages)]] if languages and not fields else []
    means += [[" with ", listed(libraries)]] if libraries else []
    subject: Words = [" on ", listed(fields), "," if means else ""] if fields else []
    return ["they worked", subject, means] if subject or means else []


def _is_their_field(skill: Skill, tally: Tally) -> bool:
    """Whether nearly all of their work is on one sort of file, such as documentation.

    Other fields are guessed from words and imports, which is too little to describe a person by.
    """
    if skill.category != "field" or not vocabulary().entries[skill.name].roles:
        return False
    return not tally.totals().features and 4 * skill.commits >= 3 * len(tally.authored)


def _is_a_subject(library: Skill) -> bool:
    return not vocabulary().is_generic(library.name)


def _in_a_sentence(skill: Skill) -> str:
    first = skill.name.partition(" ")[0]
    return skill.name[0].lower() + skill.name[1:] if first[1:].islower() else skill.name
