"""Prose, made ready for any renderer."""

from bot.profile.sanitize import public
from bot.profile.spans import Prose, Span


def paragraphs(prose: Prose) -> list[list[Span]]:
    """Each span fit to show. Only our own words can start a new paragraph."""
    found: list[list[Span]] = [[]]
    for span in prose:
        pieces = [span.text] if span.quoted else span.text.split("\n\n")
        for index, piece in enumerate(pieces):
            if index:
                found.append([])
            # Neighbours are joined, so that nothing forms across a seam that escaping cannot see.
            if found[-1] and found[-1][-1].ref == span.ref:
                piece = found[-1].pop().text + piece
            if text := public(piece):
                found[-1].append(Span(text, span.ref))
    return [spans for spans in found if any(span.text.strip() for span in spans)]
