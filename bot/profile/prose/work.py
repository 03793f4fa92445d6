"""Tells a list of work in a few sentences, however long the list is."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.changes import Change, Person, ReviewedPull
from bot.analysis.facts import Kind
from bot.analysis.subjects import topic
from bot.profile.pieces import DELIVERED, Piece, ref_of
from bot.profile.prose.sentences import Words, did, listed, names, place
from bot.profile.prose.themes import theme
from bot.profile.text import Span
from bot.profile.wording import count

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


def by_place(pieces: Iterable[Piece]) -> dict[str | None, list[Piece]]:
    """Places come in the order of their first piece."""
    found: dict[str | None, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(piece.place, []).append(piece)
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
    told_fixes = highlights(fixes, for_fixes)
    spare = min(room - len(told) - len(told_fixes), 3 if len(pieces) <= room else 2)
    told_rest = highlights(rest, max(spare, 1 if rest and rest[0].item.result else 0))
    sentences: list[Words] = []
    also = False
    for group in filter(None, (told, told_fixes, told_rest)):
        if not sentences or len(pieces) <= _FEW:
            sentences += _by_place(group, subject, known_place, follows=bool(sentences))
        elif group is told_fixes:
            sentences.append([subject, "also " if subject else "", did(group)])
            also = bool(subject)
        else:
            sentences.append(
                ["in other work, " if also else "", subject, "" if also else "also ", did(group)]
            )
    return [
        *sentences,
        _series(delivered, told),
        _other_work([p for p in rest if p not in told_rest]),
    ]


def together(
    person: Person, authored: Sequence[Change], coauthored: Sequence[Change], subject: str
) -> Words:
    shared = [change for change in authored if change.coauthors] + list(coauthored)
    if not shared:
        return []
    partners = [p for change in shared for p in (change.author, *change.coauthors)]
    shown = _most_often(p for p in partners if p.slug != person.slug)
    cited = next((c for c in reversed(shared) if not c.author.is_hidden), None)
    commits = _cite(count(len(shared), "commit"), cited if len(shared) == 1 else None)
    if not shown:
        return [subject, "co-authored ", commits]
    return [subject, "co-authored ", commits, " with ", names(shown, 3)]


def reviewed(reviews: Sequence[ReviewedPull], subject: str) -> Words:
    if not reviews:
        return []
    authors = [review.author for review in reviews if review.author]
    shown = _most_often(authors)
    everyone_named = len(authors) == len(reviews) and set(authors) == set(shown)
    by = [" by " if everyone_named else ", including work by ", names(shown, 3)] if shown else []
    return [subject, f"reviewed {count(len(reviews), 'pull request')}", by]


def _favouring_busy_places(pieces: Sequence[Piece]) -> list[Piece]:
    """What someone mostly works on says more of them than one large change elsewhere."""
    sizes = Counter(piece.place for piece in pieces)
    return sorted(pieces, key=lambda p: -p.weight - 2 * sizes[p.place] / len(pieces))


def _by_place(
    pieces: Sequence[Piece], subject: str, known_place: str | None, *, follows: bool
) -> list[Words]:
    sentences: list[Words] = []
    groups = by_place(pieces)
    if list(groups) == [known_place]:
        groups = {None: list(pieces)}
    for where, group in groups.items():
        also = "also " if follows or sentences else ""
        start: Words = ["in ", place(where), ", ", subject] if where else [subject, also]
        # A sentence bears three short titles, or two long ones.
        fit = 3 if len(group) != 4 and sum(len(p.item.title) for p in group[:3]) < 130 else 2
        sentences.append([start, did(group[:fit])])
        if group[fit:]:
            there = "there " if where and subject else ""
            sentences.append([there, subject, "also ", did(group[fit:])])
    return sentences


def _series(delivered: Sequence[Piece], told: Sequence[Piece]) -> Words:
    """The phrase that many of the titles left untold have in common, if there is one."""
    untold = [piece for piece in delivered if piece not in told]
    found = theme([piece.item.title for piece in untold])
    if found is None:
        return []
    phrase, indexes = found
    more = Span(count(len(indexes), "more change"), untold[indexes[0]].ref)
    return [Span(f"“{phrase}”", quoted=True), " is the subject of ", more]


def _other_work(untold: Sequence[Piece]) -> Words:
    """Each sort of work links to its foremost piece."""
    sorts: dict[Kind, list[Piece]] = {}
    for piece in untold:
        sorts.setdefault(piece.item.kind, []).append(piece)
    sorts.pop(Kind.REVERT, None)
    largest = sorted(sorts, key=lambda kind: (kind is Kind.CHORE, -len(sorts[kind])))[:3]
    parts = [Span(_OTHER_WORK[kind], sorts[kind][0].ref) for kind in largest]
    return ["other work went into ", listed(parts)] if parts else []


def _most_often(people: Iterable[Person]) -> list[Person]:
    times = Counter(person for person in people if not (person.is_hidden or person.is_automation))
    return sorted(times, key=lambda person: (-times[person], person.name.casefold(), person.slug))


def _cite(text: str, change: Change | None) -> Span:
    return Span(text, ref_of(change) if change else None)
