"""Results that an author recorded, such as "accuracy from 0.77 to 0.82"."""

import re
from functools import cache

from bot.analysis.facts import Commit
from bot.profile.bodies import paragraphs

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


def result_of(commit: Commit) -> str | None:
    hint, pair, gain, measure = _patterns()
    if not hint.search(commit.subject) and not hint.search(commit.body, 0, 4000):
        return None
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
    # The first is cheap, and spares nearly every message the rest.
    hint = r"\d(?:[x×%]\**\s(?:faster|speed|smaller)|[ %a-zA-Z/]{0,9}\s?(?:->|→|=>|\sto)\s?~?\.?\d)"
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
    return re.compile(hint), *(re.compile(pattern, re.I) for pattern in (pair, gain, _MEASURE))
