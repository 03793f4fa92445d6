"""The merges that reverts name, and the commits that those merges brought."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from bot.git.objects import Git, as_lines

_SHORTEST_SHA = 7


def merges_among(git: Git, shas: Collection[str]) -> dict[str, list[str]]:
    """For each sha that is a merge's, perhaps abbreviated: the whole sha, and then its parents."""
    present = git.sizes(f"{sha}^2" for sha in shas)
    if not present:
        return {}
    wanted = [spec.removesuffix("^2") for spec in present]
    listing = git.run("rev-list", "--no-walk", "--parents", "--stdin", input=as_lines(wanted))
    rows = defaultdict(list)
    for line in listing.decode().splitlines():
        rows[line[:_SHORTEST_SHA]].append(line.split())
    return {
        sha: row for sha in wanted for row in rows[sha[:_SHORTEST_SHA]] if row[0].startswith(sha)
    }


def brought_by(git: Git, merge: Sequence[str], kept_parent: str, *, reached_from: str) -> list[str]:
    """What a merge, as `merges_among` gives it, added to one parent: by default, to its first.

    A merge outside the history brought nothing, since whether a clone still holds it is chance.
    """
    sha, *parents = merge
    if git.run("rev-list", "-1", sha, f"^{reached_from}", "--"):
        return []
    kept = next((parent for parent in parents if parent.startswith(kept_parent)), parents[0])
    return git.run("rev-list", "--no-merges", sha, f"^{kept}", "--").decode().split()


def merge_titled(git: Git, subject: str, *, reached_from: str) -> str | None:
    """The latest merge whose message holds this subject."""
    search = ("--merges", "--fixed-strings", f"--grep={subject}")
    return git.run("rev-list", "-1", *search, reached_from, "--").decode().strip() or None
