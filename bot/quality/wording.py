"""The five metrics in words, with the commits behind each."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.assistants import disclosed
from bot.analysis.changes import Change
from bot.analysis.facts import Kind
from bot.analysis.subjects import parse
from bot.profile.hidden import Mask
from bot.profile.quality import Example, Metric, Quality
from bot.profile.results import result_among
from bot.profile.sanitize import public, shorten
from bot.profile.wording import count, percent, series
from bot.profile.work_items import ref_of
from bot.quality.functions.maintainability import LATEST_CHANGES
from bot.quality.scores import FEWEST_CHANGES, Findings, Scores, percentage
from bot.quality.tracing.origins import SETTLING_DAYS, WATCHED_DAYS
from bot.quality.tracing.regressions import FEWEST_REGRESSION_FIXES

_EXAMPLES = 5
_SUBJECT_LENGTH = 72
_WORTH_A_LOOK = 0.5


def describe_quality(changes: Sequence[Change], findings: Findings, mask: Mask) -> Quality:
    """Builds the quality section. `changes` are all of the person's, oldest first."""
    disclosures = [(change, disclosed(change.commit)) for change in changes]
    return Quality(
        _correctness(findings.correctness, mask),
        _maintainability(findings.maintainability, mask),
        _architecture(findings.architecture, mask),
        _performance(findings.performance, changes, mask),
        _ai_usage([(change, found.tools) for change, found in disclosures]),
        _ranked(tool for _, found in disclosures for tool in found.tools),
        _ranked(tool for _, found in disclosures for tool in found.review_suggestions),
    )


def _correctness(found: Scores, mask: Mask) -> Metric:
    return _metric(
        "Correctness",
        found,
        f"The share of changes, at least {SETTLING_DAYS} days older than the newest commit, that "
        f"were not reverted or traced as the origin of a fix within {WATCHED_DAYS} days.",
        f"{_perfect(found):,} of {count(len(found.scores), 'change')} held, with "
        f"{count(found.fixes, 'later fix')} to the same files examined.",
        _faults(found, "a later fix was traced to it", mask),
    )


def _maintainability(found: Scores, mask: Mask) -> Metric:
    return _metric(
        "Maintainability",
        found,
        f"The Delta Maintainability Model over the latest {LATEST_CHANGES} source changes: the "
        "share of each that favoured short, simple functions with few parameters.",
        f"It is the mean of the {len(found.scores):,} that altered a function's size or risk.",
        _weakest(found, "of its change to functions was low in risk", mask),
        skipped_unit="file",
    )


def _architecture(found: Scores, mask: Mask) -> Metric:
    return _metric(
        "Architecture (change focus)",
        found,
        "The mean share of a change's lines that are in its main component, tests and docs aside. "
        "It measures focus, not design.",
        f"{_perfect(found):,} of {count(len(found.scores), 'change')} stayed within one component.",
        _weakest(found, "of its lines are in its main component", mask),
    )


def _performance(found: Scores, changes: Sequence[Change], mask: Mask) -> Metric:
    own_work = [
        (change, result_among([change], mask))
        for change in reversed(changes)
        if change.kind is Kind.PERFORMANCE
    ]
    listed = [
        _example(change, result.text if result else "performance work", mask)
        for change, result in sorted(own_work, key=lambda work: work[1] is None)
    ]
    method = "The share of changes that no later fix of a performance regression was traced to."
    if own_work:
        method += f" Their own performance work is listed: {count(len(own_work), 'commit')}."
    return _metric(
        "Performance",
        found,
        method,
        f"{_perfect(found):,} of {count(len(found.scores), 'change')} held, with "
        f"{count(found.fixes, 'such fix')} examined.",
        [*_faults(found, "a fix of a performance regression was traced to it", mask), *listed],
        shortage=None
        if found.fixes
        else f"It takes {FEWEST_REGRESSION_FIXES} such fixes in the repository to tell, and one "
        "that is later than their work.",
    )


def _ai_usage(commits: Sequence[tuple[Change, tuple[str, ...]]]) -> Metric:
    assisted = [(change, tools) for change, tools in reversed(commits) if tools]
    return Metric(
        "AI usage (a lower bound)",
        f"An assistant is disclosed in {len(assisted):,} of {count(len(commits), 'commit')}. "
        "Use that leaves no mark cannot be seen, and review suggestions are counted apart.",
        "measured" if commits else "not_enough_evidence",
        percentage(len(assisted), len(commits), fewest=1),
        len(commits),
        commits=tuple(ref_of(change) for change, _ in reversed(commits)),
        evidence=tuple(
            Example(ref_of(change), f"Discloses {series(tools)}") for change, tools in assisted
        ),
    )


def _metric(
    label: str,
    found: Scores,
    method: str,
    outcome: str,
    evidence: Iterable[Example],
    *,
    skipped_unit: str = "change",
    shortage: str | None = None,
) -> Metric:
    if found.is_pending:
        return Metric(label, method, "being_measured")
    sample = len(found.scores)
    value = percentage(found.points, sample)
    if value is None:
        outcome = shortage or f"It takes {FEWEST_CHANGES} usable changes; {sample or 'none'} found."
    if found.skipped:
        outcome += f" {count(found.skipped, skipped_unit)} skipped."
    return Metric(
        label,
        f"{method} {outcome}",
        "not_enough_evidence" if value is None else "measured",
        value,
        sample,
        found.skipped,
        tuple(ref_of(score.change) for score in found.newest_first()),
        tuple(evidence),
    )


def _faults(found: Scores, traced: str, mask: Mask) -> list[Example]:
    return [
        _example(score.change, "reverted" if cause.kind is Kind.REVERT else traced, mask, cause)
        for score in found.newest_first()
        if (cause := score.cause)
    ]


def _weakest(found: Scores, measure: str, mask: Mask) -> list[Example]:
    """The changes where most lines went the wrong way. Without a score they explain nothing."""
    if len(found.scores) < FEWEST_CHANGES:
        return []
    weak = [score for score in found.newest_first() if score.value <= _WORTH_A_LOOK]
    weak.sort(key=lambda score: (score.value - 1) * score.change.lines)
    return [
        _example(score.change, f"{percent(100 * score.value)} {measure}", mask)
        for score in weak[:_EXAMPLES]
    ]


def _example(change: Change, finding: str, mask: Mask, cause: Change | None = None) -> Example:
    subject = shorten(
        public(mask.title(parse(change.commit.subject).text, change)), _SUBJECT_LENGTH
    )
    related = ref_of(cause) if cause and not cause.author.is_hidden else None
    return Example(ref_of(change), f"“{subject}”: {finding}" if subject else finding, related)


def _perfect(found: Scores) -> int:
    return sum(score.value == 1 for score in found.scores)


def _ranked(tools: Iterable[str]) -> tuple[tuple[str, int], ...]:
    return tuple(sorted(Counter(tools).items(), key=lambda entry: (-entry[1], entry[0])))
