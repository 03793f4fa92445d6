"""A person's profile in a terminal."""

from typing import TextIO

from rich.text import Text

from bot.analysis.facts import Kind
from bot.profile.model import Month, Profile
from bot.profile.quality import Quality
from bot.profile.user_words import public
from bot.profile.wording import count, month_name, percent
from bot.render import phrases
from bot.render.terminal.sheet import Sheet

_MONTHS = 6
_ITEMS = 30  # shared among the months shown
_DETAILS = 8
_KIND_COLOURS = {Kind.FEATURE: "green", Kind.FIX: "magenta"}


def profile_text(profile: Profile, stream: TextIO | None = None) -> str:
    """Width, colour and links suit `stream`; without one, plain text of 80 columns."""
    sheet = Sheet(profile, stream)
    person = profile.person
    title = person.name
    if person.login and person.login.casefold() != person.name.casefold():
        title += f" ({person.login})"
    where = phrases.listed([work.repository.name for work in profile.repositories], 3)
    when = phrases.span(profile.period, profile.months)
    sheet.opening(title, " · ".join(filter(None, (where, when))))
    _statistics(sheet, profile)
    sheet.chart(profile.months)
    whole = _history(sheet, profile.months)
    _skills(sheet, profile)
    if profile.quality:
        _quality(sheet, profile.quality)
    _network(sheet, profile)
    _repositories(sheet, profile)
    return sheet.finish(*([] if whole else ["--format md or html lists all of the work."]))


def _statistics(sheet: Sheet, profile: Profile) -> None:
    totals = profile.totals
    commits = f"{totals.commits:,}"
    if totals.active_months:
        commits += f" over {count(totals.active_months, 'active month')}"
    work = f"{count(totals.features, 'feature')}, {count(totals.bugs, 'bug fix')}"
    sheet.heading("Statistics")
    sheet.fields(
        [
            ("Commits", commits),
            ("Co-authored", count(totals.coauthored, "commit") if totals.coauthored else None),
            ("Pull requests", f"{totals.pull_requests:,}" if totals.pull_requests else None),
            ("Reviewed", count(totals.reviews, "pull request") if totals.reviews else None),
            ("Work", work),
            ("", phrases.features_against_bugs(totals)),
            ("Changed", phrases.lines(totals)),
            ("Excluded", phrases.excluded(profile.excluded, 4)),
        ]
    )


def _history(sheet: Sheet, months: tuple[Month, ...]) -> bool:
    """True if nothing was left out."""
    if not months:
        return True
    sheet.heading("Work history")
    shown, earlier = months[:_MONTHS], months[_MONTHS:]
    limit = _ITEMS // len(shown)
    kinds = [phrases.KINDS[item.kind] for month in shown for item in month.items[:limit]]
    column = max(map(len, kinds), default=0)
    for month in shown:
        figures = ", ".join(phrases.tally(month.totals))
        sheet.write(Text.assemble((month_name(month.month), "bold"), (f" · {figures}", "dim")))
        # Where every item is listed, the sentences would only say them again.
        if len(month.items) > limit or not month.items:
            for paragraph in sheet.prose(month.summary):
                sheet.write(paragraph, lead="  ")
        for item in month.items[:limit]:
            kind = f"  {phrases.KINDS[item.kind].lower():<{column}}  "
            sheet.item(item, lead=Text(kind, _KIND_COLOURS.get(item.kind, "dim")))
        if rest := len(month.items[limit:]):
            sheet.write(f"… and {count(rest, 'more item')}", "dim", lead="  ")
        sheet.blank()
    if earlier:
        commits = count(sum(month.totals.commits for month in earlier), "commit")
        left_out = f"{count(len(earlier), 'earlier month')}, with {commits}"
        sheet.write(f"… and {left_out}. See them with --until {earlier[0].month}.", "dim")
    return not earlier and all(len(month.items) <= limit for month in shown)


def _skills(sheet: Sheet, profile: Profile) -> None:
    rows = [("Languages", phrases.languages(profile.languages, _DETAILS))]
    for category, title in phrases.SKILL_GROUPS.items():
        names = [skill.name for skill in profile.skills if skill.category == category]
        rows.append((title, phrases.listed(names, 2 * _DETAILS)))
    if any(names for _, names in rows):
        sheet.heading("Skills")
        sheet.fields(rows)


def _quality(sheet: Sheet, quality: Quality) -> None:
    sheet.heading("Quality")
    for metric in quality.metrics.values():
        line = Text.assemble(f"{metric.label}: ", (phrases.score(metric), "bold"))
        if metric.repository_value is not None:
            line.append(f" (the repository: {percent(metric.repository_value)})")
        sheet.write(line, lead="  ")
        sheet.write(phrases.basis(metric), "dim", lead="    ")
        for entry in metric.evidence[:2]:
            note = Text.assemble(sheet.cite(entry.ref), " ", public(entry.note))
            if entry.related:
                note.append(Text.assemble(" ", sheet.cite(entry.related)))
            sheet.write(note, lead="    · ")
    if quality.ai_tools:
        sheet.write(f"Assistants disclosed: {phrases.tools(quality.ai_tools)}", lead="  ")
    if quality.review_suggestions:
        suggestions = phrases.tools(quality.review_suggestions)
        sheet.write(f"Review suggestions, counted apart: {suggestions}", lead="  ")


def _network(sheet: Sheet, profile: Profile) -> None:
    closest = profile.network.closest[:_DETAILS]
    circles = phrases.circles(profile.network, len(profile.repositories))
    if closest or circles:
        sheet.heading("Network")
        sheet.fields([(entry.person.name, phrases.together(entry)) for entry in closest])
    if circles:
        sheet.write(" · ".join(circles), lead="  ")


def _repositories(sheet: Sheet, profile: Profile) -> None:
    if len(profile.repositories) < 2:
        return
    sheet.heading("Repositories")
    for work in profile.repositories:
        months = count(work.totals.active_months, "active month")
        sheet.write(work.repository.name, "bold", lead="  ")
        figures = [phrases.work_span(work), months, *phrases.tally(work.totals)]
        sheet.write(" · ".join(filter(None, figures)), lead="    ")
        known = dict.fromkeys([*(language.name for language in work.languages[:3]), *work.skills])
        if known:
            sheet.write(phrases.listed(list(known), _DETAILS), "dim", lead="    ")
