"""Links each revert, reland and backport to the work that it concerns.

The whole history is gone through in order, so a link never depends on which commits a report shows.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.changes import Change
from bot.analysis.facts import Kind, Link
from bot.analysis.references import Action, Reference
from bot.analysis.subjects import without_pull_number
from bot.analysis.words import has_topic

SHORT_SHA = 7
_NAMESAKES = 20
_UNSAID_RELAND_SECONDS = 180 * 86_400
_LEAD_IN = re.compile(
    r"(?:\[[^\]]*\] ?|\w+(?:\([^)]*\))?!?: )*(?:(?:add|implement)\w* )?(?:an? |the )?"
)


class Entry(Struct, frozen=True, gc=False):
    """What linking needs to know of a commit."""

    sha: str
    parent: str | None
    subject: str
    authored_at: int
    committed_at: int
    landed_at: int
    merged_by: str | None = None
    pull: int | None = None
    pull_title: str = ""
    reference: Reference | None = None


def find_links(entries: Sequence[Entry]) -> dict[str, Link]:
    """By sha, the links of a whole history's commits. Most commits have none."""
    linker = _Linker(entries)
    for entry in linker.in_order():
        linker.read(entry)
    return linker.links()


def undone(changes: Iterable[Change], reverts: Iterable[Change]) -> dict[str, Change]:
    """By sha, the revert that still stands against each of the changes that has one."""
    standing = {
        sha: revert
        for revert in reverts
        if revert.commit.link
        for sha in revert.commit.link.keeps_undone
    }
    return {c.sha: standing[c.sha] for c in changes if c.sha in standing} if standing else {}


def with_linked_kind(change: Change) -> Change:
    """A reland is upkeep: its feature or fix is counted where it was first written."""
    if change.commit.is_reland:
        return replace(change, kind=Kind.CHORE)
    is_revert = change.commit.link and change.commit.link.is_revert
    return replace(change, kind=Kind.REVERT) if is_revert else change


def without_backports(changes: Iterable[Change]) -> list[Change]:
    """Drops those whose original is in the history too."""
    return [change for change in changes if not (change.commit.link and change.commit.link.copies)]


def title_key(title: str) -> str:
    """The same for "feat: add a cache (#5)" and for "the cache", as a revert may call it."""
    exact = _exact(title)
    lead_in = _LEAD_IN.match(exact)
    return exact[lead_in.end() :] if lead_in else exact


def _exact(title: str) -> str:
    return without_pull_number(title).rstrip(". ").lower()


class _Linker:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self._entries = {entry.sha: entry for entry in entries}
        self._by_prefix: defaultdict[str, list[Entry]] = defaultdict(list)
        self._by_pull: defaultdict[int, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._by_prefix[entry.sha[:SHORT_SHA]].append(entry)
            if entry.pull:
                self._by_pull[entry.pull].append(entry)
        self._by_title: defaultdict[str, list[Entry]] = defaultdict(list)  # of those read so far
        self._read: set[str] = set()
        self._links: dict[str, Link] = {}
        self._undone_by: dict[str, Entry] = {}

    def in_order(self) -> Iterator[Entry]:
        """By commit time, but never before a parent of the same second or a commit it names."""
        waiting: defaultdict[str, list[Entry]] = defaultdict(list)
        for first in sorted(self._entries.values(), key=lambda e: (e.committed_at, e.sha)):
            ready = [first]
            while ready:
                entry = ready.pop()
                before = self._named(entry.reference) if entry.reference else []
                parent = self._entries.get(entry.parent or "")
                if parent and parent.committed_at == entry.committed_at:
                    before.append(parent)
                if unread := [each for each in before if each.sha not in self._read]:
                    waiting[max(unread, key=lambda each: each.committed_at).sha].append(entry)
                    continue
                yield entry
                self._read.add(entry.sha)
                ready += waiting.pop(entry.sha, ())

    def read(self, entry: Entry) -> None:
        key, reference = title_key(entry.subject), entry.reference
        link = None
        if reference and reference.action is Action.BACKPORT:
            link = self._backport(entry, reference)
        elif reference:
            link = self._revert_or_reland(entry, reference)
        if link is None and key in self._by_title:
            link = self._repeat(entry, self._by_title[key])
        if link:
            self._links[entry.sha] = link
            for sha in link.restores:
                self._undone_by.pop(sha, None)
            self._undone_by.update(dict.fromkeys(link.undoes, entry))
        if not (link and link.is_revert):
            for each in {key, title_key(entry.pull_title)} if entry.pull_title else (key,):
                self._by_title[each].append(entry)

    def links(self) -> dict[str, Link]:
        standing = defaultdict(list)
        for sha, revert in sorted(self._undone_by.items()):
            standing[revert.sha].append(sha)
        return {
            sha: replace(link, keeps_undone=tuple(standing[sha]))
            for sha, link in self._links.items()
        }

    def _revert_or_reland(self, entry: Entry, reference: Reference) -> Link | None:
        # A rebase leaves the sha in a message stale, so the number and the title are tried too.
        targets = (
            self._named(reference) or self._in_pulls(entry, reference) or self._titled(reference)
        )
        undoes: set[str] = set()
        restores: set[str] = set()
        for target in targets:
            if (link := self._links.get(target.sha)) and (link.undoes or link.is_revert):
                restores.update(link.undoes)
            elif reference.action is Action.REVERT:
                undoes.update(self._work_of(target, entry))
            else:
                restores.update(self._work_of(target, entry))
        if len(targets) > 1:  # what a merged branch both did and undid stays as it is
            undoes, restores = undoes - self._undone_by.keys(), restores - undoes
        if not reference.is_stated and (reference.action is Action.RELAND or not undoes):
            restores &= self._undone_by.keys()
        is_stated = reference.is_stated and reference.action is Action.REVERT
        if undoes:
            is_revert = is_stated or not reference.has_other_work
        else:  # "fix: revert to the default" names nothing, and is no revert
            names_work = bool(reference.is_quoted or reference.shas or reference.pulls)
            is_revert = is_stated and names_work and not restores
        if not (undoes or restores or is_revert):
            return None
        return Link(is_revert, tuple(sorted(undoes)), tuple(sorted(restores)))

    def _backport(self, entry: Entry, reference: Reference) -> Link | None:
        originals = self._named(reference) or self._in_pulls(entry, reference)
        # Each is earlier, so that two commits can never be dropped as each other's copy.
        originals = [each for each in originals if each.sha in self._read]
        is_same = any(title_key(each.subject) in _exact(entry.subject) for each in originals)
        if not originals or (reference.has_other_work and not is_same):
            return None
        shas = tuple(sorted(each.sha for each in originals))
        restores = tuple(sha for sha in shas if sha in self._undone_by)
        return Link(restores=restores, copies=shas)

    def _repeat(self, entry: Entry, namesakes: list[Entry]) -> Link | None:
        """A commit that does not say so, but has the title of earlier work."""
        title = _exact(entry.subject)
        same = [each for each in namesakes[-_NAMESAKES:] if _exact(each.subject) == title]
        firsts = [each for each in same if each.sha not in self._links]
        # A title that recurs, such as "Update translations", is new work each time.
        if len(firsts) != 1 or not (revert := self._undone_by.get(firsts[0].sha)):
            return None
        is_soon = entry.committed_at - revert.committed_at <= _UNSAID_RELAND_SECONDS
        if firsts[0].authored_at == entry.authored_at or (is_soon and has_topic(title)):
            return Link(restores=(firsts[0].sha,))
        return None

    def _work_of(self, target: Entry, revert: Entry) -> list[str]:
        """A commit, and the earlier work that it stands for."""
        link = self._links.get(target.sha, Link())
        copied = [self._entries[sha] for sha in link.copies]
        copied += [
            each
            for each in self._by_title.get(title_key(target.subject), [])[-_NAMESAKES:]
            if (each.authored_at, each.subject) == (target.authored_at, target.subject)
        ]
        # Reverting a copy on its own branch, or before the original landed, spares the original.
        is_on_its_branch = revert.merged_by is not None and revert.merged_by == target.merged_by
        reached = [] if is_on_its_branch else [e for e in copied if e.landed_at <= revert.landed_at]
        return [target.sha, *link.restores, *(each.sha for each in reached)]

    def _named(self, reference: Reference) -> list[Entry]:
        return [
            entry
            for sha in reference.shas
            for entry in self._by_prefix.get(sha[:SHORT_SHA], ())
            if entry.sha.startswith(sha) and entry.reference is not reference
        ]

    def _in_pulls(self, entry: Entry, reference: Reference) -> list[Entry]:
        numbers = (number for number in reference.pulls if number != entry.pull)
        return [each for number in numbers for each in self._by_pull.get(number, ())]

    def _titled(self, reference: Reference) -> list[Entry]:
        """The latest commit with that title, or all of the latest pull request with it."""
        title, key = _exact(reference.title), title_key(reference.title)
        namesakes = self._by_title.get(key, [])[-_NAMESAKES:] if key else []
        exact = [e for e in namesakes if title in (_exact(e.subject), _exact(e.pull_title))]
        if not (found := exact or (namesakes if reference.is_stated else [])):
            return []
        latest = found[-1]
        if latest.pull and title_key(latest.pull_title) == key and not reference.shas:
            return self._by_pull[latest.pull]
        return [latest]
