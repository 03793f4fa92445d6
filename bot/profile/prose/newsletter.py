"""The prose of a repository's summary."""

from collections.abc import Sequence

from bot.analysis.facts import Kind
from bot.analysis.period import shift_month
from bot.profile.model import Contributor, Summary
from bot.profile.prose import work
from bot.profile.prose.sentences import (
    Words,
    did,
    listed,
    name,
    names,
    place,
    prose,
    titled,
    work_done,
)
from bot.profile.sanitize import public
from bot.profile.spans import Prose, Span
from bot.profile.totals import Tally
from bot.profile.wording import count, month_name, period_name
from bot.profile.work_items import RankedWorkItem, Story

_MOST_NAMES = 8


def overview(
    summary: Summary,
    areas: Sequence[Sequence[RankedWorkItem]],
    ranked_items: Sequence[RankedWorkItem],
) -> Prose:
    """`areas` hold what shipped, and `ranked_items` everything that may be named."""
    _, fixes, rest = work.split([ranked for ranked in ranked_items if not ranked.item.reverted])
    news: list[Words] = []
    placed = [group for group in areas[1:] if group[0].place]
    unplaced = [group for group in areas[1:] if not group[0].place]
    for group in [*areas[:1], *placed, *unplaced[:1]][:4]:
        area = group[0].place
        opening: Words = ["in ", place(area), ", "] if area else "elsewhere, " if news else ""
        told = work.highlights(group, 2)
        news += [[opening, _who_did(told)], work.recurring(group, told)]
    if fixes:
        told = work.highlights(fixes, 2)
        plain = len(fixes) == len(told) and all(map(work.reads_as_a_fix, told))
        opening = "among the fixes, " if len(fixes) > 1 else "to fix a bug, "
        news.append(["" if plain else opening, _who_did(told)])
    if len(areas) + bool(fixes) < 2 and rest:
        news.append(_who_did(work.highlights(rest, 2)))
    return prose(
        [_figures(summary), _change(summary)], [*news, _reverted(ranked_items)], _people(summary)
    )


def line(tally: Tally, story: Story) -> Prose:
    """What one person did, in a sentence."""
    delivered, fixes, rest = work.split(story.begun)
    told = work.highlights([*delivered[:1], *fixes[:1], *delivered[1:], *fixes[1:], *rest], 2)
    made: Words = []
    if told:
        more = len(tally.items) - len(told)
        made = [did(told), f", plus {count(more, 'other change')}" if more else ""]
    elif story.continued:
        made = ["continued earlier work on ", titled(story.continued[0])]
    elif tally.authored:
        made = f"made {count(len(tally.authored), 'commit')}"
    helped: list[Words] = []
    if story.assisted and len(tally.coauthored) == 1:
        helped.append(["co-authored ", titled(story.assisted[0])])
    elif tally.coauthored:
        helped.append(f"co-authored {count(len(tally.coauthored), 'commit')}")
    if tally.reviews:
        helped.append(f"reviewed {count(len(tally.reviews), 'pull request')}")
    return prose([[made, "; " if made and helped else "", listed(helped)]])


def _who_did(ranked_items: Sequence[RankedWorkItem]) -> Words:
    by_author: dict[str, list[RankedWorkItem]] = {}
    for ranked in ranked_items:
        by_author.setdefault(ranked.item.people[0].slug, []).append(ranked)
    return listed([[name(own[0].item.people[0]), " ", did(own)] for own in by_author.values()])


def _figures(summary: Summary) -> Words:
    totals, period = summary.totals, summary.period
    repository = Span(public(summary.repository.name), quoted=True)
    when = period_name(period)
    if period.since and period.until:
        first, dash, last = when.partition(" – ")
        when = (
            f"from {first} to {last}" if dash else f"{'in' if when[0].isalpha() else 'on'} {when}"
        )
    elif not period.since and not period.until:
        when = "over its whole history"
    if not totals.commits:
        return [when, ", ", repository, " had no commits"]
    makers = [count(summary.people, "person", "people")] if summary.people else []
    makers += ["automation"] if summary.automation else []
    commits = f"{count(totals.commits, 'commit')} by {' and '.join(makers)}"
    done = work_done(totals.features, totals.bugs)
    return [when, ", ", repository, [" gained ", done, " in "] if done else " had ", commits]


def _change(summary: Summary) -> Words:
    month, before, now = summary.period.month, summary.previous, summary.totals.commits
    if month is None or before is None or not now:
        return []
    last = month_name(shift_month(month, -1)).split()[0]
    if not before.commits:
        return f"{last} had no commits"
    if now == before.commits:
        return f"{last} had as many commits"
    direction = "up" if now > before.commits else "down"
    return f"that is {direction} from {count(before.commits, 'commit')} in {last}"


def _people(summary: Summary) -> list[Words]:
    def those(among: list[Contributor], what: str) -> Words:
        if len(among) > _MOST_NAMES:
            return f"{count(len(among), 'person', 'people')} {what}"
        return [names([one.person for one in among], _MOST_NAMES), f" {what}"] if among else []

    new = [one for one in summary.contributors if one.standing == "first_time"]
    back = [one for one in summary.contributors if one.standing == "returning"]
    reviewers = [one for one in summary.contributors if one.totals.reviews]
    # Several people may have reviewed the same pull request.
    reviews = sum(one.totals.reviews for one in reviewers)
    reviewing = (
        f"reviewed {count(reviews, 'pull request')}"
        if len(reviewers) == 1
        else f"gave {reviews:,} reviews"
    )
    late = len(summary.late)
    return [
        those(new, "contributed for the first time"),
        those(back, "returned after a break"),
        those(reviewers, reviewing),
        f"{count(late, 'change')} written earlier also landed" if late else [],
    ]


def _reverted(ranked_items: Sequence[RankedWorkItem]) -> Words:
    """They are among the figures, but not among what shipped."""
    undone = [
        p.item for p in ranked_items if p.item.reverted and p.item.kind in (Kind.FEATURE, Kind.FIX)
    ]
    if not undone:
        return []
    features = sum(item.kind is Kind.FEATURE for item in undone)
    fate = Span("later reverted", undone[0].reverted_by if len(undone) == 1 else None)
    return [
        work_done(features, len(undone) - features),
        " was " if len(undone) == 1 else " were ",
        fate,
    ]
