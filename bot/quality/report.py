"""The quality section of a profile, from the database alone."""

from collections.abc import Sequence

from msgspec.structs import astuple, replace

from bot.analysis.assistants import disclosed
from bot.analysis.changes import Change, Person
from bot.analysis.period import Period
from bot.indexing.history import RepositoryHistory
from bot.profile.hidden import Mask
from bot.profile.quality import Quality
from bot.quality.findings import Measures, find, measures_of
from bot.quality.functions.maintainability import LATEST_CHANGES
from bot.quality.measurement_cache import read_stamp
from bot.quality.reader import MeasurementReader
from bot.quality.scores import Findings, percentage
from bot.quality.wording import describe_quality

# For each metric in turn, the points and the size of a repository's sample; None until measured.
Baseline = list[tuple[float, int] | None]


def commit_measures(history: RepositoryHistory, changes: Sequence[Change]) -> dict[str, Measures]:
    """Each commit's own measures, by sha. Run `measure.measure_commits` first."""
    return measures_of(MeasurementReader(history), changes)


def measurements_stamp(history: RepositoryHistory) -> str:
    """Changes whenever a measurement is stored."""
    with history.db.read() as connection:
        return read_stamp(connection, history.history_id)


def build_quality(sources: Sequence[tuple[RepositoryHistory, Person]], period: Period) -> Quality:
    """A person's quality section, from their work in one repository or several."""
    everything: dict[str, Change] = {}
    findings = Findings()
    for history, person in sources:
        changes = history.changes(person, period)
        findings += find(MeasurementReader(history), changes)
        everything = {change.sha: change for change in changes} | everything
    oldest_first = sorted(everything.values(), key=lambda c: (c.commit.authored_at, c.sha))
    everyone = [person for history, _ in sources for person in history.people.everyone]
    findings = replace(findings, maintainability=findings.maintainability.latest(LATEST_CHANGES))
    return describe_quality(oldest_first, findings, Mask(everyone, (), {}))


def baseline(history: RepositoryHistory, period: Period) -> Baseline:
    """The repository's own figures, from a sample of everyone's changes."""
    reader = MeasurementReader(history)
    sample = reader.changes(None, period)
    scores = [
        None if found.is_pending else (found.points, len(found.scores))
        for found in astuple(find(reader, sample))
    ]
    assisted = sum(bool(disclosed(change.commit).tools) for change in sample)
    return [*scores, (float(assisted), len(sample))]


def with_baselines(quality: Quality, baselines: Sequence[Baseline]) -> Quality:
    """Adds the repository's own figure to each metric. Several repositories are pooled."""
    metrics = {}
    for (name, metric), *parts in zip(quality.metrics.items(), *baselines, strict=True):
        if None not in parts:
            points, sample = map(sum, zip(*parts, strict=True))
            value = percentage(points, sample)
            metrics[name] = replace(metric, repository_value=value, repository_sample=sample)
    return replace(quality, **metrics, repository_pending=len(metrics) < len(quality.metrics))
