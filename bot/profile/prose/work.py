"""Tells a list of work in a few sentences, however long the list is."""

import re
from collections import Counter
from collections.abc import Sequence

from bot.analysis.facts import Kind
from bot.analysis.subjects import topic
from bot.profile.pieces import DELIVERED, Piece
from bot.profile.prose.clauses import clause
from bot.profile.prose.sentences import ALSO, Words, did, listed, place
from bot.profile.prose.themes import theme
from bot.profile.spans import Span
from bot.profile.wording import count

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


def split(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """What was delivered, what was fixed, and the rest."""
    delivered = [piece for piece in pieces if piece.item.kind in DELIVERED]
    fixes = [piece for piece in pieces if piece.item.kind is Kind.FIX]
    return (
        delivered,
        fixes,
        [piece for piece in pieces if piece.item.kind not in (*DELIVERED, Kind.FIX)],
    )


def _places(pieces: Sequence[Piece]) -> dict[str | None, list[Piece]]:
    """Places come in the order of their first piece, but "elsewhere" is last."""
    found: dict[str | None, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(piece.place, []).append(piece)
    if None in found and pieces[0].place:
        found[None] = found.pop(None)
    return found


def highlights(pieces: Sequence[Piece], most: int) -> list[Piece]:
    """The first few that stand, without two of much the same title."""
    standing = [piece for piece in pieces if not piece.item.reverted] or pieces
    chosen: list[tuple[frozenset[str], Piece]] = []
    for piece in standing[:_CANDIDATES]:
        if len(chosen) >= most:
            break
        words = topic(piece.item.title) or frozenset([piece.item.title])
        alike = 1 if len(standing) <= most else _ALIKE
        if all(len(words & other) < alike * len(words | other) for other, _ in chosen):
            chosen.append((words, piece))
    return [piece for _, piece in chosen]


def tell(
    pieces: Sequence[Piece], subject: str, *, room: int, known_place: str | None = None
) -> list[Words]:
    """Names up to `room` pieces. The subject is "they ", or empty as in a log of work."""
    delivered, fixes, rest = split(pieces)
    for_fixes = min(len(fixes), max(2, min(room - len(delivered), 3)))
    told = highlights(_favouring_busy_places(delivered), room - for_fixes)
    told_fixes = _in_sentences(highlights(fixes, for_fixes))[0]
    spare = min(room - len(told) - len(told_fixes), 3 if len(pieces) <= room else 2)
    worth_telling = [piece for piece in rest if piece.is_telling]
    if len(pieces) <= _FEW or not (worth_telling or told or told_fixes):
        worth_telling = rest
    has_result = any(piece.item.result for piece in worth_telling[:1])
    told_rest = _in_sentences(highlights(worth_telling, max(spare, has_result)))[0]

    sentences: list[Words] = []
    places = {known_place} if known_place else set()
    for group in filter(None, (told, told_fixes, told_rest)):
        if group is told_fixes and not any(map(reads_as_a_fix, group)):
            purpose = "to fix a bug, " if len(group) == 1 else "to fix bugs, "
            sentences.append([purpose, subject, did(group)])
        elif not sentences or len(pieces) <= _FEW:
            sentences += _by_place(group, subject, places, follows=bool(sentences))
            places = {piece.place for piece in group if piece.place}
        else:
            sentences.append([subject, ALSO if subject or group is told_rest else "", did(group)])
        if group is told:
            sentences.append(recurring(delivered, told))
    return [*sentences, _other_work([piece for piece in rest if piece not in told_rest])]


def reads_as_a_fix(piece: Piece) -> bool:
    return bool(_MENDS.search(clause(piece.item.title, Kind.FIX).verb))


def _favouring_busy_places(pieces: Sequence[Piece]) -> list[Piece]:
    """What someone mostly works on says more of them than one large change elsewhere."""
    sizes = Counter(piece.place for piece in pieces)
    return sorted(pieces, key=lambda p: -p.weight - 2 * sizes[p.place] / len(pieces))


def _by_place(
    pieces: Sequence[Piece], subject: str, named: set[str], *, follows: bool
) -> list[Words]:
    """`named` are the places that the sentence before has given."""
    sentences: list[Words] = []
    groups = _places(pieces)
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


def _in_sentences(pieces: Sequence[Piece]) -> list[list[Piece]]:
    """A sentence bears three short titles, or two long ones."""
    fit = 3 if len(pieces) != 4 and sum(len(p.item.title) for p in pieces[:3]) < _SHORT else 2
    rest = pieces[fit:]
    return [list(pieces[:fit]), *(_in_sentences(rest) if rest else ())]


def recurring(pieces: Sequence[Piece], told: Sequence[Piece]) -> Words:
    """The phrase that many of the titles left untold have in common, if there is one."""
    untold = [piece for piece in pieces if piece not in told]
    found = theme([piece.item.title for piece in untold])
    if found is None:
        return []
    phrase, indexes = found
    quoted = Span(f"“{phrase}”", untold[indexes[0]].ref, quoted=True)
    return [f"another {len(indexes):,} changes concern ", quoted]


def _other_work(untold: Sequence[Piece]) -> Words:
    """Each sort of work has its number, or else links to its foremost piece."""
    sorts: dict[Kind, list[Piece]] = {}
    for piece in untold:
        sorts.setdefault(piece.item.kind, []).append(piece)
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
