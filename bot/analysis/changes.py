"""Facts with the repository's rules applied: whose work it is, when, and which lines count."""

from datetime import date

from msgspec import Struct

from bot.analysis.conventions import NO_CONVENTIONS, Conventions
from bot.analysis.facts import Commit, FileChange, Kind, PullRequest
from bot.analysis.period import month_of


class Repository(Struct, frozen=True, gc=False):
    name: str  # OWNER/REPO where that is known, else the folder's name
    url: str | None = None  # its web page, which commit and pull request links start from


class Person(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One contributor of one repository. It holds no address, so any output may show it."""

    slug: str  # their login in lower case, else an opaque word; unique in the repository
    name: str
    login: str | None = None
    account_id: int | None = None
    is_automation: bool = False
    is_hidden: bool = False  # counted in totals; neither they nor their work is ever named
    words_to_mask: tuple[str, ...] = ()  # a hidden person's other names, and `mailbox@`
    name_parts: tuple[str, ...] = ()  # the words of a hidden person's names that are only theirs


class ExcludedLines(Struct, frozen=True, gc=False):
    rule: str  # such as "lock file" or "exclude: samples/"
    lines: int


class Change(Struct, frozen=True, gc=False):
    """A commit as it is counted."""

    commit: Commit
    repository: Repository
    author: Person  # who is credited; automation only where no person is named
    day: date  # of the author time, in the repository's zone
    kind: Kind  # the commit's, unless its pull request's labels declare another
    files: tuple[FileChange, ...] = ()  # without the excluded ones
    lines_added: int = 0
    lines_deleted: int = 0
    excluded: tuple[ExcludedLines, ...] = ()
    languages: tuple[tuple[str, int], ...] = ()  # name and lines, from `files`
    coauthors: tuple[Person, ...] = ()  # people only, and never the author
    landed_by: Person | None = None  # the automation that git names as the author
    pull: PullRequest | None = None
    joined_by_name: tuple[Person, ...] = ()  # those credited on a likeness of names alone
    conventions: Conventions = NO_CONVENTIONS  # its repository's, by which its subject is read
    release: str | None = None  # the tag of the release that first held it

    @property
    def sha(self) -> str:
        return self.commit.sha

    @property
    def month(self) -> str:
        return month_of(self.day)

    @property
    def lines(self) -> int:
        return self.lines_added + self.lines_deleted

    @property
    def lines_excluded(self) -> int:
        return sum(entry.lines for entry in self.excluded)


class ReviewedPull(Struct, frozen=True, gc=False):
    """One person's reviewing of someone else's pull request, however many rounds it took."""

    repository: Repository
    pull: PullRequest
    reviewer: Person
    author: Person | None
    day: date
