"""One person's profile, from their work in one repository or several."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind
from bot.analysis.period import Period
from bot.analysis.reverts import undone
from bot.analysis.work_items import WorkItem, group, group_after
from bot.profile.hidden import Mask
from bot.profile.inputs import Contribution
from bot.profile.model import HIGHLIGHTS, CommitLine, Month, Profile, RepositoryWork, Skill
from bot.profile.network import network_of
from bot.profile.projects.ranking import RankedProject, by_month, find_projects, is_pinned
from bot.profile.projects.showing import show_across, show_projects
from bot.profile.prose import personal
from bot.profile.sanitize import public
from bot.profile.skills import skills_of
from bot.profile.totals import Tally, excluded_of, languages_of
from bot.profile.work_items import Story, by_importance, describe, ref_of

# Only the latest months quote descriptions, so that a long history costs no more than a year.
_MONTHS_DESCRIBED = 12


def build_profile(contributions: Sequence[Contribution], period: Period) -> Profile:
    """Builds a profile. A commit that several repositories share counts in the first of them."""
    contributions = without_repeats(contributions)
    person = min((work.person for work in contributions), key=lambda one: one.is_hidden)
    whole, story = Tally(), Story()
    lines: list[tuple[int, CommitLine]] = []
    found: list[RankedProject] = []
    sections = []
    skills: tuple[Skill, ...] = ()
    for work in contributions:
        items, older = group_after(work.earlier, work.authored)
        tally = Tally(work.authored, work.coauthored, items, work.reviews_given)
        whole.extend(tally)
        skills = skills_of(work.authored)
        if work.has_work:
            sections.append(_section(work, tally, skills))
        if not work.person.is_hidden:
            lines += _tell(work, items, older, story, found)
    if len(contributions) > 1:
        skills = skills_of(whole.authored)
        begun, assisted = by_importance(story.begun), by_importance(story.assisted)
        story = replace(story, begun=begun, assisted=assisted)
    projects, running = show_projects(found), contributions[0].running_month
    return Profile(
        person=person,
        period=period,
        range=contributions[0].range,
        paths=contributions[0].paths,
        totals=whole.totals(),
        overview=personal.overview(person, whole, story, projects, sections, skills, running),
        projects=projects,
        across=show_across(found, HIGHLIGHTS) if len(sections) > 1 else (),
        warnings=tuple(dict.fromkeys(text for work in contributions for text in work.warnings)),
        excluded=excluded_of(whole.authored),
        languages=languages_of(whole.authored),
        skills=skills,
        repositories=tuple(sections),
        network=network_of(contributions),
        months=_months(whole, story, found, running),
        commits=tuple(line for _, line in sorted(lines, key=lambda entry: entry[0])[::-1]),
    )


def without_repeats(contributions: Sequence[Contribution]) -> list[Contribution]:
    """The same contributions, with each commit only in the first that holds it."""
    seen: set[str] = set()

    def unseen(changes: Iterable[Change]) -> tuple[Change, ...]:
        fresh = tuple(change for change in changes if change.sha not in seen)
        seen.update(change.sha for change in fresh)
        return fresh

    # Authorship first: one repository's mailmap may make an author of another's co-author.
    authored = [unseen(work.authored) for work in contributions]
    return [
        replace(work, authored=own, coauthored=unseen(work.coauthored))
        for work, own in zip(contributions, authored, strict=True)
    ]


def own_reverts_and_mask(work: Contribution) -> tuple[dict[str, Change], Mask]:
    known = [*work.authored, *(c for c in work.coauthored if not c.author.is_hidden)]
    reverted = undone(known, [*work.reverts, *(c for c in known if c.kind is Kind.REVERT)])
    return reverted, Mask((*work.others, *work.hidden), known, reverted)


def _tell(
    work: Contribution,
    items: Sequence[WorkItem],
    older: Sequence[WorkItem],
    story: Story,
    projects: list[RankedProject],
) -> list[tuple[int, CommitLine]]:
    """Adds the work to the story and the projects, and gives its commits with their times."""
    assisted = [change for change in work.coauthored if not change.author.is_hidden]
    known = [*work.authored, *assisted]
    reverted, mask = own_reverts_and_mask(work)
    begun, continued = describe(items, reverted, mask), describe(older, reverted, mask)
    helped = describe(group(assisted), reverted, mask)
    story.begun.extend(begun)
    story.continued.extend(continued)
    story.assisted.extend(helped)
    story.lookalikes.update(work.lookalikes)
    # A pin may also be on work that they co-authored, or began before the period.
    counted = {change.sha for change in known}
    pinned = [
        ranked
        for ranked in (*continued, *helped)
        if is_pinned(ranked, work.pins) and any(c.sha in counted for c in ranked.changes)
    ]
    projects += find_projects([*begun, *pinned], work.authored, work.earlier, mask, work.pins)
    return [(change.commit.authored_at, _line_of(change, work.person, mask)) for change in known]


def _line_of(change: Change, person: Person, mask: Mask) -> CommitLine:
    subject = mask.title(public(change.commit.subject), change)
    start = ref_of(change), change.day, subject, change.kind
    by_name = person in change.joined_by_name
    if change.author.slug != person.slug:
        return CommitLine(*start, 0, 0, 0, coauthored=True, joined_by_name=by_name)
    languages = tuple(language for language, _ in change.languages)
    lines = change.lines_added, change.lines_deleted, change.lines_excluded
    return CommitLine(*start, *lines, languages, joined_by_name=by_name)


def _section(work: Contribution, tally: Tally, skills: Sequence[Skill]) -> RepositoryWork:
    months = tally.months()
    return RepositoryWork(
        repository=work.repository,
        timezone=work.timezone,
        totals=tally.totals(),
        first_month=months[0] if months else None,
        last_month=months[-1] if months else None,
        languages=languages_of(work.authored),
        skills=tuple(skill.name for skill in skills),
    )


def _months(
    whole: Tally, story: Story, projects: Sequence[RankedProject], running: str | None
) -> tuple[Month, ...]:
    stories: defaultdict[str, Story] = defaultdict(lambda: Story(lookalikes=story.lookalikes))
    month_of = {change.sha: change.month for change in whole.authored}
    for ranked in story.begun:
        stories[ranked.month].begun.append(ranked)
    for ranked in story.assisted:
        stories[ranked.month].assisted.append(ranked)
    for ranked in (*story.begun, *story.continued):
        months = {month_of.get(ref.sha, ranked.month) for ref in ranked.item.commits}
        for month in months - {ranked.month}:
            stories[month].continued.append(ranked)
    projects_of = by_month(projects)
    found: list[Month] = []
    for month, tally in whole.by_month().items():
        is_recent = len(found) < _MONTHS_DESCRIBED
        highlights = show_projects(projects_of[month], HIGHLIGHTS, describe=is_recent)
        lead = personal.month_summary(tally, stories[month], highlights, month == running)
        items = tuple(ranked.item for ranked in stories[month].begun)
        found.append(Month(month, tally.totals(), lead, items, highlights, month == running))
    return tuple(found)
