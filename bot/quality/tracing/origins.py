"""The commit that a fix leads back to."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from bot.analysis.facts import FileChange
from bot.analysis.kinds.roles import Role, role_of

DAY = 86_400
SETTLING_DAYS = 30
WATCHED_DAYS = 90
# A change to more files than this is a sweep, whatever its message says.
MOST_FILES_IN_A_FIX = 50

PROSE_ROLES = (Role.DOCS, Role.NOTES)


class Origin(Struct, frozen=True, order=True, array_like=True, gc=False):
    """Later commits sort higher. A rebased series shares its commit time, not its author times."""

    committed_at: int
    authored_at: int
    sha: str


def traced_files(files: Sequence[FileChange]) -> list[FileChange]:
    """The files of a fix to trace: the code that it changed or, with none, its other files."""
    edited = [file for file in files if role_of(file.path) not in PROSE_ROLES]
    code = [file for file in edited if role_of(file.path) is Role.CODE]
    suspects = [file for file in code or edited if file.deleted]
    return suspects if len(suspects) <= MOST_FILES_IN_A_FIX else []


def latest(origins: Iterable[object]) -> Origin | None:
    """The most recent of the origins found in a fix's files, which is the one that R-SZZ keeps."""
    return max((origin for origin in origins if isinstance(origin, Origin)), default=None)
