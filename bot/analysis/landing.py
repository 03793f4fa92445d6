"""When, and through which merge, each commit reached the default branch."""

from collections.abc import Container, Mapping

from msgspec import Struct
from msgspec.structs import replace

from bot.analysis.facts import PullRequest


class Node(Struct, frozen=True, gc=False):
    parents: tuple[str, ...]
    committed_at: int


class Landing(Struct, frozen=True, gc=False):
    landed_at: int
    merged_by: str | None = None
    pull: PullRequest | None = None  # the one that the merge's message names


def first_parent_base(graph: Mapping[str, Node], tip: str) -> str | None:
    """Where the line of first parents from `tip` leaves the graph."""
    sha: str | None = tip
    while sha is not None and sha in graph:
        sha = next(iter(graph[sha].parents), None)
    return sha


def find_landings(
    graph: Mapping[str, Node],
    tip: str,
    pulls_of_merges: Mapping[str, PullRequest],
    catch_ups: Container[str],
) -> dict[str, Landing]:
    """How each commit, other than a merge, reached the default branch.

    The innermost pull request wins, so a release branch does not swallow those merged into it.
    A catch-up merged the default branch into another, so what it brought had landed already.
    So had the work on any branch that takes pull requests, whatever its merge's message says.
    """
    landings: dict[str, Landing] = {}
    seen: set[str] = set()
    # Each entry is a commit to visit, or a branch to walk, with the landing that it inherits.
    stack: list[tuple[str, Landing | None, bool]] = [(tip, None, True)]
    while stack:
        sha, inherited, is_branch = stack.pop()
        if is_branch:
            line = _unseen_line(graph, sha, seen)
            takes_pulls = any(step in pulls_of_merges for step in line)
            for step in line:
                if inherited and takes_pulls:
                    inherited = replace(inherited, landed_at=graph[step].committed_at)
                stack.append((step, inherited, False))
            continue
        node = graph[sha]
        if len(node.parents) < 2:
            landings[sha] = inherited or Landing(node.committed_at)
            continue
        if sha in catch_ups:
            inherited = None
        elif inherited is None or sha in pulls_of_merges:
            landed_at = inherited.landed_at if inherited else node.committed_at
            inherited = Landing(landed_at, sha, pulls_of_merges.get(sha))
        stack.extend((parent, inherited, True) for parent in reversed(node.parents[1:]))
    return landings


def _unseen_line(graph: Mapping[str, Node], sha: str | None, seen: set[str]) -> list[str]:
    """Follow first parents from `sha` until one has been seen, and mark them as seen."""
    line = []
    while sha is not None and sha in graph and sha not in seen:
        seen.add(sha)
        line.append(sha)
        sha = next(iter(graph[sha].parents), None)
    return line
