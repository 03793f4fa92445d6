"""Reading release tags, and the commits that they reach."""

import re
from collections.abc import Collection, Mapping, Sequence
from itertools import chain, pairwise, takewhile

from msgspec.structs import replace

from bot.analysis.claims import claim, commit_key, copy_key, lower_than, path_key, version_made_by
from bot.analysis.kinds.roles import Role, role_of
from bot.analysis.releases import Made, Release, in_order, parse_tag
from bot.decoding import decode_bytes
from bot.git.diffs import DIFF_TREE, PATH_BYTES, raise_unless_absence
from bot.git.log import MESSAGE_BYTES
from bot.git.objects import Git, as_lines, split_fields
from bot.git.process import GitError

# Prints what `ls-remote` does, and reads no object, so a broken tag cannot make it fail.
LIST_TAGS = ("for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")

_SUBJECT_READ = 200
_OBJECT_BYTES = 1 << 20
# Where a repository of several packages usually keeps them.
_PARENTS = (
    "",
    "packages/",
    "pkgs/",
    "crates/",
    "modules/",
    "libs/",
    "plugins/",
    "charts/",
    "apps/",
)
_TIME = re.compile(rb"^(?:tagger|committer) .* (\d{1,11}) [-+]\d+$", re.MULTILINE)
_PICKED_FROM = re.compile(rb"\(cherry picked from commit\s+([0-9a-f]{40,64})\)")


def release_tags(listing: str) -> dict[str, str]:
    """From the output of `LIST_TAGS` or `ls-remote`: each release's tag, and what it names."""
    refs = (line.partition("refs/tags/") for line in listing.split("\n"))
    return {tag: target.strip() for target, _, tag in refs if parse_tag(tag)}


def read_claims(
    git: Git, tags: Mapping[str, str], stored: Sequence[Release]
) -> tuple[int, list[Release], list[tuple[int, int]]]:
    """How many of the stored releases still stand, the releases after those, and their claims.

    A claim is a commit's or a file's key, and the position of the first release that holds it.
    """
    same = {each.tag: each for each in stored if tags.get(each.tag) == each.target}
    unread = {tag: target for tag, target in tags.items() if tag not in same}
    wanted = in_order([*same.values(), *read_releases(git, unread)])
    pairs = zip(stored, wanted, strict=False)
    kept = len(list(takewhile(lambda pair: pair[0] is pair[1], pairs)))
    shas = [release.sha for release in wanted]
    parents, keys, made = read_released(git, shas[kept:], since=shas[:kept])
    on_files = _claims_on_files(git, shas, kept)
    fresh, claims = [], on_files or []
    for position, (own, boundary) in enumerate(claim(shas[kept:], parents), kept):
        release = replace(wanted[position], has_file_claims=on_files is not None)
        lower = lower_than(release, filter(None, map(made.get, own)))
        fresh.append(replace(release, made=lower, boundary=tuple(boundary)))
        claims += ((key, position) for sha in own for key in keys[sha])
    return kept, fresh, claims


def _claims_on_files(git: Git, shas: Sequence[str], start: int) -> list[tuple[int, int]] | None:
    """For each source file that is new in a release from `start` on: its key, and that position.

    None if the clone lacks a tree.
    """
    first: dict[bytes, int] = {}
    try:
        if shas and not start:
            listing = git.stream("ls-tree", "-r", "-z", "--name-only", shas[0])
            first = dict.fromkeys(split_fields(listing, PATH_BYTES), 0)
        position = max(start - 1, 0)
        if pairs := as_lines(f"{new} {old}" for old, new in pairwise(shas[position:])):
            options = ("--name-status", "--diff-filter=A", "-z")
            fields = split_fields(git.stream(*DIFF_TREE, *options, input=pairs), PATH_BYTES)
            for field in fields:
                if field == b"A":
                    first.setdefault(next(fields), position)
                else:
                    position += 1
    except GitError as error:
        raise_unless_absence(error)
        return None
    paths = ((decode_bytes(path), at) for path, at in first.items())
    return [(path_key(path), at) for path, at in paths if role_of(path) is Role.CODE]


def read_releases(git: Git, tags: Mapping[str, str]) -> list[Release]:
    """Those of the tags that lead to a commit which this clone has."""
    if not tags:
        return []
    peeled = git.run(
        "cat-file",
        "--batch-check=%(objectname)",
        input=as_lines(f"{target}^{{commit}}" for target in tags.values()),
    )
    lines = peeled.decode().splitlines()
    shas = {tag: sha for tag, sha in zip(tags, lines, strict=True) if sha.isalnum()}
    times = {
        oid: int(found[1])
        for oid, text in git.read_blobs([*tags.values(), *shas.values()], _OBJECT_BYTES)
        if text and (found := _TIME.search(text.partition(b"\n\n")[0]))
    }
    versions = {tag: version for tag in shas if (version := parse_tag(tag))}
    folders = {
        tag: [f"{shas[tag]}:{parent}{version.series}" for parent in _PARENTS]
        for tag, version in versions.items()
        if version.series and tag[len(version.series)] not in "/@"
    }
    present = git.sizes(chain(*folders.values()))
    return [
        Release(
            *(tag, tags[tag], sha),
            committed_at=times[sha],
            time=times.get(tags[tag], times[sha]),
            is_prerelease=version.is_prerelease,
            has_folder=any(folder in present for folder in folders.get(tag, ())),
        )
        for tag, version in versions.items()
        if (sha := shas[tag]) in times
    ]


def read_released(
    git: Git, tips: Collection[str], since: Collection[str]
) -> tuple[dict[str, list[str]], dict[str, list[int]], dict[str, Made]]:
    """The commits that `tips` reach and `since` do not: parents, keys, and the versions made.

    A cherry-pick also has the keys of its original, so that a fix counts as released when a
    release branch ships it.
    """
    parents: dict[str, list[str]] = {}
    keys: dict[str, list[int]] = {}
    made: dict[str, Made] = {}
    if not tips:
        return parents, keys, made
    output = git.stream(
        *("log", "--stdin", "-z", "--encoding=UTF-8", "--format=%H %P%n%at%n%ct%n%ae%n%B"),
        input=as_lines([*tips, *(f"^{sha}" for sha in since)]),
    )
    for record in split_fields(output, MESSAGE_BYTES):
        line, authored_at, committed_at, email, message = record.split(b"\n", 4)
        sha, *its_parents = line.decode().split()
        parents[sha] = its_parents
        keys[sha] = [
            commit_key(sha),
            *(commit_key(s.decode()) for s in _PICKED_FROM.findall(message)),
        ]
        subject = decode_bytes(message.strip().partition(b"\n")[0])
        if committed_at.isdigit() and (version := version_made_by(subject[:_SUBJECT_READ])):
            made[sha] = version, int(committed_at[:18])
        if authored_at != committed_at and authored_at.isdigit():
            keys[sha].append(copy_key(decode_bytes(email), int(authored_at), subject))
    return parents, keys, made
