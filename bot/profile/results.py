"""Results that an author recorded, such as "Peak memory drops from 1,200 MB to 800 MB".

A result is the whole sentence, since its figures mean little without what they measure.
"""

import re
from collections.abc import Iterator, Sequence

from bot.analysis.changes import Change
from bot.analysis.subjects import without_pull_number
from bot.profile.hidden import Mask
from bot.profile.passages import LONGEST_READ, is_balanced, passages_of, sentences_of
from bot.profile.quotes import Quote, changelog_entry, key_words, pull_description, quotable, quote
from bot.profile.standalone import continues

LONGEST_RESULT = 220

_A_CASE = 100  # characters, at most, of a list's entry that only gives a figure
_LEAST_CHANGE_IN_A_TABLE = 0.1  # a smaller one mostly shows that nothing was lost
_NUMBER = r"~?(?:\d{1,3}(?:,\d{3})+|\d*\.\d+|\d+)"
_UNIT = (
    r" ?(?:%|(?:[mµμun]s|s|secs?|seconds|mins?|minutes|hours?|[kmg]i?b(?:/s)?|bytes|fps|db|tps|qps"
    r"|tflops|(?:tok(?:en)?s?|it|req|ops)/s(?:ec)?)\b)"
)
_FACTOR = rf"(?<![\w.,]){_NUMBER}(?:[x×%]? ?(?:[-–]|to) ?{_NUMBER})? ?(?:[x×%]|times|percent)(?!\w)"
_ROUGHLY = r"(?:(?:up to|about|around|over|nearly|almost|roughly|approximately|more than|an?) )*"
_SCORE = r"accuracy|perplexity|ppl|f1|recall|tps|fps|wer|bleu"
_MEASURE = (
    rf"\b(?:{_SCORE}|latency|throughput|coverage|memory|rss|size|times?|runtime|duration|speed"
    r"|performance|perf|overhead|decode|prefill|allocations?|start-?up|footprint|cpu)\b"
)
_PAIR = (
    rf"(?:(?P<from>from ){_ROUGHLY}|(?<![\w.,:-]))(?P<old>{_NUMBER})(?P<old_unit>{_UNIT})?"
    rf"(?(from) (?:down |up )?(?:to|-+>|→) {_ROUGHLY}| ?(?:-+>|→|=>) ?)"
    rf"(?P<new>{_NUMBER})(?P<new_unit>{_UNIT})?(?![\w:]|[.,]\d)"
)
_GAIN = (
    rf"{_FACTOR} (?:\w+ )?(?:faster|smaller|speed[- ]?ups?|less memory|fewer allocations)"
    # Faster than something else is no result of this change.
    r"(?! than (?!before|main|master|the (?:old|previous|current|existing)))"
    rf"|speed[- ]?ups? (?:of |is )?{_ROUGHLY}{_FACTOR}"
    rf"|(?:\bspeed(?:s|ing)? up|\bsped up|faster)\b[^.;]{{0,60}}? by {_ROUGHLY}{_FACTOR}"
    rf"|\b(?:reduc|cut|improv|lower|shrink|decreas|boost)\w* [^.;]{{0,50}}?{_MEASURE}[^.;]{{0,40}}?"
    rf" (?:by|with) {_ROUGHLY}{_FACTOR}"
    rf"|{_FACTOR} (?:(?:reduction|improvement) in|lower|higher|better) (?:\w+ )?{_MEASURE}"
)
# With these words a figure is a setting, a hope or the fault, and no result of the work.
_NO_RESULT = re.compile(
    r"\b(?:threshold|toleran|timeout|time out|limit|default|bump|version|max(?:imum)?\b|regress"
    r"|should|could|would|might|may\b|expect|if\b|e\.g|(?:block|batch|tile|buffer|pool|chunk|stack)"
    r" size|caus|slower|slowdown|was\b|were\b|grew|grows|worse|degrad|not\b|no\b|previously|hope)",
    re.IGNORECASE,
)
# Cheap, and spares nearly every message the rest.
_MAY_HOLD_A_RESULT = re.compile(
    r"[0-9](?![0-9])(?:[x×%](?!\w)| ?(?:times|percent)|[ \w/%]{0,8}\|"
    r"|[\s\w/%]{0,14}(?:\sto|-+>|→|=>)\s?(?:about |around )?~?\.?\d)"
)
_KIND_PREFIX = re.compile(r"(?:perf|feat|fix|refactor|chore)(?:\([^)]*\))?!?: ", re.IGNORECASE)
_BEFORE = re.compile(r"\b(?:before|old|baseline|main|master|previous)\b", re.IGNORECASE)
_AFTER = re.compile(r"\b(?:after|new|this (?:pr|change|branch)|patched|optimi[sz]ed|pr)\b", re.I)
_BARE_FRACTION = re.compile(r"(?<=[ ~(])\.(?=\d)")
_LESS_IS_BETTER = re.compile(r"(?:[mµμun]?s|sec\w*|min\w*|hours?|[kmg]i?b|bytes)", re.IGNORECASE)
_NOT_A_SENTENCE = re.compile(
    r"^[^\w`~]|://|\||</?\w+>|:$|"
    r"\b(?:(?<=[(,;])\s?see|below|above|the (?:first|second) change)\b|: .*: .*: "
)
# A note such as "load time on average from 9s -> 3s" has lost its verb.
_LACKS_A_VERB = re.compile(
    r"(?!.*\b(?:reduc|cut|drop|improv|go|went|f[ae]ll|[di]e?n?creas|r[iao]i?se|spe+d|br[io]|lower"
    r"|shr[iau]nk|down|up|t[ao]+k|sav|boost|chang|gr[eo]w))[a-z]+ .*\bfrom ~?\d"
)
_FIGURES_ALONE = key_words(
    "speedup speed faster smaller geomean around about average median range measured"
)
_LINES_PER_LINE_OF_A_STEP = 5
_LINE_BREAK = re.compile(r"</?br ?/?>")
_OVERALL = re.compile(r"total|overall|average|(?:geo)?mean", re.IGNORECASE)
# It has no subject, so it would be read as the whole work's.
_IMPRESSION = re.compile(r"(?:it |this )?(?:seems|looks|appears|should|might|maybe)\b", re.I)


def result_among(changes: Sequence[Change], mask: Mask) -> Quote | None:
    """The first result that one of these changes states, in its message, changelog or pull."""
    # What a small step gained would be read as the gain of the whole. The main change is first.
    least = sum(change.lines for change in changes) / _LINES_PER_LINE_OF_A_STEP
    steps = [*changes[:1], *(change for change in changes[1:] if change.lines >= least)]
    for change in quotable(steps, mask):
        commit = change.commit
        subject = _KIND_PREFIX.sub("", without_pull_number(commit.subject), count=1)
        for text in (subject, changelog_entry(change), commit.body, pull_description(change, mask)):
            for result in _results_in(text):
                if found := quote(_BARE_FRACTION.sub("0.", result), change, mask):
                    return found
    return None


def _results_in(text: str) -> Iterator[str]:
    if not _MAY_HOLD_A_RESULT.search(text, 0, LONGEST_READ):
        return
    passages = list(passages_of(text))
    # In a long list of changes, a figure is about one of them.
    is_a_bundle = sum(passage.is_listed and len(passage.text) > _A_CASE for passage in passages) > 2
    # Prose sums up what a list gives case by case.
    for passage in sorted(passages, key=lambda passage: passage.is_listed):
        if not (is_a_bundle and passage.is_listed):
            yield from filter(_is_result, sentences_of(passage.text))
    for passage in passages:
        if row := _result_in_table(passage.rows):
            yield row


def _is_result(sentence: str) -> bool:
    if not _MAY_HOLD_A_RESULT.search(sentence) or _IMPRESSION.match(sentence):
        return False
    if len(sentence) > LONGEST_RESULT or _NOT_A_SENTENCE.search(sentence) or continues(sentence):
        return False
    if _NO_RESULT.search(sentence) or _LACKS_A_VERB.match(sentence) or not is_balanced(sentence):
        return False
    for pair in re.finditer(_PAIR, sentence, re.IGNORECASE):
        units = pair["old_unit"] or pair["new_unit"], pair["new_unit"] or pair["old_unit"]
        measure = _MEASURE if any(units) else rf"\b(?:{_SCORE})\b"
        if re.search(measure, sentence[: pair.start()], re.IGNORECASE):
            return units[0] != units[1] or not _is_a_cost(pair["old"], pair["new"], units[0] or "")
    has_subject = any(
        len(word) > 2 for word in key_words(sentence) - _FIGURES_ALONE if word.isalpha()
    )
    return has_subject and bool(re.search(_GAIN, sentence, re.IGNORECASE))


def _is_a_cost(old: str, new: str, unit: str) -> bool:
    """Whether a time or a size grew."""
    return bool(_LESS_IS_BETTER.fullmatch(unit.strip())) and _value(new) > _value(old)


def _value(number: str) -> float:
    return float(number.lstrip("~").replace(",", ""))


def _result_in_table(table: Sequence[Sequence[str]]) -> str | None:
    """From a table with columns for before and after: its overall row, or else its first."""
    if len(table) < 2:
        return None
    header, *rows = table
    before, after = (
        next((column for column, name in enumerate(header) if column and side.search(name)), 0)
        for side in (_BEFORE, _AFTER)
    )
    row = next((row for row in rows if _OVERALL.match(row[0])), rows[0])
    old, new = (re.fullmatch(rf"({_NUMBER})({_UNIT})?", row[at], re.I) for at in (before, after))
    if not (0 < before < after and old and new) or old[2] != new[2]:
        return None
    in_header = re.search(rf"\(({_UNIT})\)", f"{header[after]} {row[0]}", re.IGNORECASE)
    unit = new[2] or (in_header[1] if in_header else "")
    is_slight = abs(_value(new[1]) - _value(old[1])) <= _LEAST_CHANGE_IN_A_TABLE * _value(old[1])
    if not unit or is_slight or _is_a_cost(old[1], new[1], unit):
        return None
    subject = ", ".join(
        cell if cell[0].isalpha() else f"{name} {cell}"
        for name, cell in zip(header[:before], row, strict=False)
        if cell
    )
    text = f"{subject}: {header[before]} {row[before]}, {header[after]} {row[after]}"
    text = _LINE_BREAK.sub(" ", text)
    return text if subject and len(text) <= LONGEST_RESULT else None
