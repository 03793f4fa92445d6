"""Which release first held a commit, and which releases a period saw."""

import re
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from bot.analysis.claims import claim
from bot.analysis.facts import Commit, FileChange
from bot.analysis.releases import Release, Version, padded, version_of

_SHORTLY_BEFORE = 30 * 86_400
_FEW_TAGS = 2
_WEEK = 7 * 86_400
_LONG_AFTER = 30 * 86_400


class Releases:
    """A repository's releases, as `in_order` lists them.

    In a repository of several packages, a package's tag reaches every earlier commit, yet it
    releases only those that changed that package.
    """

    def __init__(self, ordered: Sequence[Release], foreign: Collection[str] = ()) -> None:
        """`foreign` are the commits of those tags that are another project's."""
        self.ordered = ordered
        self._shas = {release.tag: release.sha for release in ordered}
        self._series: defaultdict[str, list[Release]] = defaultdict(list)
        self._boundaries: dict[str, tuple[str, ...]] = {}
        for release in ordered:
            self._series[version_of(release).series].append(release)
            self._boundaries.setdefault(release.sha, release.boundary)
        packages = [series for series in self._series if self._is_package(series)]
        self._by_folder = {re.split("[/@]", series)[-1]: series for series in packages}
        self._by_ending = {
            series: series
            for series in packages
            if not any(release.has_folder for release in self._series[series])
        }
        self._foreign = foreign
        self._untagged_at = _last_untagged(ordered)
        self._knows_files = all(release.has_file_claims for release in ordered)
        self._holders: dict[str | None, dict[str, Release]] = {}
        # After an import or a rewrite, older tags are on a history that later ones do not reach.
        self._sure_after = {
            release.tag: before.time
            for before, release in pairwise(ordered)
            if not (self._boundaries[release.sha] or self._by_folder or release.is_prerelease)
        }
        # Where the first tag is v1.4, earlier versions were released without one.
        if ordered and sum(version_of(ordered[0]).numbers) > 1:
            self._sure_after[ordered[0].tag] = ordered[0].committed_at - _SHORTLY_BEFORE

    def within(self, start: int | None, end: int | None) -> tuple[Release, ...]:
        """Those made from `start` on and before `end`, oldest first. None leaves a side open."""
        once: dict[tuple[str, Version], Release] = {}
        spelt = set()
        for release in (each for each in self.ordered if each.sha not in self._foreign):
            # `1.2` and `v1.2` are one, as are any two tags of one version on one commit.
            if (spelling := release.tag.lstrip("vV.")) not in spelt:
                once.setdefault((release.sha, version_of(release)), release)
            spelt.add(spelling)
        dated = _backdated(list(once.values()))
        found = (r for r in dated if (start or 0) <= r.time and (end is None or r.time < end))
        return tuple(sorted(found, key=lambda release: (release.time, not release.is_prerelease)))

    def holding(self, commit: Commit, first: int, files: Sequence[int | None]) -> str | None:
        """The tag that released a commit, or None if that is in doubt.

        `first` is the position of the first release to reach it, and `files` has that of the first
        to hold each of its `new_file_keys`.
        """
        if first >= len(self.ordered):
            return None  # Its release is being stored.
        tag = self.ordered[first].tag
        if files and self._knows_files and not self._first_held(commit, first, files):
            return None
        if commit.committed_at <= self._untagged_at.get(tag, 0) or self._shas[tag] in self._foreign:
            return None
        if not self._by_folder:
            return tag if commit.committed_at >= self._sure_after.get(tag, 0) else None
        lines = self._lines_by_package(commit.files)
        outside = lines.pop(None, 0)
        package = max(lines, key=lines.__getitem__, default=None)
        if 2 * lines[package] < lines.total():
            package = None  # A sweep across the packages is in no one release of theirs.
        own, whole = (self._holders_in(each).get(self._shas[tag]) for each in (package, None))
        if package and own:
            # Until a package had tags of its own, the whole's tags released it.
            is_untagged = whole and whole.committed_at < _span(self._series[package])[0]
            return whole.tag if whole and (is_untagged or lines[package] < outside) else own.tag
        if not whole or (whole.is_prerelease and whole.tag != tag):
            return None  # An earlier pre-release may hold this commit.
        # Amid packages, a name with so few tags is likelier one of theirs than the whole's.
        series = version_of(whole).series
        return None if series and len(self._series[series]) <= _FEW_TAGS else whole.tag

    def _first_held(self, commit: Commit, first: int, files: Sequence[int | None]) -> bool:
        """Whether a commit's new files were neither gone by that release, nor ported to another."""
        shipped = [at for at in files if at is not None and at <= first]
        sooner = [at for at in shipped if at < first]
        is_ported = len(sooner) == len(files) and all(
            self.ordered[at].committed_at > commit.committed_at for at in sooner
        )
        return bool(shipped) and not is_ported

    def _is_package(self, series: str) -> bool:
        """`name-1.2` is also how a whole project is tagged, perhaps before it took to `v1.3`."""
        if not series or len(self._series) == 1:
            return False
        own = self._series[series]
        if own[0].tag[len(series)] in "/@":
            return True
        start, end = _span(own)
        others = (_span(theirs) for name, theirs in self._series.items() if name != series)
        alternates = any(begins <= end and start <= ends for begins, ends in others)
        has_folder = any(release.has_folder for release in own)
        return alternates and (has_folder or self._is_numbered_apart(own))

    def _is_numbered_apart(self, own: Sequence[Release]) -> bool:
        """As `sys0.9` is amid `v2.3` and `v2.4`, where `lumen-2.3.1` is only another spelling."""
        middle = own[len(own) // 2]
        fits = []
        for theirs in self._series.values():
            if len(theirs) > len(own):
                theirs = sorted(theirs, key=lambda release: release.committed_at)
                at = bisect(theirs, middle.committed_at, key=lambda release: release.committed_at)
                # Two on each side, since one may be a backport.
                near = [version_of(each).numbers for each in theirs[max(at - 2, 0) : at + 2]]
                if 0 < at < len(theirs):
                    fits.append(min(near) <= version_of(middle).numbers <= max(near))
        return bool(fits) and not any(fits)

    def _lines_by_package(self, files: Sequence[FileChange]) -> Counter[str | None]:
        """None stands for all that is outside the packages."""
        lines: Counter[str | None] = Counter()
        for file in files:
            folders = reversed(file.path.split("/")[:-1])
            series = next(filter(None, map(self._package_in, folders)), None)
            lines[series] += file.added + file.deleted
        return lines

    def _package_in(self, folder: str) -> str | None:
        """Tags may leave out the project's name: `core-1.2` for `lumen-core/`."""
        return self._by_folder.get(folder) or self._by_ending.get(folder.partition("-")[2])

    def _holders_in(self, series: str | None) -> dict[str, Release]:
        """By a tagged commit, the package's first release to reach it; None is the whole's."""
        if series not in self._holders:
            packages = set(self._by_folder.values())
            members = (
                self._series[series]
                if series
                else [r for r in self.ordered if version_of(r).series not in packages]
            )
            claims = claim((release.sha for release in members), self._boundaries)
            self._holders[series] = {
                sha: release
                for release, (own, _) in zip(members, claims, strict=True)
                for sha in own
            }
        return self._holders[series]


def _backdated(releases: Sequence[Release]) -> Iterator[Release]:
    """Dates by its commit each tag that was made long after it, with a newer release at hand."""
    times = sorted(release.committed_at for release in releases)
    for release in releases:
        is_overtaken = bisect(times, release.time + _WEEK) > bisect(times, release.committed_at)
        is_late = is_overtaken and release.time - release.committed_at > _LONG_AFTER
        yield replace(release, time=release.committed_at) if is_late else release


def on_separate_histories(ordered: Sequence[Release]) -> set[str]:
    """The tagged commits of a history of its own, whose numbers run below the other tags'.

    If the higher numbers never go on, the project began anew, and there are none.
    """
    foreign: set[str] = set()
    doubted: set[str] = set()
    newest: dict[str, tuple[int, ...]] = {}
    for release in (each for each in ordered if not each.is_prerelease):
        version = version_of(release)
        if version.numbers >= newest.get(version.series, ()):
            if (
                release.boundary
                and version.series in newest
                and doubted.isdisjoint(release.boundary)
            ):
                foreign |= doubted
            newest[version.series] = version.numbers
        elif doubted.issuperset(release.boundary):
            doubted.add(release.sha)
    return foreign


def _last_untagged(ordered: Sequence[Release]) -> dict[str, int]:
    """By tag: when the last version without a tag was made, between the one before and it."""
    finals = [version for version in map(version_of, ordered) if not version.is_prerelease]
    tagged = {padded(version.numbers) for version in finals}
    places = sorted((version.series, padded(version.numbers)) for version in finals)
    found = {}
    for release in (each for each in ordered if each.made):
        own = version_of(release)
        at = bisect_left(places, (own.series, padded(own.numbers)))
        before = places[at - 1][1] if at and places[at - 1][0] == own.series else ()
        times = (time for made, time in release.made if made > before and made not in tagged)
        found[release.tag] = max(times, default=0)
    return found


def _span(releases: Sequence[Release]) -> tuple[int, int]:
    times = [release.committed_at for release in releases]
    return min(times), max(times)
