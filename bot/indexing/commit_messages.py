"""Reads a batch of commits' messages, and what each names. It needs git only, so that it can run
in a child process."""

import re
from collections.abc import Iterable, Iterator, Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.facts import Commit
from bot.analysis.messages import Signature, pull_named_by, signature_of
from bot.analysis.references import Action, Reference, reference_in
from bot.git.log import read_commits
from bot.git.merges import brought_by, merge_titled, merges_among
from bot.git.objects import Git
from bot.indexing.child_processes import child_processes
from bot.indexing.parallel import ahead

_CATCHING_UP = re.compile(r"\bbranch '(?:\w+/)?(?:main|master|trunk)' into ")


class Message(Struct, gc=False):
    """A commit, with the people, the pull request and the earlier work that it names."""

    commit: Commit
    signature: Signature
    pull: int | None
    reference: Reference | None


def messages_in_batches(
    git: Git, shas: Sequence[str], size: int
) -> Iterator[tuple[int, list[Message]]]:
    """At least one batch, each with its place in `shas`. Other cores read the next ones."""
    if len(shas) <= size:
        yield 0, read_messages(git, shas)
        return

    def read(start: int) -> tuple[int, bytes]:
        return start, children.call_for(len(shas), _read_packed, git, shas[start : start + size])

    with child_processes() as children:
        for start, packed in ahead(read, range(0, len(shas), size)):
            yield start, msgspec.msgpack.decode(packed, type=list[Message])


def _read_packed(git: Git, shas: Sequence[str]) -> bytes:
    return msgspec.msgpack.encode(read_messages(git, shas))  # far cheaper than pickling them


def read_messages(git: Git, shas: Sequence[str]) -> list[Message]:
    commits = list(read_commits(git, shas))
    references = _references(git, commits)
    return [Message(c, signature_of(c), pull_named_by(c), references.get(c.sha)) for c in commits]


def _references(git: Git, commits: Iterable[Commit]) -> dict[str, Reference]:
    """By sha, what these commits refer to. A merge is replaced by the commits that it brought."""
    found = {c.sha: named for c in commits if (named := reference_in(c.subject, c.body))}
    undoing = {sha: each for sha, each in found.items() if each.action is not Action.BACKPORT}
    for sha, reference in undoing.items():
        # GitLab's reverts of a merge request quote the merge's subject, and name no sha.
        is_by_title = not (reference.shas or reference.pulls) and reference.title.startswith(
            "Merge"
        )
        if is_by_title and (merge := merge_titled(git, reference.title, reached_from=sha)):
            undoing[sha] = replace(reference, shas=(merge,))
    merges = merges_among(git, {named for each in undoing.values() for named in each.shas})
    for sha, reference in undoing.items():
        shas: list[str] = []
        for each in reference.shas:
            if each in merges and _CATCHING_UP.search(reference.title):
                continue  # The work that it brought stays on the default branch.
            if each in merges:
                shas += brought_by(git, merges[each], reference.kept_parent, reached_from=sha)
            else:
                shas.append(each)
        found[sha] = replace(reference, shas=tuple(shas))
    return found
