"""What git and GitHub record, before any of the repository's rules apply."""

from enum import StrEnum

from msgspec import Struct


class Kind(StrEnum):
    FEATURE = "feature"
    FIX = "fix"
    REFACTOR = "refactor"
    PERFORMANCE = "performance"
    TEST = "test"
    DOCS = "docs"
    BUILD = "build"
    REVERT = "revert"
    CHORE = "chore"


class Identity(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A name and an address, exactly as a commit spells them."""

    name: str
    email: str


class FileChange(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    path: str  # empty for the sum of the files past a commit's limit
    added: int
    deleted: int
    status: str = "M"  # git's letter: A, M, D, R or T
    old_path: str | None = None
    is_link: bool = False  # a symlink or submodule, whose "line" is only its target
    content: str | None = None  # what `judge_content` says of the file; None if it was not read
    output_lines: int = 0  # of a notebook. `added` and `deleted` count only its source.


class Hunk(Struct, frozen=True, gc=False):
    """A run of changed lines."""

    path: str
    heading: str  # the nearest unindented line above it
    old: list[str]
    new: list[str]


class Definition(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """A public function or type."""

    name: str
    doc: str = ""  # the first paragraph of its docstring or doc comment


class Notes(Struct, frozen=True, array_like=True, gc=False):
    """What a commit says of itself in its files, as it is stored."""

    changelog: tuple[str, ...] = ()
    definitions: tuple[Definition, ...] = ()


class Link(Struct, frozen=True, array_like=True, gc=False):
    """What a revert, a reland or a backport does to earlier commits, which it lists by sha."""

    is_revert: bool = False  # reverting is all that it does
    undoes: tuple[str, ...] = ()
    restores: tuple[str, ...] = ()
    copies: tuple[str, ...] = ()
    keeps_undone: tuple[str, ...] = ()  # those of `undoes` that have not come back


class Commit(Struct, frozen=True, gc=False):
    """A commit other than a merge. Times are seconds since the epoch."""

    sha: str
    parent: str | None
    author: Identity
    authored_at: int
    committed_at: int
    subject: str
    body: str = ""
    files: tuple[FileChange, ...] = ()
    lines_known: bool = True  # false where the clone lacks a blob or the parent
    kind: Kind = Kind.CHORE
    imports: tuple[str, ...] = ()  # libraries named by added lines; read only for profiles
    changelog: tuple[str, ...] = ()  # the entries that it added
    definitions: tuple[Definition, ...] = ()  # the new ones; read only for features
    link: Link | None = None
    is_misdated: bool = False  # its author time was impossible, so it has its commit time instead

    @property
    def is_reland(self) -> bool:
        return bool(self.link and self.link.restores and not self.link.undoes)


class Account(Struct, frozen=True, array_like=True, gc=False):
    """A GitHub account. The id outlives a change of login."""

    id: int
    login: str
    is_bot: bool = False


class PullRequest(Struct, frozen=True, gc=False):
    """A pull request. If it is known only from a commit message, it has just a number."""

    number: int
    title: str = ""
    author: Account | None = None
    labels: tuple[str, ...] = ()
    merged_at: int | None = None
    description: str = ""  # its start; stored only once it is merged
    is_integration: bool = False  # it only carried the commit, as a release does
    is_by_hidden: bool = False  # a hidden person opened it, so its words are theirs
    is_begun_by_another: bool = False  # so its title tells of their work, not of this commit's

    @property
    def own_title(self) -> str:
        """Its title, if that may head this commit's work."""
        return "" if self.is_begun_by_another else self.title


class Review(Struct, frozen=True, gc=False):
    id: int
    pull: int
    reviewer: Account
    submitted_at: int
