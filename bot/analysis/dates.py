"""Author dates that cannot be true."""

from datetime import UTC, datetime

from bot.analysis.facts import Commit

_DAY = 86_400
_GIT_BEGAN, _DOS_EPOCH, *_RESET_CLOCKS = (
    int(datetime(year, 1, 1, tzinfo=UTC).timestamp()) for year in (2005, 1980, 2000, 2001)
)
_CLOCK_ERROR = 30 * _DAY


def is_misdated(commit: Commit) -> bool:
    """Whether the commit date is the better guide to when the work was done.

    It is if the work claims to be written well after it was committed, or at a time from which
    unset clocks start. A merely old date may be true, as in a history imported from CVS.
    """
    authored, committed = commit.authored_at, commit.committed_at
    if committed < _GIT_BEGAN:
        return False
    if authored >= _GIT_BEGAN:
        return authored > committed + _CLOCK_ERROR
    is_unset = authored < _DOS_EPOCH + _CLOCK_ERROR
    return is_unset or any(abs(authored - start) <= _DAY for start in _RESET_CLOCKS)
