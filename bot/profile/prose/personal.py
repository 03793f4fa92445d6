"""The prose of a profile: an overview, and a summary of each month."""

from collections import Counter
from collections.abc import Sequence

from bot.analysis.changes import Person
from bot.analysis.facts import Kind
from bot.analysis.skills.vocabulary import vocabulary
from bot.profile.areas import SUPPORTING
from bot.profile.model import RepositoryWork, Skill, Totals
from bot.profile.prose import work
from bot.profile.prose.company import with_whom
from bot.profile.prose.sentences import (
    Words,
    cited_in,
    listed,
    name,
    place,
    prose,
    titled,
    work_done,
)
from bot.profile.sanitize import public
from bot.profile.spans import Prose, Span
from bot.profile.totals import Tally
from bot.profile.wording import count, month_name
from bot.profile.work_items import DELIVERED, RankedWorkItem, Story

_ROOM = 6
_VERY_MANY = 60
_MANY = 6


def overview(
    person: Person,
    tally: Tally,
    story: Story,
    repositories: Sequence[RepositoryWork],
    skills: Sequence[Skill],
) -> Prose:
    totals, ranked_items = tally.totals(), story.begun
    # The opening counts their own commits, so it leaves out where and when they only helped.
    active = [one.repository.name for one in repositories if one.totals.commits]
    active = active or [one.repository.name for one in repositories if one.first_month]
    if not active:
        return prose([[name(person), " has no work on record in this period"]])
    where = _repositories(active)
    when = _when(sorted({change.month for change in tally.authored}) or tally.months())
    focus, only_place = _focus(ranked_items) if len(active) == 1 else ([], None)
    room = _ROOM + 2 if len(ranked_items) > _VERY_MANY else _ROOM
    if totals.commits:
        size = _size(totals, len(tally.items))
        opening: Words = [name(person), " contributed ", size, " to ", where, when, focus]
    else:
        opening = [name(person), " took part in ", where, when]
    return prose(
        [opening, *work.tell(ranked_items, "they ", room=room, known_place=only_place)],
        [_tools(skills), *with_whom(tally, story.assisted, "they ")],
    )


def month_summary(tally: Tally, story: Story) -> Prose:
    totals, ranked_items, continued = tally.totals(), story.begun, story.continued
    sentences = work.tell(ranked_items, "", room=_ROOM)
    # Where not every feature and fix is named, their number comes first.
    if {p.ref for p in ranked_items if p.item.kind in (Kind.FEATURE, Kind.FIX)} - cited_in(
        sentences
    ):
        focus, only_place = _focus(ranked_items)
        sentences = work.tell(ranked_items, "", room=_ROOM, known_place=only_place)
        sentences.insert(0, ["contributed ", _size(totals, len(tally.items)), focus])
    if ranked_items:
        continued = [ranked for ranked in continued if ranked.item.kind in DELIVERED]
    if continued:
        sentences.append(["continued earlier work on ", listed([titled(p) for p in continued[:2]])])
    elif totals.commits and not ranked_items:
        sentences.append(f"made {count(totals.commits, 'commit')}")
    return prose([*sentences, *with_whom(tally, story.assisted, "")])


def _size(totals: Totals, items: int) -> Words:
    commits = count(totals.commits, "commit")
    named = totals.features + totals.bugs
    if not named:
        return commits
    # "1 feature in 9 commits" would be unfair to someone who mostly did other work.
    others = items - named if items >= 2 * named else 0
    done = work_done(totals.features, totals.bugs, others)
    return done if totals.commits == named + others else [done, f" in {commits}"]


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
    return f" {'in' if len(months) == 2 else 'between'} {first} and {last}"


def _focus(ranked_items: Sequence[RankedWorkItem]) -> tuple[Words, str | None]:
    """Where more than half of the work is, and that area if it is a single one."""
    if len(ranked_items) < _MANY:
        return [], None
    sizes = Counter(ranked.place for ranked in ranked_items if ranked.place)
    main: list[str] = []
    for area, size in sizes.most_common(3):
        if size > 1 and (area not in SUPPORTING or 5 * size > len(ranked_items)):
            main.append(area)
        share = sum(sizes[one] for one in main) / len(ranked_items)
        if share > 0.5:
            extent = "all" if share == 1 else "mostly"
            where = listed([place(one) for one in main])
            return [f", {extent} in ", where], main[0] if len(main) == 1 else None
    if len(ranked_items) > _VERY_MANY and 4 * sum(sizes[one] for one in main) > len(ranked_items):
        return [", most often in ", listed([place(one) for one in main])], None
    return [], None


def _tools(skills: Sequence[Skill]) -> Words:
    """As in "they worked in Go, with gRPC, on networking". Tests and CI come last."""

    def foremost(category: str, most: int) -> list[str]:
        found = [skill for skill in skills if skill.category == category]
        if category != "language":
            found = [skill for skill in found if _is_a_subject(skill)] or found
        top = max((skill.commits for skill in found), default=0)
        frequent = [skill for skill in found if 4 * skill.commits >= top][:most]
        return [_in_a_sentence(skill) for skill in frequent]

    links = (("in ", "language", 2), ("with ", "library", 3), ("on ", "field", 3))
    parts = [[link, listed(found)] for link, of, most in links if (found := foremost(of, most))]
    return ["they worked ", parts[0], [[", ", part] for part in parts[1:]]] if parts else []


def _is_a_subject(skill: Skill) -> bool:
    entry = vocabulary().entries[skill.name]
    return bool(entry.field or entry.words) if skill.category == "library" else not entry.roles


def _in_a_sentence(skill: Skill) -> str:
    first = skill.name.partition(" ")[0]
    ordinary = skill.category == "field" and first[1:].islower()
    return skill.name[0].lower() + skill.name[1:] if ordinary else skill.name
