"""A repository's summary, as a comment or as a document."""

import re
from collections.abc import Sequence

from bot.profile.model import HIGHLIGHTS, Contributor, ShownWorkItem, Summary
from bot.profile.wording import count
from bot.render import highlights, phrases
from bot.render.links import Links
from bot.render.markdown import blocks
from bot.render.markdown.blocks import bullets, join, section, table, words
from bot.render.markdown.fit import EVERYTHING, Room, fitted

_LOGIN = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,38}")
_MOST_MENTIONS = 500


def summary_comment(
    summary: Summary,
    *,
    subscribers: Sequence[str] = (),
    links: Sequence[tuple[str, str]] = (),
) -> str:
    """A summary that fits in a comment. It mentions the `subscribers`, and nobody else."""
    footer = join(_mentions(subscribers), blocks.footer(summary, links))

    def render(room: Room) -> str:
        return join(f"### {_title(summary)}", _body(summary, room, folded=True), footer) + "\n"

    return fitted(render)


def summary_document(summary: Summary) -> str:
    """A whole summary, with nothing left out."""
    body = _body(summary, EVERYTHING, folded=False)
    return join(f"# {_title(summary)}", body, blocks.footer(summary, ())) + "\n"


def _title(summary: Summary) -> str:
    return f"{words(summary.repository.name, 140)}: {phrases.summary_span(summary)}"


def _mentions(subscribers: Sequence[str]) -> str:
    logins = {login.lower(): f"@{login}" for login in subscribers if _LOGIN.fullmatch(login)}
    if not logins:
        return ""
    named = phrases.listed([logins[key] for key in sorted(logins)], _MOST_MENTIONS)
    return f"<sub>Subscribed: {named}. `/profile unsubscribe` stops these mentions.</sub>"


def _body(summary: Summary, room: Room, *, folded: bool) -> str:
    links = Links.of(summary)
    shipped = sum(len(area.items) for area in summary.shipped)
    late = _items(summary.late, links, room, room.items * 2, "item")
    is_long = highlights.is_long(summary)
    more = highlights.beyond(summary.projects) if is_long else []
    # A long period's lists of items would bury the rest, also in a document.
    lists_folded = folded or is_long
    fixes = _items(summary.fixes, links, room, room.items * 2, "fix")
    sections = (
        ("Written earlier, landed now", late, count(len(summary.late), "item")),
        ("Contributors", _contributors(summary, links, room), ""),
        ("Reviewers", _reviewers(summary.contributors, room), ""),
        ("Statistics", _statistics(summary, room), ""),
    )
    credit = highlights.credits_people(summary)
    return join(
        blocks.glance(phrases.headline(summary)),
        blocks.prose(summary.overview, links, room),
        blocks.project_list(summary.projects[:HIGHLIGHTS], links, room, credit=credit),
        blocks.narration(summary),
        blocks.warnings(summary, room),
        section(
            "More projects",
            blocks.project_list(more, links, room, credit=credit),
            folded=folded,
        ),
        section(
            "What shipped",
            _shipped(summary, links, room, lists_folded),
            folded=lists_folded,
            hint=count(shipped, "item"),
        ),
        section("Notable fixes", fixes, folded=lists_folded),
        *(section(title, body, folded=folded, hint=hint) for title, body, hint in sections),
    )


def _items(items: Sequence[ShownWorkItem], links: Links, room: Room, limit: int, noun: str) -> str:
    lines = [blocks.item_line(item, links, room, credit=True) for item in items[:limit]]
    return bullets(lines, len(items), noun)


def _shipped(summary: Summary, links: Links, room: Room, folded: bool) -> str:
    heading = "####" if folded else "###"
    parts = [
        join(
            f"{heading} {words(area.name, 80)}" if len(summary.shipped) > 1 else "",
            _items(area.items, links, room, room.items, "item"),
        )
        for area in summary.shipped[: room.areas]
    ]
    if rest := summary.shipped[room.areas :]:
        items = count(sum(len(area.items) for area in rest), "item")
        parts.append(f"*Not shown here: {items} in {count(len(rest), 'more area')}.*")
    return join(*parts)


def _contributors(summary: Summary, links: Links, room: Room) -> str:
    contributors = summary.contributors
    described = len(contributors) <= room.described
    lines = []
    for entry in contributors[: room.people]:
        line = f"**{words(entry.person.name, 60) or 'Unnamed'}**"
        line += f" ({phrases.contribution(summary, entry)})"
        if described and (story := blocks.prose(entry.line, links, room, between=" ")):
            line += f": {story}"
        lines.append(line)
    note = "*The line on each person's work is left out, so that this comment fits.*"
    return join(bullets(lines, len(contributors), "contributor"), "" if described else note)


def _reviewers(contributors: Sequence[Contributor], room: Room) -> str:
    reviewers = [
        f"{words(entry.person.name, 60)} ({entry.totals.reviews:,})"
        for entry in contributors
        if entry.totals.reviews
    ]
    if not reviewers or not room.people:
        return ""
    return f"Pull requests reviewed: {phrases.listed(reviewers, room.people)}"


def _statistics(summary: Summary, room: Room) -> str:
    header, *rows = phrases.figures(summary)
    details = blocks.line_details(summary, room)
    if summary.automation and room.details:
        bots = phrases.tools([(words(bot.name, 60), bot.commits) for bot in summary.automation])
        details.append(f"**Automation:** {bots}")
    return join(
        table(header, rows, "l" + "r" * (len(header) - 1)),
        bullets(details),
        blocks.chart(summary.months),
    )
