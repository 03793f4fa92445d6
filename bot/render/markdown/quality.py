"""The quality section of a profile."""

from textwrap import indent

from bot.profile.quality import Metric, Quality
from bot.render import phrases
from bot.render.links import Links
from bot.render.markdown.blocks import LINE_BREAK, bullets, cite, join, section, words
from bot.render.markdown.fit import Room


def quality_section(quality: Quality | None, links: Links, room: Room, *, folded: bool) -> str:
    if quality is None:
        return ""
    metrics = quality.metrics.values()
    body = join(
        bullets([_metric(metric, links, room) for metric in metrics]),
        *(words(line, 600) for line in phrases.assistants(quality)),
    )
    pending = any(metric.state == "being_measured" for metric in metrics)
    return section("Quality", body, folded=folded, hint="being measured" if pending else "")


def _metric(metric: Metric, links: Links, room: Room) -> str:
    headline = f"**{words(metric.label)}: {words(phrases.score(metric))}**"
    headline += phrases.beside_score(metric)
    evidence = [
        f"{cite(entry.ref, links)}: {words(entry.note, 300)}"
        + (f" ({cite(entry.related, links)})" if entry.related else "")
        for entry in metric.evidence[: room.evidence]
    ]
    below = f"{words(metric.basis, 600)}\n{bullets(evidence, len(metric.evidence), 'commit')}"
    return f"{headline}{LINE_BREAK}{indent(below.rstrip(), '  ')}"
