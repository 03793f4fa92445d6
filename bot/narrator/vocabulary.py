"""Words that the narrator may always use, and words that only the facts can supply."""

import re

_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ies|ied|ing|ed|es|ly|[sey])$")


def stem(word: str) -> str:
    """Crude, but the same for "fix", "fixes" and "fixed", or "cache" and "caching"."""
    root = _ENDING.sub("", word.casefold())
    root = _ENDING.sub("", root) if root.endswith(("s", "e")) else root
    return root[:-1] if len(root) > 3 and root[-1] == root[-2] else root


def stems(words: str) -> frozenset[str]:
    return frozenset(map(stem, words.split()))


PLAIN = stems("""
    a about across active activity add addition additionally address after again all along
    alongside also among an and another any apart are area around as at author back be because
    been before began begin beside between beyond both bring brought bug build built but by came
    can centre center change chiefly clean co code codebase come commit complete concentrate
    concern consist continue contribute contribution contributor correct cover create deal
    deliver did do doc document during each earlier elsewhere enable end extend feature file
    finally first fix focus follow for from further furthermore go had handle has have implement
    in include into introduce involve is issue it item its land language last late later library
    line made main maintenance make meanwhile merge month more most mostly much new next of on
    one other our out over overall people period person piece plus primary problem project
    pull record refactor relate remain remove rename repair replace repository request resolve
    rest result revert review same separately several ship since so some span spent spread start
    such support test than that the their them then there these they this those through
    throughout time to together total touch under undone until up update upkeep use via was went
    were when where which while who whose with within work write written wrote year
""")

PRAISE = stems("""
    accelerate admirable amazing awesome beautiful best better boost breakthrough brilliant
    careful clever commendable commitment comprehensive critical crucial dedicated
    dedication demonstrate diligent dramatic driving effective efficiency efficient elegant empower
    enhance enhancement essential excellent exceptional exciting exemplary expert expertise
    extensive extraordinary fantastic faster flawless genius good great groundbreaking huge impact
    impactful important impressive improve improvement incredible innovative instrumental
    invaluable leader leadership maintainability major masterful meaningful meticulous notable
    outstanding perfect pivotal powerful productive proficient prolific reliability reliable
    remarkable robust robustness safer seamless showcase significant skilled skilful skillful smooth
    solid sophisticated spearhead stellar streamline strengthen strong substantial successful superb
    talented thorough tireless transformative tremendous valuable valued vital wonderful
    awful bad careless incompetent lazy poor sloppy terrible worst
""")

GENDERED = frozenset({"he", "him", "his", "himself", "she", "her", "hers", "herself"})

NUMBERS = {
    word: str(value)
    for value, word in enumerate(
        re.findall(
            r"\w+",
            """zero one two three four five six seven eight nine ten eleven twelve thirteen
            fourteen fifteen sixteen seventeen eighteen nineteen twenty""",
        )
    )
}
QUANTITIES = stems("""
    thirty forty fifty sixty seventy eighty ninety hundred thousand million billion dozen
    half halve double twice triple tenfold percent
""")
