"""Tells a list of work in a few sentences, however long the list is."""

from collections import Counter
from collections.abc import Iterable, Sequence

from bot.analysis.changes import Change, Person, ReviewedPull
from bot.analysis.facts import Kind
from bot.profile.pieces import DELIVERED, Piece, ref_of
from bot.profile.prose.sentences import Words, did, listed, names, place
from bot.profile.text import Span
from bot.profile.wording import count

_OTHER_WORK = {
    Kind.REFACTOR: "refactoring",
    Kind.TEST: "tests",
    Kind.DOCS: "documentation",
    Kind.BUILD: "the build",
    Kind.CHORE: "upkeep",
    Kind.REVERT: "reverts",
}


def split(pieces: Sequence[Piece]) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """What was delivered, what was fixed, and the rest."""
    delivered = [piece for piece in pieces if piece.item.kind in DELIVERED]
    fixes = [piece for piece in pieces if piece.item.kind is Kind.FIX]
    return delivered, fixes, [piece for piece in pieces if piece.item.kind in _OTHER_WORK]


def by_area(pieces: Iterable[Piece]) -> dict[str | None, list[Piece]]:
    """Areas come in the order of their first piece."""
    found: dict[str | None, list[Piece]] = {}
    for piece in pieces:
        found.setdefault(piece.item.area, []).append(piece)
    return found


def highlights(pieces: Sequence[Piece], most: int) -> list[Piece]:
    """The first few that stand, without two of the same title."""
    standing = [piece for piece in pieces if not piece.item.reverted] or pieces
    chosen: dict[str, Piece] = {}
    for piece in standing:
        if len(chosen) == most:
            break
        chosen.setdefault(piece.item.title.casefold(), piece)
    return list(chosen.values())


def tell(
    pieces: Sequence[Piece], subject: str, *, room: int, known_area: str | None = None
) -> list[Words]:
    """Names about `room` pieces. The subject is "they ", or empty as in a log of work."""
    delivered, fixes, rest = split(pieces)
    for_fixes = min(len(fixes), max(2, min(room - len(delivered), 3)))
    told = highlights(delivered, room - for_fixes)
    told_fixes = highlights(fixes, for_fixes)
    told_rest = highlights(rest, max(min(room - 1 - len(told) - len(told_fixes), 3), 0))
    sentences = _by_place(told, subject, known_area)
    if len(pieces) == 1:
        return sentences or _by_place(pieces, subject, known_area)
    if len(fixes) > len(told_fixes):
        sentences.append([f"among {count(len(fixes), 'fix')}, ", subject, did(told_fixes)])
    elif fixes and sentences:
        sentences.append([subject, "also " if subject else "", did(told_fixes)])
    else:
        sentences += _by_place(told_fixes, subject, known_area)
    if told_rest and sentences:
        opening = "beyond that, they " if subject else "also "
        sentences.append([opening, did(told_rest)])
    else:
        sentences += _by_place(told_rest, subject, known_area)
    return [*sentences, _other_work([piece for piece in rest if piece not in told_rest], told_rest)]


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


def _by_place(pieces: Sequence[Piece], subject: str, known_area: str | None) -> list[Words]:
    sentences: list[Words] = []
    groups = by_area(pieces)
    if list(groups) == [known_area]:
        groups = {None: list(pieces)}
    for area, group in sorted(groups.items(), key=lambda entry: entry[0] is None):
        opening: Words = ["in ", place(area), ", "] if area else "elsewhere, " if sentences else ""
        sentences.append([opening, subject, did(group[:3])])
        if group[3:]:
            sentences.append([subject, "also ", did(group[3:])])
    return sentences


def _other_work(untold: Sequence[Piece], told: Sequence[Piece]) -> Words:
    """Each sort of work links to its foremost piece."""
    sorts: dict[Kind, list[Piece]] = {}
    for piece in untold:
        sorts.setdefault(piece.item.kind, []).append(piece)
    if not sorts:
        return []
    largest = sorted(sorts.items(), key=lambda entry: -len(entry[1]))[:3]
    parts = [Span(_OTHER_WORK[kind], group[0].ref) for kind, group in largest]
    return ["other work went into ", listed(parts)]


def _most_often(people: Iterable[Person]) -> list[Person]:
    times = Counter(person for person in people if not (person.is_hidden or person.is_automation))
    return sorted(times, key=lambda person: (-times[person], person.name.casefold(), person.slug))


def _cite(text: str, change: Change | None) -> Span:
    return Span(text, ref_of(change) if change else None)
