"""Prose that keeps its citations, so that each renderer can link and escape in its own way."""

from msgspec import Struct

from bot.profile.sanitize import public


class Ref(Struct, frozen=True, array_like=True, gc=False):
    """A commit, and the pull request that brought it where one is known."""

    repository: str  # the repository's name
    sha: str
    pull: int | None = None


class Span(Struct, frozen=True, omit_defaults=True, gc=False):
    text: str
    ref: Ref | None = None  # what backs these words
    quoted: bool = False  # holds words that we did not write: a title, a name, a path
    strong: bool = False  # a project's name, which stands out


Prose = tuple[Span, ...]


def plain(prose: Prose) -> str:
    """The words of some prose, without its citations."""
    return "".join(span.text for span in prose)


def paragraphs(prose: Prose) -> list[list[Span]]:
    """Splits prose into paragraphs of spans that are safe to show. Quoted text never starts one."""
    found: list[list[Span]] = [[]]
    for span in prose:
        parts = [span.text] if span.quoted else span.text.split("\n\n")
        for index, part in enumerate(parts):
            if index:
                found.append([])
            # Neighbours are joined, so that nothing forms across a seam that escaping cannot see.
            if found[-1] and found[-1][-1].ref == span.ref:
                part = found[-1].pop().text + part
            if text := public(part):
                found[-1].append(Span(text, span.ref, strong=span.strong))
    return [spans for spans in found if any(span.text.strip() for span in spans)]
