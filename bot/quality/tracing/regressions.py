"""Which commits say that they fix a performance regression."""

import re
from functools import cache

# A message without one of these cannot match, so the database may filter by them.
HINTS = ("regress", "slow")
# With fewer such fixes, a clean record says only that nobody reports slowdowns.
FEWEST_REGRESSION_FIXES = 5

_MEASURE = (
    r"(?:perf|performance|speed|latency|throughput|memory(?! (?:leak|corruption|access))|cpu"
    r"|(?:start-?up|load|run|compile|response)[ -]?time)"
)
_REGRESSION = (
    rf"\b{_MEASURE}(?: \w+)? regress(?:ions?|ed)\b"
    rf"|\bregress(?:ions?|ed|es|ing)(?: [\w-]+){{0,3}} {_MEASURE}\b"
    r"|\bslow-?downs?\b|\b(?:became|got|made [\w ]{1,40}) (?:\w+ )?slow(?:er)?\b"
)
_MENDS = (
    r"\b(?:(?:hot|bug)?fix|resolv|address|restor|recover|revert|undo|repair|eliminat|mitigat)"
    r"|^perf\b|\bback out\b"
)
_BLAMES = r"\b(?:caused|introduced|because of|due to)\b"
# Guarding against a regression, or owning up to one, mends none.
_NO_CURE = (
    r"\b(?:no|not|without|avoid\w*|prevent\w*|catch\w*|detect\w*|guard\w*|may|might|could|would"
    r"|will|potential|possible)\b|n't\b"
    r"|\b(?:regression|slowdown)s? (?:\w+ )?(?:test|suite|check|gate|job|alert|script|report)"
)
_LONGEST = 5000


def fixes_a_regression(subject: str, body: str) -> bool:
    regression, mends, blames, no_cure = _patterns()
    cures = bool(mends.search(subject))
    sentences = re.split(r"[.!?]\s|\n\s*\n|\n\s*[-*] ", body[:_LONGEST])
    for sentence in (subject, *(" ".join(text.split()) for text in sentences)):
        if not regression.search(sentence) or no_cure.search(sentence):
            continue
        if mends.search(sentence) or (cures and blames.search(sentence)):
            return True
    return False


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(text, re.IGNORECASE) for text in (_REGRESSION, _MENDS, _BLAMES, _NO_CURE)]
