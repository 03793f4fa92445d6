"""Profiles and summaries of invented people, with any text in every field that users write."""

from datetime import date
from hashlib import sha1

from bot.analysis.changes import ExcludedLines, Person, Repository
from bot.analysis.facts import Kind
from bot.analysis.period import Period, shift_month
from bot.profile import model
from bot.profile.model import Month, ShownWorkItem, Totals
from bot.profile.quality import Example, Metric, Quality
from bot.profile.spans import Ref, Span

ENGINE = Repository("lumen/engine", "https://github.com/lumen/engine")
MIRA = Person("mira", "Mira Okafor", "mira", 1)

HOSTILE = [
    "Thank @someone and @lumen/core-team",
    "Fix #12, GH-13 and lumen/engine#14",
    "See https://github.com/lumen/engine/pull/15 or www.example.com/x",
    "a | b \\| c",
    "`tick` ``two`` ` odd ```",
    "</details></summary></table></sub><script>alert(1)</script>",
    "![pixel](https://example.com/p.png) <img src=x> [text](https://example.com) [^1]",
    "<!-- byline:profile --> `<!-- byline:profile -->`",
    "Mail jo@lumen.example, `ann@harbor.example` or <kit@lumen.example>",
    "&commat;someone &#64;someone &#35;12 \\@someone @\u200bsomeone",
    "first\n\n# second\r\n---\n<sub>Last updated never.</sub>",
    "\x1b]8;;https://example.com\x07x\x1b[2J\x9b31m \u202egnp.exe \udce4 [bold red]x[/] :smile:",
    "$x^2$ **bold** _it_ ~~gone~~ :octocat:",
    "修复 @某人 的问题#12。",
]


def ref(number, pull=True, repository=ENGINE):
    return Ref(repository.name, sha1(b"%d" % number).hexdigest(), number if pull else None)


def item(number, title, kind=Kind.FEATURE, person=MIRA, **more):
    return ShownWorkItem(kind, title, (ref(number),), people=(person,), **more)


def project(number, title, words, tag, person=MIRA):
    """A run of two fixes, with a description, a result and a release."""
    refs = ref(number), ref(number + 1)
    return model.Project(
        *(title, Kind.FIX, refs, "2025-11", "2025-12"),
        items=2,
        fixes=2,
        is_theme=True,
        description=Span(f"Why: {words}", refs[0], True),
        result=Span(f"Result: {words}", refs[1], True),
        releases=(tag,),
        people=(person,),
    )


def quality(note="Reverted after two days"):
    evidence = (Example(ref(1), note, ref(2)),)
    return Quality(
        Metric(
            "Correctness", "11 of 12 held.", "measured", 91.7, 12, 0, (ref(1),), evidence, 88, 50
        ),
        Metric("Maintainability", "Their latest changes.", "being_measured"),
        Metric("Architecture (focus)", "Under five changes.", "not_enough_evidence", None, 3, 2),
        Metric("Performance", "None regressed.", "measured", 99.8, 500),
        Metric("AI usage (lower bound)", "None disclosed one.", "measured", 0, 12),
        ai_tools=(("Copilot", 2),),
    )


def profile(text=None, *, months=2, items=2, repository=ENGINE):
    """`text` takes the place of every title, name and path."""

    def say(usual):
        return usual if text is None else text

    projects = (project(7000, say("Tide tables"), say("it is quick"), say("v1.2")),)

    def month(index):
        first = index * items + 1
        work = [item(first, say("Add a streaming parser"), result=say("from 40 s to 12 s"))]
        work += [
            item(number, say("Fix the crash on empty input"), Kind.FIX)
            for number in range(first + 1, first + items)
        ]
        story = (Span(say("Added a streaming parser"), ref(first), True), Span("."))
        totals = Totals(items, 0, 1, items - 1, 100, 20, active_months=1)
        return Month(shift_month("2025-12", -index), totals, story, tuple(work), projects)

    totals = Totals(months * items, 1, months, months * (items - 1), 1200, 34, 2290, months)
    history = tuple(map(month, range(months)))
    span = (history[-1].month, history[0].month) if history else (None, None)
    languages = (model.Language("Python", 1200), model.Language("Shell", 34))
    jo = Person("jo", say("Jo Doe"))
    return model.Profile(
        Person("mira", say(MIRA.name), "mira", 1),
        Period(),
        totals,
        overview=(
            *(Span(say(MIRA.name), quoted=True), Span(" ")),
            *(Span(say("added a streaming parser"), ref(1), True), Span(" and ")),
            *(Span(say("fixed the crash on empty input"), ref(2, pull=False), True), Span(".")),
        ),
        projects=projects if months else (),
        warnings=() if text is None else (text,),
        excluded=(ExcludedLines(say("lock file"), 2290),),
        languages=languages,
        skills=(model.Skill(say("Flask"), "library", (ref(1), ref(2))),),
        repositories=(
            model.RepositoryWork(
                repository, "Asia/Kolkata", totals, *span, languages, (say("Flask"),)
            ),
        ),
        network=model.Network(
            (model.Collaborator(jo, 1, 0, 2, 3),), (model.Organisation(say("lumen.example"), 4),), 9
        ),
        months=history,
        commits=(
            model.CommitLine(ref(1), date(2025, 12, 3), say("Add it"), Kind.FEATURE, 5, 1, 0),
        ),
        quality=quality(say("Reverted after two days")),
    )


def summary(text=None, *, people=3, pulls=6, areas=2):
    def say(usual):
        return usual if text is None else text

    persons = [Person(f"p{n}", say(f"Person Number{n:03}"), f"p{n}") for n in range(people)]
    work = [
        item(n + 1, say(f"Add the streaming reader for format {n}"), person=persons[n % people])
        for n in range(pulls)
    ]
    contributors = [
        model.Contributor(
            person,
            Totals(len(work[n::people]), 0, len(work[n::people]), 0, 10, 1, reviews=n % 2),
            (Span(say(f"Added the streaming reader for format {n}"), ref(n + 1), True), Span(".")),
            "first_time" if n % 3 == 0 else "regular",
        )
        for n, person in enumerate(persons)
    ]
    totals = Totals(pulls + 2, 0, pulls, 1, people * 10 + 4, people, 0, 1, pulls)
    return model.Summary(
        ENGINE,
        Period.of_month("2025-12"),
        "UTC",
        totals,
        people,
        overview=(Span("The project "), Span(say("added a reader"), ref(1), True), Span(".")),
        projects=(project(7000, say("Tide tables"), say("it is quick"), say("v1.2"), persons[0]),),
        previous=Totals(pulls + 5, features=pulls),
        shipped=tuple(model.Area(say(f"area{n}"), tuple(work[n::areas])) for n in range(areas)),
        fixes=(item(5000, say("Fix the crash"), Kind.FIX, reverted_by=ref(5001)),),
        late=(item(5002, say("Add an old thing")),),
        contributors=tuple(contributors),
        automation=(model.Automation(say("dependabot[bot]"), 2, 4),),
        months=(Month("2025-12", totals),),
    )
