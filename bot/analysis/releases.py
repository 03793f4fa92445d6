"""Releases: which tags name one, and in which order they came."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec import Struct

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
    versions = [(release, version_of(release)) for release in releases]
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
    majors = {(r.sha, version_of(r).series): version_of(r).numbers[:1] for r in ordered}
    for release in ordered:
        version, spelling = version_of(release), release.tag.lstrip("vV.")
        newest[version.series] = max(version.numbers, newest.get(version.series, ()))
        is_twin = version.numbers[:1] < majors[release.sha, version.series]
        if not (spelling in spelt or is_twin) or version.numbers == newest[version.series]:
            yield release
        spelt.add(spelling)


def padded(numbers: tuple[int, ...]) -> tuple[int, ...]:
    """So that 1.2 equals 1.2.0."""
    return numbers + (0,) * (3 - len(numbers))


def version_of(release: Release) -> Version:
    return parse_tag(release.tag) or Version("", (), release.is_prerelease)
