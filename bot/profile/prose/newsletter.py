"""The prose of a repository's summary."""

from collections.abc import Sequence

from bot.analysis.period import shift_month
from bot.profile.model import Contributor, Summary
from bot.profile.pieces import Piece
from bot.profile.prose import work
from bot.profile.prose.sentences import Words, did, listed, name, names, place, prose, work_done
from bot.profile.text import Prose, Span
from bot.profile.totals import Tally
from bot.profile.user_words import public
from bot.profile.wording import count, month_name, period_name

_MOST_NAMES = 8


def overview(summary: Summary, areas: Sequence[Sequence[Piece]], pieces: Sequence[Piece]) -> Prose:
    """`areas` hold what shipped, and `pieces` everything that may be named."""
    _, fixes, rest = work.split([piece for piece in pieces if not piece.item.reverted])
    news: list[Words] = []
    for group in areas[:4]:
        area = group[0].place
        opening: Words = ["in ", place(area), ", "] if area else "elsewhere, " if news else ""
        news.append([opening, _who_did(work.highlights(group, 2))])
    if fixes:
        told = work.highlights(fixes, 2)
        news.append(["among the fixes, " if len(fixes) > len(told) else "", _who_did(told)])
    if len(news) < 2 and rest:
        news.append(_who_did(work.highlights(rest, 2)))
    return prose([_figures(summary), _change(summary)], news, _people(summary))


def line(tally: Tally, pieces: Sequence[Piece], continued: Sequence[Piece]) -> Prose:
    """What one person did, in a sentence."""
    delivered, fixes, rest = work.split(pieces)
    told = work.highlights([*delivered[:1], *fixes[:1], *delivered[1:], *fixes[1:], *rest], 2)
    parts: list[Words] = []
    if told:
        more = len(tally.items) - len(told)
        parts.append([did(told), f", plus {count(more, 'other change')}" if more else ""])
    elif continued:
        title = Span(f"“{continued[0].item.title}”", continued[0].ref, quoted=True)
        parts.append(["continued earlier work on ", title])
    elif tally.authored:
        parts.append(f"made {count(len(tally.authored), 'commit')}")
    helped: list[Words] = []
    if tally.coauthored:
        helped.append(f"co-authored {count(len(tally.coauthored), 'commit')}")
    if tally.reviews:
        helped.append(f"reviewed {count(len(tally.reviews), 'pull request')}")
    return prose([[parts, "; " if parts and helped else "", listed(helped)]])


def _who_did(pieces: Sequence[Piece]) -> Words:
    by_author: dict[str, list[Piece]] = {}
    for piece in pieces:
        by_author.setdefault(piece.item.people[0].slug, []).append(piece)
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
    return f"that is {'up' if now > before.commits else 'down'} from {count(before.commits, 'commit')} in {last}"


def _people(summary: Summary) -> list[Words]:
    def those(among: list[Contributor], what: str) -> Words:
        if len(among) > _MOST_NAMES:
            return f"{count(len(among), 'person', 'people')} {what}"
        return [names([one.person for one in among], _MOST_NAMES), f" {what}"] if among else []

    everyone = summary.contributors
    sentences = [
        those(
            [one for one in everyone if one.standing == "first_time"],
            "contributed for the first time",
        ),
        those([one for one in everyone if one.standing == "returning"], "returned after a break"),
        those([one for one in everyone if one.totals.reviews], "reviewed pull requests"),
    ]
    if summary.late:
        late = count(len(summary.late), "change")
        sentences.append(f"{late} written in earlier months also landed")
    return sentences
