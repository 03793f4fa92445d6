"""The lead of a summary, and the line on each of its contributors."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from bot.analysis.changes import Person
from bot.analysis.facts import Kind
from bot.analysis.releases import parse_tag, without_echoes
from bot.profile.certainty import are_totals_sure, is_headcount_sure, of_doubtful_standing
from bot.profile.inputs import Activity
from bot.profile.model import ShownWorkItem, Summary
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
from bot.profile.wording import count, period_before, period_name, plural
from bot.profile.work_items import Story

_MOST_NAMES = 5
_MOST_RELEASES = 3


def overview(
    summary: Summary, activity: Activity, whole: Tally, reverted: Sequence[ShownWorkItem]
) -> Prose:
    """How much was done, what it was, what was released, and who was new."""
    # With no commit before it, a period has nothing to be compared with.
    is_first = not (activity.last_seen or activity.previous)
    main = main_projects(summary.projects)
    is_counted = are_totals_sure(whole)
    is_exact = is_headcount_sure(summary.contributors, activity)
    return prose(
        [
            _figures(summary, is_counted, is_exact=is_exact),
            "" if is_first else _change(summary),
            _reverted(reverted) if is_counted else "",
        ],
        ["the work included ", project_names(main)] if main else [],
        _releases(summary),
        "" if is_first else _people(summary, of_doubtful_standing(summary.contributors, activity)),
    )


def line(tally: Tally, story: Story) -> Prose:
    """What one person did, in a sentence that leaves out their name."""
    standing = [ranked.item for ranked in story.begun if not ranked.item.reverted]
    told = standing[:1] + [item for item in standing[1:10] if item.title != standing[0].title][:1]
    made: Words = []
    if told:
        more = len(tally.items) - len(told)
        others = count(more, "other change") if more else ""
        made = ["contributed ", listed([*map(titled, told), others])]
    elif story.begun:
        item = story.begun[0].item
        made = ["contributed ", titled(item), " (", Span("later reverted", item.reverted_by), ")"]
    elif story.continued:
        made = ["continued earlier work on ", titled(story.continued[0].item)]
    elif tally.authored:
        made = f"made {count(len(tally.authored), 'commit')}"
    helped: list[Words] = []
    if story.assisted and len(tally.coauthored) == 1:
        helped.append(["co-authored ", titled(story.assisted[0].item)])
    elif tally.coauthored:
        helped.append(f"co-authored {count(len(tally.coauthored), 'commit')}")
    if tally.reviews:
        helped.append(f"reviewed {count(len(tally.reviews), 'pull request')}")
    return prose([made, "; " if made and helped else "", listed(helped)])


def _figures(summary: Summary, is_counted: bool, *, is_exact: bool) -> Words:
    totals, period = summary.totals, summary.period
    repository: Words = Span(public(summary.repository.name), quoted=True)
    if len(summary.sections) == 1:
        repository = Span(public(summary.sections[0].repository.name), quoted=True)
    elif summary.is_combined:
        repository = f"{len(summary.sections) or 'the'} repositories"
    when = period_name(period)
    if period.since and period.until:
        first, dash, last = when.partition(" – ")
        when = (
            f"from {first} to {last}" if dash else f"{'in' if when[0].isalpha() else 'on'} {when}"
        )
    elif not period.since and not period.until:
        when = "over its whole history"
    if summary.paths:
        repository = [
            listed([Span(public(p), quoted=True) for p in summary.paths]),
            " in ",
            repository,
        ]
    start = [when, " so far, " if summary.is_running else ", ", repository]
    if within := summary.range:
        since: Words = ["from ", Span(public(within.start), quoted=True)] if within.start else "up"
        start = [since, " to ", Span(public(within.end), quoted=True), ", ", repository]
    has = " have" if summary.is_combined and len(summary.sections) != 1 else " has"
    had = has * summary.is_running + " had "
    whose = f" from {public(summary.organisation)}" if summary.organisation else ""
    if not totals.commits:
        return [start, had, "no commits", whose]
    people = "" if is_exact or summary.people < 2 else "about "
    people += count(summary.people, "person", "people")
    makers: list[Words] = [people] if summary.people else []
    if person := summary.sole_contributor:
        makers = [name(person)]
    makers += ["automation"] if summary.automation else []
    commits: Words = [count(totals.commits, "commit"), " by ", listed(makers), whose]
    done = work_done(totals.features, totals.bugs) if is_counted else []
    return [start, had, done and [done, " in "], commits]


def _change(summary: Summary) -> str:
    period, before, now = summary.period.before, summary.previous, summary.totals.commits
    if period is None or before is None or not now:
        return ""
    last = period_name(period).split()[0] if period.month else period_before(period)
    if not before.commits:
        return f", after no commits in {last}"
    if now == before.commits:
        return f", as many commits as in {last}"
    direction = "up" if now > before.commits else "down"
    return f", {direction} from {count(before.commits, 'commit')} in {last}"


def _reverted(reverted: Sequence[ShownWorkItem]) -> Words:
    """Reverted work is among the figures, but not among what shipped."""
    undone = [item for item in reverted if item.kind in (Kind.FEATURE, Kind.FIX)]
    if not undone:
        return []
    features = sum(item.kind is Kind.FEATURE for item in undone)
    fate = Span("later reverted", undone[0].reverted_by if len(undone) == 1 else None)
    verb = " was " if len(undone) == 1 else " were "
    return ["; ", work_done(features, len(undone) - features), verb, fate]


def _releases(summary: Summary) -> Words:
    final = [release for release in summary.releases if not release.is_prerelease]
    made = [release.tag for release in final or summary.releases]
    distinct = made if summary.is_combined else without_echoes(made)
    tags = [Span(public(tag), quoted=True) for tag in distinct]
    if not tags or summary.range or summary.paths or summary.organisation:
        return []
    noun = "release" if final else "pre-release"
    saw = f"the {'month' if summary.period.month else 'period'} saw "
    if summary.is_combined:  # The sections say whose tags they are.
        return [saw, count(len(tags), noun)]
    if _MOST_RELEASES < len(tags) < len(made):  # The count has to match the list of tags.
        return [saw, count(len(made), f"{noun} tag")]
    if len(tags) > _MOST_RELEASES:
        span: Words = [", from ", tags[0], " to ", tags[-1]]
        return [saw, count(len(tags), noun), span if _is_one_line(tags) else ""]
    return [saw, f"the {plural(len(tags), noun)} ", listed(tags)]


def _is_one_line(tags: Sequence[Span]) -> bool:
    """Whether each follows the one before, with no backport or other package among them."""
    versions = list(filter(None, (parse_tag(tag.text) for tag in tags)))
    return all(a.series == b.series and a.numbers <= b.numbers for a, b in pairwise(versions))


def _people(summary: Summary, doubtful: Collection[Person]) -> Words:
    new = [one.person for one in summary.contributors if one.standing == "first_time"]
    authors = [one for one in summary.contributors if one.totals.commits]
    back = [one.person for one in authors if one.standing == "returning"]
    back = [person for person in back if person not in doubtful]
    surely = [person for person in new if person not in doubtful]
    first: Words = []
    if len(new) > _MOST_NAMES and 3 * len(surely) >= 2 * len(new):
        about = "about " if len(surely) < len(new) else ""
        first = f"there were {about}{len(new):,} first-time contributors"
    elif surely == new and new:
        first = [names(new, _MOST_NAMES), " contributed for the first time"]
    elif surely:
        first = ["first-time contributors included ", names(surely, _MOST_NAMES)]
    again: Words = [names(back, _MOST_NAMES), " returned after a break"] if back else []
    if len(back) > _MOST_NAMES:
        again = f"{len(back):,} people returned after a break"
    return [first, "; " if first and again else "", again]
