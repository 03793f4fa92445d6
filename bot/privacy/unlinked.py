"""People whose commits bear an address that their GitHub account lacks."""

from bot.analysis.changes import Person
from bot.indexing.history import RepositoryHistory
from bot.store import pulls

_PULLS_LOOKED_AT = 10


def unlinked_selves(history: RepositoryHistory, account_id: int) -> list[Person]:
    """Who wrote the merged pull requests of an account that has no commits, the latest first.

    That is enough to answer the account's commands by, but not to join people or repositories.
    """
    known = history.people.by_account(account_id)
    if known and (known.is_automation or history.people.signatures_of(known)):
        return []
    return _writers(history, account_id)


def hidden_with(history: RepositoryHistory, account_id: int) -> list[Person]:
    """The same, even if the account is a co-author: anyone can name it in a trailer."""
    known = history.people.by_account(account_id)
    if known is None or known.is_automation:
        return []
    credits = map(history.people.credited, history.people.signatures_of(known))
    has_written = any(credit and credit[0] == known for credit in credits)
    return [] if has_written else _writers(history, account_id)


def _writers(history: RepositoryHistory, account_id: int) -> list[Person]:
    with history.db.read() as connection:
        numbers = pulls.latest_merged(connection, history.history_id, account_id, _PULLS_LOOKED_AT)
    authors = (change.author for number in numbers for change in history.changes_of_pull(number))
    return list(dict.fromkeys(p for p in authors if not (p.account_id or p.is_automation)))
