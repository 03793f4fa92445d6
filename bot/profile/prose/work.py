"""Tells a list of work in a few sentences, however long the list is."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.analysis.facts import Kind
from bot.analysis.words import topic
from bot.profile.prose.clauses import clause
from bot.profile.prose.sentences import ALSO, Words, did, listed, place
from bot.profile.prose.themes import theme
from bot.profile.spans import Span
from bot.profile.wording import count
from bot.profile.work_items import DELIVERED, RankedWorkItem

_MENDS = re.compile(r"fix|contributed|correct|prevent|avoid|handle|resolve|guard|repair|stopped")
_WORTH_COUNTING = 8
_SHORT = 130
_FEW = 2
_CANDIDATES = 60
_ALIKE = 0.4
_OTHER_WORK = {
    Kind.REFACTOR: "refactoring",
    Kind.TEST: "tests",
    Kind.DOCS: "documentation",
    Kind.BUILD: "the build",
    Kind.CHORE: "maintenance",
}


def split(
    ranked_items: Sequence[RankedWorkItem],
) -> tuple[list[RankedWorkItem], list[RankedWorkItem], list[RankedWorkItem]]:
    """What was delivered, what was fixed, and the rest."""
    delivered = [ranked for ranked in ranked_items if ranked.item.kind in DELIVERED]
    fixes = [ranked for ranked in ranked_items if ranked.item.kind is Kind.FIX]
    return (
        delivered,
        fixes,
        [ranked for ranked in ranked_items if ranked.item.kind not in (*DELIVERED, Kind.FIX)],
    )


def _places(ranked_items: Sequence[RankedWorkItem]) -> dict[str | None, list[RankedWorkItem]]:
    """Places come in the order of their first work item, but "elsewhere" is last."""
    found: dict[str | None, list[RankedWorkItem]] = {}
    for ranked in ranked_items:
        found.setdefault(ranked.place, []).append(ranked)
    if None in found and ranked_items[0].place:
        found[None] = found.pop(None)
    return found


def highlights(ranked_items: Sequence[RankedWorkItem], most: int) -> list[RankedWorkItem]:
    """The first few that stand, without two of much the same title."""
    standing = [ranked for ranked in ranked_items if not ranked.item.reverted] or ranked_items
    chosen: list[tuple[frozenset[str], RankedWorkItem]] = []
    for ranked in standing[:_CANDIDATES]:
        if len(chosen) >= most:
            break
        words = topic(ranked.item.title) or frozenset([ranked.item.title])
        alike = 1 if len(standing) <= most else _ALIKE
        if all(len(words & other) < alike * len(words | other) for other, _ in chosen):
            chosen.append((words, ranked))
    return [ranked for _, ranked in chosen]


def tell(
    ranked_items: Sequence[RankedWorkItem],
    subject: str,
    *,
    room: int,
    known_place: str | None = None,
) -> list[Words]:
    """Names up to `room` work items. The subject is "they ", or empty as in a log of work."""
    delivered, fixes, rest = split(ranked_items)
    for_fixes = min(len(fixes), max(2, min(room - len(delivered), 3)))
    told = highlights(_favouring_busy_places(delivered), room - for_fixes)
    told_fixes = _in_sentences(highlights(fixes, for_fixes))[0]
    spare = min(room - len(told) - len(told_fixes), 3 if len(ranked_items) <= room else 2)
    worth_telling = [ranked for ranked in rest if ranked.is_telling]
    if len(ranked_items) <= _FEW or not (worth_telling or told or told_fixes):
        worth_telling = rest
    has_result = any(ranked.item.result for ranked in worth_telling[:1])
    told_rest = _in_sentences(highlights(worth_telling, max(spare, has_result)))[0]

    sentences: list[Words] = []
    places = {known_place} if known_place else set()
    for group in filter(None, (told, told_fixes, told_rest)):
        if group is told_fixes and not any(map(reads_as_a_fix, group)):
            purpose = "to fix a bug, " if len(group) == 1 else "to fix bugs, "
            sentences.append([purpose, subject, did(group)])
        elif not sentences or len(ranked_items) <= _FEW:
            sentences += _by_place(group, subject, places, follows=bool(sentences))
            places = {ranked.place for ranked in group if ranked.place}
        else:
            sentences.append([subject, ALSO if subject or group is told_rest else "", did(group)])
        if group is told:
            sentences.append(recurring(delivered, told))
    return [*sentences, _other_work([ranked for ranked in rest if ranked not in told_rest])]


def reads_as_a_fix(ranked: RankedWorkItem) -> bool:
    return bool(_MENDS.search(clause(ranked.item.title, Kind.FIX).verb))


def _favouring_busy_places(ranked_items: Sequence[RankedWorkItem]) -> list[RankedWorkItem]:
    """What someone mostly works on says more of them than one large change elsewhere."""
    sizes = Counter(ranked.place for ranked in ranked_items)
    return sorted(ranked_items, key=lambda p: -p.weight - 2 * sizes[p.place] / len(ranked_items))


def _by_place(
    ranked_items: Sequence[RankedWorkItem], subject: str, named: set[str], *, follows: bool
) -> list[Words]:
    """`named` are the places that the sentence before has given."""
    sentences: list[Words] = []
    groups = _places(ranked_items)
    for where, group in groups.items():
        start: Words = [subject, ALSO if follows else ""]
        if where and (sentences or {where} != named):
            start = ["in ", place(where), ", ", subject]
        elif sentences:
            start = ["elsewhere, ", subject]
        for few in _in_sentences(group):
            sentences.append([start, did(few)])
            start = [subject, ALSO]
    return sentences


def _in_sentences(ranked_items: Sequence[RankedWorkItem]) -> list[list[RankedWorkItem]]:
    """A sentence bears three short titles, or two long ones."""
    fit = (
        3
        if len(ranked_items) != 4 and sum(len(p.item.title) for p in ranked_items[:3]) < _SHORT
        else 2
    )
    rest = ranked_items[fit:]
    return [list(ranked_items[:fit]), *(_in_sentences(rest) if rest else ())]


def recurring(ranked_items: Sequence[RankedWorkItem], told: Sequence[RankedWorkItem]) -> Words:
    """The phrase that many of the titles left untold have in common, if there is one."""
    untold = [ranked for ranked in ranked_items if ranked not in told]
    found = theme([ranked.item.title for ranked in untold])
    if found is None:
        return []
    phrase, indexes = found
    quoted = Span(f"“{phrase}”", untold[indexes[0]].ref, quoted=True)
    return [f"another {len(indexes):,} changes concern ", quoted]


def _other_work(untold: Sequence[RankedWorkItem]) -> Words:
    """Each sort of work has its number, or else links to its foremost work item."""
    sorts: dict[Kind, list[RankedWorkItem]] = {}
    for ranked in untold:
        sorts.setdefault(ranked.item.kind, []).append(ranked)
    sorts.pop(Kind.REVERT, None)
    counted = len(untold) >= _WORTH_COUNTING
    kinds = [kind for kind in sorts if len(sorts[kind]) > 1 or not counted]
    parts: list[Words] = []
    for kind in sorted(kinds, key=lambda kind: (kind is Kind.CHORE, -len(sorts[kind])))[:3]:
        size = len(sorts[kind])
        if counted:
            parts.append(f"{_OTHER_WORK[kind]} ({f'{size:,}' if parts else count(size, 'change')})")
        else:
            parts.append(Span(_OTHER_WORK[kind], sorts[kind][0].ref))
    return ["other work went into ", listed(parts)] if parts else []
