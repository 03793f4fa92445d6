"""Prose that keeps its citations, so that each renderer can link and escape in its own way."""

from msgspec import Struct


class Ref(Struct, frozen=True, array_like=True, gc=False):
    """A commit, and the pull request that brought it where one is known."""

    repository: str  # the repository's name
    sha: str
    pull: int | None = None


class Span(Struct, frozen=True, omit_defaults=True, gc=False):
    text: str
    ref: Ref | None = None  # what backs these words
    quoted: bool = False  # holds words that we did not write: a title, a name, a path


Prose = tuple[Span, ...]


def plain(prose: Prose) -> str:
    return "".join(span.text for span in prose)
