"""Releases: which tags name one, and which release first held a commit."""

import hashlib
import re
from bisect import bisect, bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.facts import Commit, FileChange
from bot.analysis.integration import names_a_release
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.subjects import without_pull_number

_LONGEST_TAG = 120
_TAG = re.compile(
    r"(?:(?P<series>[@a-z][\w@./-]*?)(?:[-_/@]|(?<=[a-z])(?<!v)(?=\d+\.\d)))??"
    r"(?:(?:v\.?)?(?P<dotted>\d+(?:[._]\d+)+)|(?P<day>v?20\d\d-\d\d-\d\d|20\d\d[01]\d[0-3]\d)|v\.?(?P<major>\d+))"
    r"(?:(?P<pre>[-._]?(?:alpha|beta|rc|cr|pre|preview|next|milestone)(?:[-._]?\d+)*"
    r"|[-._]?[abm]\d+)"
    r"|[-._]?(?:post|p|patch|hotfix)[-._]?\d+|[-._](?:final|release|ga|lts|stable|\d{1,2})|[a-z])?"
    r"(?:\+[\w.-]+)?",
    re.IGNORECASE | re.ASCII,
)
# Tags that build machines and people make for their own use, though they carry a version.
_NO_RELEASE = re.compile(
    r"(?:^|[-_/])(?:nightly|daily|snapshots?|canary|ciflow|untagged|backup|before|after|wip|failed)"
    r"(?:[-_/]|$)|^(?:ci|dev|test|testing|tmp|temp|old|archive|build|deploy|staging|pre|upstream)"
    r"(?:/|$|[-_](?:release|build|tag)$)",
    re.IGNORECASE,
)
# As `npm version premajor` tags them. In `1.2-3` and `1.2.3-1`, the ending is a package's revision.
_NUMBERED_PRERELEASE = re.compile(r"(?:v\d+\.\d+\.\d+-\d+|\.\d+\.\d+-0)$")
_PLAIN_SERIES = re.compile(
    r"(?:^|[-_/])(?:releases?|rel|version|ver|v|stable|tags?)$", re.IGNORECASE
)
_MADE_VERSION = re.compile(r"(?<![\d.])(\d{1,4}(?:\.\d{1,4}){1,2})(?![\w.+-])")
_COMPARED_CHARACTERS = 50
_SHORTLY_BEFORE = 30 * 86_400
_NEW_FILES_TRACED = 3
_WEEK = 7 * 86_400
_LONG_AFTER = 30 * 86_400


Made = tuple[tuple[int, ...], int]  # a version's numbers, and when a commit made it


class Version(Struct, frozen=True, gc=False):
    """What a release's tag says."""

    series: str  # "pkg" in pkg/v1.2 and pkg-1.2; empty in v1.2
    numbers: tuple[int, ...]
    is_prerelease: bool


class Release(Struct, frozen=True, gc=False):
    tag: str
    target: str  # the object that the tag names: its annotation, or else the commit
    sha: str
    committed_at: int
    time: int  # of the annotation, or else of the commit
    is_prerelease: bool
    has_folder: bool = False  # whether its series is also the name of a package's folder
    made: tuple[Made, ...] = ()  # the lower versions that its own commits say they make
    has_file_claims: bool = True  # false where the clone lacked a tree
    boundary: tuple[str, ...] = ()  # where its own commits end, and earlier releases' begin


@lru_cache(maxsize=1 << 14)
def parse_tag(tag: str) -> Version | None:
    """None for a tag that names no release, such as `nightly-v1.2` or `ciflow/trunk/123`."""
    found = _TAG.fullmatch(tag) if len(tag) <= _LONGEST_TAG else None
    if not found or _NO_RELEASE.search(found["series"] or ""):
        return None
    series = _PLAIN_SERIES.sub("", found["series"] or "")
    if series and found["day"]:
        return None
    digits = re.findall(r"\d+", found["major"] or found["dotted"] or found["day"])
    is_prerelease = bool(found["pre"] or _NUMBERED_PRERELEASE.search(tag))
    return Version(series, tuple(map(int, digits)), is_prerelease)


def by_version(tags: Sequence[str]) -> list[str]:
    """The lowest first, if they are of one series. Otherwise they keep their order."""
    versions = {tag: version for tag in tags if (version := parse_tag(tag))}
    if len(versions) < len(tags) or len({each.series for each in versions.values()}) > 1:
        return list(tags)
    return sorted(tags, key=lambda tag: (versions[tag].numbers, not versions[tag].is_prerelease))


def without_echoes(tags: Sequence[str]) -> list[str]:
    """Leaves out a module's tag that repeats the whole's, as `extra/v1.2` does `v1.2`."""
    known = set(tags)
    return [tag for tag in tags if "/" not in tag or tag.rpartition("/")[2] not in known]


def in_order(releases: Iterable[Release]) -> list[Release]:
    """The order in which releases claim commits: oldest first, and pre-releases after all others.

    A floating tag is left out, such as `v1` on the commit of `v1.4.2`. So is a bookmark: a name
    that is used once and with one number, such as `new-parser-v1`, beside other releases.
    """
    versions = [(release, _version(release)) for release in releases]
    uses = Counter(version.series for _, version in versions)
    versions = [
        (release, version)
        for release, version in versions
        if not version.series or len(version.numbers) > 1 or uses[version.series] > 1
    ] or versions
    floating = {
        (release.sha, version.series, version.numbers[:length])
        for release, version in versions
        for length in range(1, len(version.numbers))
        if not version.is_prerelease
    }
    versions.sort(key=lambda v: (v[1].is_prerelease, v[0].committed_at, v[1].numbers, v[0].tag))
    kept = [r for r, v in versions if (r.sha, v.series, v.numbers) not in floating]
    return list(_without_strays(kept))


def _without_strays(ordered: Sequence[Release]) -> Iterator[Release]:
    """Leaves out a second spelling of an old version, such as `v.0.1` made long after `v0.1`.

    So too an old major version's number that was put on the commit of a newer release.
    """
    spelt, newest = set(), dict[str, tuple[int, ...]]()
    majors = {(r.sha, _version(r).series): _version(r).numbers[:1] for r in ordered}
    for release in ordered:
        version, spelling = _version(release), release.tag.lstrip("vV.")
        newest[version.series] = max(version.numbers, newest.get(version.series, ()))
        is_twin = version.numbers[:1] < majors[release.sha, version.series]
        if not (spelling in spelt or is_twin) or version.numbers == newest[version.series]:
            yield release
        spelt.add(spelling)


def _backdated(releases: Sequence[Release]) -> Iterator[Release]:
    """Dates by its commit each tag that was made long after it, with a newer release at hand."""
    times = sorted(release.committed_at for release in releases)
    for release in releases:
        is_overtaken = bisect(times, release.time + _WEEK) > bisect(times, release.committed_at)
        is_late = is_overtaken and release.time - release.committed_at > _LONG_AFTER
        yield replace(release, time=release.committed_at) if is_late else release


def claim(
    tips: Iterable[str], parents: Mapping[str, Sequence[str]]
) -> Iterator[tuple[list[str], list[str]]]:
    """For each tip: the commits that it reaches and no earlier tip does, and their boundary."""
    claimed: set[str] = set()
    for tip in tips:
        own: dict[str, None] = {}
        boundary = set()
        waiting = [tip]
        while waiting:
            sha = waiting.pop()
            if sha in claimed or sha not in parents:
                boundary.add(sha)
            elif sha not in own:
                own[sha] = None
                waiting.extend(parents[sha])
        claimed.update(own)
        yield list(own), sorted(boundary)


def version_made_by(subject: str) -> tuple[int, ...] | None:
    """The version that a subject such as "Prepare 1.4.0 release" gives to the project."""
    found = _MADE_VERSION.search(subject)
    is_a_release = found and names_a_release(without_pull_number(subject))
    return tuple(map(int, found[1].split("."))) if found and is_a_release else None


def lower_than(release: Release, made: Iterable[Made]) -> tuple[Made, ...]:
    own = _padded(_version(release).numbers)
    return tuple(sorted((_padded(numbers), at) for numbers, at in made if _padded(numbers) < own))


def _last_untagged(ordered: Sequence[Release]) -> dict[str, int]:
    """By tag: when the last version without a tag was made, between the one before and it."""
    finals = [version for version in map(_version, ordered) if not version.is_prerelease]
    tagged = {_padded(version.numbers) for version in finals}
    places = sorted((version.series, _padded(version.numbers)) for version in finals)
    found = {}
    for release in (each for each in ordered if each.made):
        own = _version(release)
        at = bisect_left(places, (own.series, _padded(own.numbers)))
        before = places[at - 1][1] if at and places[at - 1][0] == own.series else ()
        times = (time for made, time in release.made if made > before and made not in tagged)
        found[release.tag] = max(times, default=0)
    return found


def _padded(numbers: tuple[int, ...]) -> tuple[int, ...]:
    return numbers + (0,) * (3 - len(numbers))


def commit_key(sha: str) -> int:
    """A number that stands for a commit in the store."""
    return int(sha[:15], 16)


def copy_key(email: str, authored_at: int, subject: str) -> int:
    """A number that a commit shares with its cherry-picks, and with no `commit_key`."""
    return _key(f"{email}\n{authored_at}\n{subject[:_COMPARED_CHARACTERS].rstrip()}")


def _key(text: str) -> int:
    return -1 - int.from_bytes(hashlib.blake2b(text.encode(), digest_size=7).digest())


def keys_of(commit: Commit) -> tuple[int, int]:
    """A release holds the commit's work if it has claimed either."""
    return commit_key(commit.sha), copy_key(commit.author.email, commit.authored_at, commit.subject)


def path_key(path: str) -> int:
    """A number by which the first release to hold a file claims it."""
    return _key(path)


def new_file_keys(commit: Commit) -> list[int]:
    """Those of its largest new source files, if they are most of the code that it added."""
    if all(file.status != "A" for file in commit.files):
        return []
    code = [file for file in commit.files if role_of(file.path) is Role.CODE]
    new = sorted((file for file in code if file.status == "A"), key=lambda file: -file.added)
    is_most = 2 * sum(file.added for file in new) > sum(file.added for file in code)
    return [path_key(file.path) for file in new[:_NEW_FILES_TRACED]] if is_most else []


class Releases:
    """A repository's releases, as `in_order` lists them.

    In a repository of several packages, a package's tag reaches every earlier commit, yet it
    releases only those that changed that package.
    """

    def __init__(self, ordered: Sequence[Release]) -> None:
        self.ordered = ordered
        self._shas = {release.tag: release.sha for release in ordered}
        self._series: defaultdict[str, list[Release]] = defaultdict(list)
        self._boundaries: dict[str, tuple[str, ...]] = {}
        for release in ordered:
            self._series[_version(release).series].append(release)
            self._boundaries.setdefault(release.sha, release.boundary)
        packages = [series for series in self._series if self._is_package(series)]
        self._by_folder = {re.split("[/@]", series)[-1]: series for series in packages}
        self._by_ending = {
            series: series
            for series in packages
            if not any(release.has_folder for release in self._series[series])
        }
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
        if ordered and sum(_version(ordered[0]).numbers) > 1:
            self._sure_after[ordered[0].tag] = ordered[0].committed_at - _SHORTLY_BEFORE

    def within(self, start: int | None, end: int | None) -> tuple[Release, ...]:
        """Those made from `start` on and before `end`, oldest first. None leaves a side open."""
        once: dict[tuple[str, Version], Release] = {}
        spelt = set()
        for release in self.ordered:
            # `1.2` and `v1.2` are one, as are any two tags of one version on one commit.
            if (spelling := release.tag.lstrip("vV.")) not in spelt:
                once.setdefault((release.sha, _version(release)), release)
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
        if commit.committed_at <= self._untagged_at.get(tag, 0):
            return None
        if not self._by_folder:
            return tag if commit.committed_at >= self._sure_after.get(tag, 0) else None
        lines = self._lines_by_package(commit.files)
        outside = lines.pop(None, 0)
        package = max(lines, key=lines.__getitem__, default=None)
        if 2 * lines[package] < lines.total():
            package = None  # A sweep across the packages is in no one release of theirs.
        own, whole = (self._holders_in(each).get(self._shas[tag]) for each in (package, None))
        if package and own and whole:
            # Until a package had tags of its own, the whole's tags released it.
            is_untagged = whole.committed_at < _span(self._series[package])[0]
            return whole.tag if is_untagged or lines[package] < outside else own.tag
        return release.tag if (release := own or whole) else None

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
                near = [_version(each).numbers for each in theirs[max(at - 2, 0) : at + 2]]
                if 0 < at < len(theirs):
                    fits.append(min(near) <= _version(middle).numbers <= max(near))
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
                else [r for r in self.ordered if _version(r).series not in packages]
            )
            claims = claim((release.sha for release in members), self._boundaries)
            self._holders[series] = {
                sha: release
                for release, (own, _) in zip(members, claims, strict=True)
                for sha in own
            }
        return self._holders[series]


def _version(release: Release) -> Version:
    return parse_tag(release.tag) or Version("", (), release.is_prerelease)


def _span(releases: Sequence[Release]) -> tuple[int, int]:
    times = [release.committed_at for release in releases]
    return min(times), max(times)
