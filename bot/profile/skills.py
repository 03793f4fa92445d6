"""A person's skills, each with the commits that show it."""

from collections import defaultdict
from collections.abc import Sequence

from bot.analysis.changes import Change
from bot.profile.model import Skill
from bot.profile.pieces import ref_of

_EVIDENCE_KEPT = 12


def skills_of(changes: Sequence[Change]) -> tuple[Skill, ...]:
    found: defaultdict[str, list[Change]] = defaultdict(list)
    for change in changes:
        for language, _ in change.languages:
            found[language].append(change)
    return tuple(
        Skill(n, "language", tuple(map(ref_of, c[:_EVIDENCE_KEPT])), len(c))
        for n, c in found.items()
    )
