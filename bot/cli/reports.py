"""Indexing clones as far as each command needs, and reading the result."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bot.analysis.people.across import find_across
from bot.analysis.period import Period
from bot.cli.opening import open_sources
from bot.cli.people import Entry
from bot.cli.progress import shown_progress
from bot.environment import data_dir
from bot.errors import InputError
from bot.history.diffs import Diff
from bot.history.sources import Source
from bot.indexing.clones import with_ledgers
from bot.indexing.head_start import Reader
from bot.indexing.ledger import Ledger
from bot.indexing.narrator.endpoint import Endpoint
from bot.indexing.narrator.narrate import narrate_profile, narrate_summary
from bot.indexing.progress import Progress
from bot.indexing.stages import fill, fill_network
from bot.indexing.views import load_profile, load_summary
from bot.profile.model import Profile, Summary
from bot.render.commit_rows import Row, commit_rows
from bot.store import commits


def build_profile(
    sources: Sequence[Source],
    names: Sequence[str],
    period: Period,
    with_quality: bool,
    narrator: Endpoint | None,
    progress: Progress,
    paths: Reader[list[str]],
) -> Profile:
    def build(ledgers: Sequence[Ledger]) -> Profile:
        persons = find_across([ledger.people for ledger in ledgers], names)
        theirs = []
        measured = []
        for source, ledger, person in zip(sources, ledgers, persons, strict=True):
            if person is None:
                continue
            if person.is_automation:
                raise InputError(
                    f"{person.name} is automation, which has no profile. `byline commits --author` "
                    "lists its commits. If it is a person, list them under `not_bots` in "
                    ".github/byline.yml."
                )
            if person.is_hidden:
                raise InputError(f"{names[0]} is hidden by {ledger.repository.name}'s settings.")
            git = source.checkout.git
            fill_network(ledger, git, progress, paths)
            fill(ledger, git, person=person, period=period, imports=True, progress=progress)
            theirs.append((ledger, person))
            if with_quality and ledger.config.quality != "off":
                from bot.indexing.quality.measure import measure

                measure(ledger, git, person, period=period, progress=progress)
                measured.append((ledger, person))
        progress("Writing the profile", 0, 0)
        profile = load_profile(theirs, period)
        if measured:
            from bot.indexing.quality.report import load_quality

            profile = replace(profile, quality=load_quality(measured, period))
        return narrate_profile(profile, [ledger for ledger, _ in theirs], narrator)

    return with_ledgers(sources, data_dir(), progress, build)


def build_summary(
    source: Source,
    period: Period | None,
    narrator: Endpoint | None,
    progress: Progress,
    diffs: Reader[Diff],
) -> Summary:
    def build(ledgers: Sequence[Ledger]) -> Summary:
        [ledger] = ledgers
        chosen = period or _last_full_month(ledger)
        ledger.people  # noqa: B018 - resolved now, while git keeps the other cores busy
        fill(ledger, source.checkout.git, period=chosen, progress=progress, diffs=diffs)
        progress("Writing the summary", 0, 0)
        return narrate_summary(load_summary(ledger, chosen), ledger, narrator)

    return with_ledgers([source], data_dir(), progress, build)


def find_commits(
    repo: str, who: str | None, period: Period, rev: str | None, *, with_quality: bool
) -> tuple[Iterator[Row], tuple[str, ...]]:
    with shown_progress() as progress:
        [source] = open_sources([repo], rev)

        def build(ledgers: Sequence[Ledger]) -> tuple[Iterator[Row], tuple[str, ...]]:
            [ledger], git = ledgers, source.checkout.git
            person = None if who is None else ledger.people.find(who)
            fill(ledger, git, person=person, period=period, progress=progress)
            changes = ledger.changes(person, period)[::-1]
            measures = None
            if with_quality:
                from bot.indexing.quality.measure import measure_commits
                from bot.indexing.quality.report import commit_measures

                measure_commits(ledger, git, [change.sha for change in changes], progress=progress)
                measures = commit_measures(ledger, changes)
            return commit_rows(changes, measures), ledger.warnings_for(changes)

        return with_ledgers([source], data_dir(), progress, build)


def find_people(repo: str, rev: str | None) -> tuple[list[Entry], tuple[str, ...]]:
    def build(ledgers: Sequence[Ledger]) -> tuple[list[Entry], tuple[str, ...]]:
        [ledger] = ledgers
        authored, coauthored, landed = Counter[str](), Counter[str](), Counter[str]()
        with ledger.db.read() as connection:
            counts = commits.count_by_signature(connection, ledger.history_id)
        for signature_id, number in counts.items():
            if credited := ledger.people.credited(signature_id):
                author, coauthors, landed_by = credited
                authored[author.slug] += number
                coauthored.update({person.slug: number for person in coauthors})
                landed.update({landed_by.slug: number} if landed_by else {})
        slugs = ((member, member.person.slug) for member in ledger.people.members)
        return [Entry(m, authored[s], coauthored[s], landed[s]) for m, s in slugs], ledger.warnings

    with shown_progress() as progress:
        return with_ledgers(open_sources([repo], rev), data_dir(), progress, build)


def _last_full_month(ledger: Ledger) -> Period:
    """In a repository that has none yet, its first month so far."""
    months = ledger.months()
    if not months:
        raise InputError(f"{ledger.repository.name} has no commits but merges.")
    this_month = ledger.this_month()
    return Period.of_month(max((m for m in months if m < this_month), default=months[0]))
