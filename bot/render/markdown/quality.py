"""The quality section of a profile."""

from bot.profile.quality import Metric, Quality
from bot.profile.wording import percent
from bot.render import phrases
from bot.render.links import Links
from bot.render.markdown.blocks import bullets, cite, join, section, table, words
from bot.render.markdown.fit import Room


def quality_section(quality: Quality | None, links: Links, room: Room, *, folded: bool) -> str:
    if quality is None:
        return ""
    metrics = list(quality.metrics.values())
    compared = any(metric.repository_value is not None for metric in metrics)
    header = ["Metric", "Value", *["Repository"] * compared, "Sample", "Basis"]
    rows = [
        [
            words(metric.label),
            phrases.score(metric),
            *[_repository_figure(metric)] * compared,
            f"{metric.sample:,}",
            words(phrases.basis(metric), 600),
        ]
        for metric in metrics
    ]
    uses = {"Assistants disclosed": quality.ai_tools}
    uses["Review suggestions, counted apart"] = quality.review_suggestions
    body = join(
        table(header, rows, f"l{'r' * (len(header) - 2)}l"),
        *(
            f"**{title}:** {words(phrases.tools(used), 600)}"
            for title, used in uses.items()
            if used
        ),
        *(_evidence(metric, links, room) for metric in metrics),
    )
    pending = any(metric.state == "being_measured" for metric in metrics)
    return section("Quality", body, folded=folded, hint="being measured" if pending else "")


def _repository_figure(metric: Metric) -> str:
    if metric.repository_value is None:
        return "–"
    return f"{percent(metric.repository_value)} of {metric.repository_sample:,}"


def _evidence(metric: Metric, links: Links, room: Room) -> str:
    lines = [
        f"{cite(entry.ref, links)}: {words(entry.note, 300)}"
        + (f" ({cite(entry.related, links)})" if entry.related else "")
        for entry in metric.evidence[: room.items]
    ]
    if not lines:
        return ""
    return join(f"**{words(metric.label)}**", bullets(lines, len(metric.evidence), "change"))
