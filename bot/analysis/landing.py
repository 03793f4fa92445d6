"""When, and through which merge, each commit reached the default branch."""

from collections.abc import Collection, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.facts import PullRequest
from bot.analysis.integration import names_one_piece_of_work

_FORKS_LAG = 20


class Node(Struct, frozen=True, gc=False):
    parents: tuple[str, ...]
    committed_at: int


class Merge(Struct, frozen=True, gc=False):
    """What a merge's message says."""

    pull: PullRequest | None = None
    is_catch_up: bool = False  # it merged the default branch into another
    is_integration: bool = False  # it carried a branch of separate pieces of work


class Landing(Struct, frozen=True, gc=False):
    landed_at: int
    merged_by: str | None = None
    pull: PullRequest | None = None  # the one that the merge's message names
    by_integration: bool = False  # the merge only carried the commit, and does not describe it
    is_imported: bool = False  # from another repository, whose pull requests it may name


def first_parent_base(graph: Mapping[str, Node], tip: str) -> str | None:
    """Where the line of first parents from `tip` leaves the graph."""
    sha: str | None = tip
    while sha is not None and sha in graph:
        sha = next(iter(graph[sha].parents), None)
    return sha


def find_landings(
    graph: Mapping[str, Node], tip: str, merges: Mapping[str, Merge], shallow: Collection[str]
) -> dict[str, Landing]:
    """How each commit, other than a merge, reached the default branch.

    The innermost pull request wins, so a release branch does not swallow those merged into it.
    What a catch-up brought had landed already. So had the work on any branch that takes pull
    requests, whatever its merge's message says. The `shallow` commits only seem to be roots.
    """
    landings: dict[str, Landing] = {}
    seen: set[str] = set()
    # Each entry is a commit to visit, or a branch to walk, with the landing that it inherits.
    stack: list[tuple[str, Landing | None, bool]] = [(tip, None, True)]
    while stack:
        sha, inherited, is_branch = stack.pop()
        if is_branch:
            line = _unseen_line(graph, sha, seen)
            takes_pulls = any(_own_pull(merges[s], inherited) for s in line if s in merges)
            if inherited and line and _carries(inherited, graph[line[-1]], takes_pulls):
                has_own_root = not (graph[line[-1]].parents or line[-1] in shallow)
                is_imported = inherited.is_imported or has_own_root
                inherited = replace(inherited, by_integration=True, is_imported=is_imported)
            for step in line:
                if inherited and takes_pulls:
                    inherited = replace(inherited, landed_at=graph[step].committed_at)
                stack.append((step, inherited, False))
            continue
        node = graph[sha]
        if len(node.parents) < 2:
            landings[sha] = inherited or Landing(node.committed_at)
            continue
        merge = merges[sha]
        if inherited and inherited.is_imported:
            pass  # Its merges are the other repository's.
        elif merge.is_catch_up:
            inherited = None
        elif inherited is None or _own_pull(merge, inherited) or inherited.by_integration:
            landed_at = inherited.landed_at if inherited else node.committed_at
            inherited = Landing(landed_at, sha, merge.pull, merge.is_integration)
        stack.extend((parent, inherited, True) for parent in reversed(node.parents[1:]))
    return landings


def _own_pull(merge: Merge, outer: Landing | None) -> bool:
    """Whether a merge names one of this repository's pull requests, and not one of a fork's."""
    if not (merge.pull and outer and outer.pull):
        return bool(merge.pull)
    # A fork numbers its own from 1.
    return merge.pull.number * _FORKS_LAG >= outer.pull.number or merge.pull.number > _FORKS_LAG


def _carries(landing: Landing, oldest: Node, takes_pulls: bool) -> bool:
    """Whether a branch's shape shows separate pieces of work, whatever it is called.

    An imported history has a root of its own, and an integration branch takes pull requests.
    """
    title = landing.pull.title if landing.pull else ""
    return not oldest.parents or (takes_pulls and not names_one_piece_of_work(title))


def _unseen_line(graph: Mapping[str, Node], sha: str | None, seen: set[str]) -> list[str]:
    """Follow first parents from `sha` until one has been seen, and mark them as seen."""
    line = []
    while sha is not None and sha in graph and sha not in seen:
        seen.add(sha)
        line.append(sha)
        sha = next(iter(graph[sha].parents), None)
    return line
