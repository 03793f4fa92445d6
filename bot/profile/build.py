"""One person's profile, from their work in one repository or several."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from bot.analysis.changes import Change, Person
from bot.analysis.facts import Kind
from bot.analysis.period import Period
from bot.analysis.reverts import undone
from bot.analysis.work_items import WorkItem, group_after
from bot.profile.hidden import Mask
from bot.profile.inputs import Contribution
from bot.profile.model import CommitLine, Month, Profile, RepositoryWork
from bot.profile.network import network_of
from bot.profile.pieces import Piece, by_importance, describe, ref_of
from bot.profile.prose import personal
from bot.profile.skills import skills_of
from bot.profile.totals import Tally, excluded_of, languages_of
from bot.profile.user_words import public


def build_profile(contributions: Sequence[Contribution], period: Period) -> Profile:
    """A commit that several repositories share counts in the first of them."""
    contributions = _without_repeats(contributions)
    person = next(
        (w.person for w in contributions if not w.person.is_hidden), contributions[0].person
    )
    whole = Tally()
    pieces: list[Piece] = []
    went_on: list[Piece] = []
    lines: list[tuple[int, CommitLine]] = []
    sections = []
    for work in contributions:
        tally, older = _tally(work)
        whole.extend(tally)
        sections.append(_section(work, tally))
        if not work.person.is_hidden:
            mask = Mask(work.others)
            reverts = [*work.reverts, *(c for c in work.authored if c.kind is Kind.REVERT)]
            reverted = undone(work.authored, reverts)
            pieces += describe(tally.items, reverted, mask)
            went_on += describe(older, reverted, mask)
            lines += _commit_lines(work.authored, mask, coauthored=False)
            lines += _commit_lines(work.coauthored, mask, coauthored=True)
    pieces = by_importance(pieces)
    skills = skills_of(whole.authored)
    return Profile(
        person=person,
        period=period,
        totals=whole.totals(),
        overview=personal.overview(person, whole, pieces, sections, skills),
        warnings=tuple(dict.fromkeys(text for work in contributions for text in work.warnings)),
        excluded=excluded_of(whole.authored),
        languages=languages_of(whole.authored),
        skills=skills,
        repositories=tuple(
            replace(section, skills=tuple(skill.name for skill in own))
            for section, work in zip(sections, contributions, strict=True)
            for own in [skills if len(sections) == 1 else skills_of(work.authored)]
        ),
        network=network_of(contributions),
        months=_months(person, whole, [*pieces, *went_on]),
        commits=tuple(line for _, line in sorted(lines, key=lambda entry: entry[0])[::-1]),
    )


def _without_repeats(contributions: Sequence[Contribution]) -> list[Contribution]:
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


def _tally(work: Contribution) -> tuple[Tally, list[WorkItem]]:
    """With the items that began before the period."""
    tally = Tally()
    tally.authored += work.authored
    tally.coauthored += work.coauthored
    tally.reviews += work.reviews_given
    tally.items, older = group_after(work.earlier, work.authored)
    return tally, older


def _section(work: Contribution, tally: Tally) -> RepositoryWork:
    months = tally.months()
    return RepositoryWork(
        repository=work.repository,
        timezone=work.timezone,
        totals=tally.totals(),
        first_month=months[0] if months else None,
        last_month=months[-1] if months else None,
        languages=languages_of(work.authored),
    )


def _months(person: Person, whole: Tally, pieces: Sequence[Piece]) -> tuple[Month, ...]:
    begun: defaultdict[str, list[Piece]] = defaultdict(list)
    continued: defaultdict[str, list[Piece]] = defaultdict(list)
    month_of = {change.sha: change.month for change in whole.authored}
    for piece in pieces:
        begun[piece.month].append(piece)
        for month in {month_of.get(ref.sha, "") for ref in piece.item.commits} - {piece.month}:
            continued[month].append(piece)
    return tuple(
        Month(
            month,
            tally.totals(),
            personal.month_summary(person, tally, begun[month], continued[month]),
            tuple(piece.item for piece in begun[month]),
        )
        for month, tally in whole.by_month().items()
    )


def _commit_lines(
    changes: Iterable[Change], mask: Mask, *, coauthored: bool
) -> list[tuple[int, CommitLine]]:
    """A co-author is credited without lines."""
    return [
        (
            change.commit.authored_at,
            CommitLine(
                ref_of(change),
                change.day,
                mask.title(public(change.commit.subject), change),
                change.kind,
                0 if coauthored else change.lines_added,
                0 if coauthored else change.lines_deleted,
                0 if coauthored else change.lines_excluded,
                () if coauthored else tuple(language for language, _ in change.languages),
                coauthored,
            ),
        )
        for change in changes
        if not change.author.is_hidden
    ]
