"""Keeps the stored links between reverts, relands, backports and their originals current."""

from collections.abc import Collection, Iterable

from msgspec.structs import replace
from sqlalchemy import Connection

from bot.analysis.facts import Commit
from bot.analysis.references import Action, Reference, reference_in
from bot.analysis.reverts import SHORT_SHA, find_links, title_key
from bot.git.merges import brought_by, merge_titled, merges_among
from bot.git.objects import Git
from bot.store import links


def read_references(git: Git, commits: Iterable[Commit]) -> dict[str, Reference]:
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
            if each in merges:
                shas += brought_by(git, merges[each], reference.kept_parent, reached_from=sha)
            else:
                shas.append(each)
        found[sha] = replace(reference, shas=tuple(shas))
    return found


def relink(connection: Connection, history_id: int) -> set[str]:
    """Links the whole history afresh. Returns the commits for which that changed something."""
    has_references = bool(links.references(connection, history_id))
    found = find_links(links.entries(connection, history_id)) if has_references else {}
    return links.save(connection, history_id, found)


def relink_after_adding(connection: Connection, history_id: int, shas: Collection[str]) -> set[str]:
    """As `relink`, but spares an ordinary push the reading of the whole history."""
    known = links.references(connection, history_id) if shas else []
    if not known:
        return set()
    named = {sha[:SHORT_SHA] for reference, _ in known for sha in reference.shas}
    pulls = {number for reference, _ in known for number in reference.pulls}
    undone = {sha for _, link in known if link for sha in link.undoes}
    titles = {title_key(reference.title) for reference, _ in known}
    titles.update(title_key(each.subject) for each in links.entries(connection, history_id, undone))
    titles.discard("")
    for entry in links.entries(connection, history_id, shas):
        is_named = entry.sha[:SHORT_SHA] in named or entry.pull in pulls
        if (
            entry.reference
            or is_named
            or titles & {title_key(entry.subject), title_key(entry.pull_title)}
        ):
            return relink(connection, history_id)
    return set()


def relink_after_tying(connection: Connection, history_id: int, numbers: Collection[int]) -> None:
    """As `relink`, once GitHub has said which commits these pull requests hold."""
    known = links.references(connection, history_id)
    if any(number in numbers for reference, _ in known for number in reference.pulls):
        relink(connection, history_id)
