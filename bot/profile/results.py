"""Results that an author recorded, such as "accuracy from 0.77 to 0.82"."""

import re
from functools import cache

from bot.analysis.facts import Commit
from bot.profile.commit_body import LONGEST_READ, paragraphs

_NUMBER = r"~?(?:\d{1,3}(?:,\d{3})+|\d*\.\d+|\d+)"
_UNIT = (
    r"(?: ?(?:%|(?:[mµun]s|s|secs?|seconds|min|mins|minutes|hours?|[kmg]i?b|bytes|fps|db|tps|qps"
    r"|(?:tok(?:en)?s?|it|req|ops)/s(?:ec)?)\b))?"
)
_MEASURE = (
    r"\b(?:(?:peak|total|average|binary|bundle|model|file|image|wheel|package|code|build|compile"
    r"|export|load|loading|startup|start-up|inference|render|response|execution|test|decode"
    r"|prefill|init|validation|top-1|p99|p95|query|run) )?"
    r"(?:accuracy|latency|throughput|perplexity|ppl|f1|recall|coverage|memory(?: usage)?|rss|size"
    r"|time|runtime|duration|speed|performance|perf|overhead|decode|prefill|tps|fps|wer|bleu)\b"
)
# A figure after these words is a setting, a hope or the fault, and no result of the work.
_NO_RESULT = re.compile(
    r"\b(?:threshold|toleran|timeout|time out|limit|default|bump|version|batch|max|min\b|regress"
    r"|should|could|would|might|expect|if\b|e\.g|block size|buffer|pool|caus|slower|was\b|were\b)",
    re.I,
)
_UNITLESS = ("accuracy", "perplexity", "ppl", "f1", "recall", "tps", "fps", "wer", "bleu")
_LOOK_BACK = 70
_TO_A_FIGURE = re.compile(r"to\s~?\.?\d")
_ARROW_TO_A_FIGURE = re.compile(r">\s?~?\.?\d")


def result_of(commit: Commit) -> str | None:
    if not _may_hold_a_result(f"{commit.subject}\n{commit.body[:LONGEST_READ]}"):
        return None
    pair, gain, measure = _patterns()
    for text in (commit.subject, *paragraphs(commit.body)):
        for found in pair.finditer(text):
            before = text[max(found.start() - _LOOK_BACK, 0) : found.start()]
            names = measure.findall(before)
            doubted = _NO_RESULT.search(before) or "regression" in text[found.end() :][:20]
            if names and not doubted and (told := _change(names[-1], found)):
                return told
        for found in gain.finditer(text):
            if not _NO_RESULT.search(text, max(found.start() - _LOOK_BACK, 0), found.start()):
                return _gain(found)
    return None


def _may_hold_a_result(message: str) -> bool:
    """Cheap, and spares nearly every message the rest."""
    if "faster" in message or "smaller" in message or "peed" in message or "→" in message:
        return True
    return bool(_TO_A_FIGURE.search(message) or _ARROW_TO_A_FIGURE.search(message))


def _change(measure: str, found: re.Match[str]) -> str | None:
    has_unit = found["unit"] or found["old_unit"]
    if not has_unit and not measure.lower().endswith(_UNITLESS):
        return None
    if found["word"] == "to" and not found["from"]:
        return None
    old, new = (re.sub(r"^(~?)\.", r"\g<1>0.", found[name]) for name in ("old", "new"))
    name = measure if measure.isupper() else measure.lower()
    return f"{name} from {old}{found['old_unit']} to {new}{found['unit']}"


def _gain(found: re.Match[str]) -> str:
    what = "size reduction" if found["quality"].lower() == "smaller" else "speed-up"
    return f"a {what} of {(found['bound'] or '').lower()}{found['amount']}"


@cache
def _patterns() -> tuple[re.Pattern[str], ...]:
    pair = (
        rf"(?P<from>from (?:about |around )?)?(?<![\w.,:-])(?P<old>{_NUMBER})(?P<old_unit>{_UNIT})"
        rf" ?(?P<word>->|→|=>|to) ?(?P<new>{_NUMBER})(?P<unit>{_UNIT})(?![\w:]|[.,]\d)"
    )
    gain = (
        r"(?P<bound>up to |about |over |nearly )?(?:an? )?(?<![\w.,~–-])"
        rf"(?P<amount>{_NUMBER}(?:[-–]{_NUMBER})?[x×%]) (?P<quality>faster|smaller|speed[- ]?up)"
        # Faster than something else is no result of this change.
        r"(?! than (?!before|the (?:old|previous|current)))"
    )
    return tuple(re.compile(pattern, re.I) for pattern in (pair, gain, _MEASURE))
