"""The evidence by which work items are compared: their words, their files and their time."""

import re
from functools import cached_property
from pathlib import PurePosixPath

from bot.analysis.facts import Kind
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.kinds.upkeep import names_a_tool
from bot.analysis.words import topic
from bot.profile.importance import FILES_READ
from bot.profile.projects.terms import key_of, terms_of, words_of
from bot.profile.work_items import DELIVERED, RankedWorkItem

_SMALL_FEATURE = 80  # lines
# A file that lists a package's parts, so that every new part changes it.
_INDEX = re.compile(r"(?:^|/)(?:__init__\.pyi?|index\.[cm]?[jt]s|(?:mod|lib)\.rs)$")
_INDEX_ENTRY = 10  # lines; a longer change to such a file is work of its own


class Candidate:
    """A work item, with what relates it to others, and the group that it is in so far."""

    def __init__(self, ranked: RankedWorkItem) -> None:
        self.ranked, item = ranked, ranked.item
        self.kind, self.title, self.lines = item.kind, item.title, item.lines
        self.weight, self.author = ranked.weight, ranked.changes[0].author
        self.group = [self]  # shared by its members; the first is the one that the rest joined
        self.day = ranked.changes[0].day.toordinal()
        self.time = ranked.changes[0].commit.authored_at
        self.terms = terms_of(ranked.subject)
        project = ranked.changes[0].repository.name.rpartition("/")[2]
        self.terms.pop(key_of([project]), None)
        self.words = words_of(ranked.subject)
        self.scopes = {
            part.strip().lower() for one in ranked.work.subject.scopes for part in one.split(",")
        }
        self.keywords = sum(" " not in term for term in self.terms)
        files = [file for change in ranked.changes for file in change.files[:FILES_READ]]
        code = [file for file in files if role_of(file.path) is Role.CODE]
        main = code or [file for file in files if role_of(file.path) is Role.EXAMPLE]
        main = main or [file for file in files if role_of(file.path) is not Role.NOTES]
        self.is_for_a_tool = item.kind is Kind.CHORE and names_a_tool(ranked.subject)
        self.changes_code = bool(code)
        self.is_the_beginning = any(not change.commit.parent for change in ranked.changes)
        entries = {f.path for f in main if f.added <= _INDEX_ENTRY and _INDEX.search(f.path)}
        self.paths = {file.path for file in main} - entries or entries
        self.telling_paths = self.paths  # without those that most other work changes too
        # Work that deletes much has moved old code into its new files.
        is_a_move = 2 * sum(file.deleted for file in main) > sum(file.added for file in main)
        self.created = {file.path for file in main if file.status == "A" and not is_a_move}
        self.created &= self.paths
        # A sizeable feature is news of its own, whatever words it shares.
        size = sum(file.added for file in code)
        self.is_news = item.kind in DELIVERED and size > _SMALL_FEATURE

    @property
    def is_alone(self) -> bool:
        return len(self.group) == 1

    def join(self, other: "Candidate") -> None:
        self.group = other.group
        self.group.append(self)

    def works_on(self, term: str, *, or_folder: bool = True) -> bool:
        """Whether a term names an older file or folder: a part of the product, and no project."""
        older = [p if or_folder else p.rpartition("/")[2] for p in self.paths - self.created]
        # Without its last letter, "query" is also found in "queries".
        term, paths = term.removesuffix("y"), " ".join(older).lower()
        # The class TideTable is in tide_table.rb.
        joined = re.sub("[_/]", "", paths)
        return term in re.sub("[-_/]", " ", paths) or term.replace(" ", "") in joined

    def founds(self, scope: str) -> bool:
        """Whether it created the file or the folder that a scope is named after."""
        named = re.compile(rf"(?:^|/){re.escape(scope)}(?:[/.]|$)", re.I)
        found = set(filter(named.search, self.paths))
        return bool(found) and found <= self.created

    @cached_property
    def is_named_in_its_files(self) -> bool:
        """If not, its new files may hold more than the work that its title names."""
        names = (" ".join(PurePosixPath(path).with_suffix("").parts[-2:]) for path in self.created)
        return not topic(self.title).isdisjoint(topic(" ".join(names)))

    def is_about(self, other: "Candidate") -> bool:
        return not topic(self.title).isdisjoint(topic(other.title))

    def shares_a_file(self, other: "Candidate") -> bool:
        return not self.paths.isdisjoint(other.paths)

    def stands_beside(self, other: "Candidate") -> bool:
        """Whether each brought new files, and their names have no word in common."""
        own, others = (
            topic(" ".join(PurePosixPath(path).stem for path in item.created))
            for item in (self, other)
        )
        return bool(own and others) and own.isdisjoint(others)

    def is_mostly_in(self, paths: set[str]) -> bool:
        return 2 * len(self.paths & paths) >= max(len(self.paths), 1)

    def is_worded_like(self, other: "Candidate") -> bool:
        common = len(self.words & other.words)
        return common > 1 and 3 * common >= len(self.words | other.words)
