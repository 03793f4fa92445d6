"""Which later commits touched the code of some changes, so that only those need tracing."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from bot.analysis.facts import FileChange
from bot.analysis.kinds.roles import role_of
from bot.quality.tracing.origins import DAY, PROSE_ROLES, WATCHED_DAYS

# A commit that takes this many lines from one file and gives as many to another may be a move.
_MOVED_LINES = 5


class LandedCommit(Struct, frozen=True, gc=False):
    """A commit on the default branch, with as much of its diff as has been read."""

    sha: str
    landed_at: int
    files: Sequence[FileChange] | None = None  # None until its lines are counted
    paths: Sequence[str] = ()  # all that is known until then
    may_move_code: bool = False  # between files that were both there before


class Followers(Struct):
    # By commit and then by path: the watched changes whose lines may be in that file.
    touching: dict[str, dict[str, set[str]]] = {}
    missing_counts: list[str] = []  # these touch a watched file too, but how is not known yet


def find_followers(watched: Sequence[LandedCommit], later: Iterable[LandedCommit]) -> Followers:
    """Finds the `later` commits that touch the code of `watched`. Pass both in order of landing.

    Code is followed through renames and into other files.
    """
    found = Followers()
    watches: dict[str, dict[str, int]] = {}  # by path and then by change: when the watch ends
    waiting = list(reversed(watched))
    for commit in later:
        while waiting and waiting[-1].landed_at <= commit.landed_at:
            change = waiting.pop()
            for file in change.files or ():
                if role_of(file.path) not in PROSE_ROLES:
                    ends = change.landed_at + WATCHED_DAYS * DAY
                    watches.setdefault(file.path, {})[change.sha] = ends
        if commit.files is None:
            if any(_watching(watches[path], commit) for path in commit.paths if path in watches):
                found.missing_counts.append(commit.sha)
        elif touched := _follow(watches, commit, commit.files):
            found.touching[commit.sha] = touched
    return found


def _follow(
    watches: dict[str, dict[str, int]], commit: LandedCommit, files: Sequence[FileChange]
) -> dict[str, set[str]]:
    touched: dict[str, set[str]] = {}
    moving: dict[str, int] = {}
    for file in files:
        watch = watches.get(file.old_path or file.path)
        if not watch or not (changes := _watching(watch, commit)):
            continue
        touched[file.path] = set(changes)
        if file.old_path:
            watches.setdefault(file.path, {}).update(changes)
        if file.deleted - file.added >= _MOVED_LINES or file.status == "D":
            moving |= changes
    for file in files if moving else ():
        if file.status == "A" or (
            commit.may_move_code and file.added - file.deleted >= _MOVED_LINES
        ):
            watches.setdefault(file.path, {}).update(moving)
    return touched


def _watching(watch: dict[str, int], commit: LandedCommit) -> dict[str, int]:
    return {
        sha: ends for sha, ends in watch.items() if ends >= commit.landed_at and sha != commit.sha
    }
