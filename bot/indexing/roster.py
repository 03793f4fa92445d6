"""A history's people, resolved once for each state of the evidence."""

import threading
from collections import OrderedDict

from bot.analysis.people.aliases import Evidence
from bot.analysis.people.directory import People
from bot.analysis.people.resolve import Roster, resolve
from bot.indexing.tip_rules import TipRules
from bot.store import logins, signatures
from bot.store.caches import cached
from bot.store.database import Database
from bot.store.histories import HistoryState

_KEPT_IN_MEMORY = 16
_recent: OrderedDict[tuple[str, frozenset[int | str]], People] = OrderedDict()
_recent_lock = threading.Lock()


def load_people(
    db: Database, history: HistoryState, rules: TipRules, hidden_accounts: frozenset[int | str]
) -> People:
    key = (history.people_revision, hidden_accounts)
    with _recent_lock:
        if key in _recent:
            _recent.move_to_end(key)
            return _recent[key]
    roster = cached(
        *(db, [history.id], "people", history.people_revision, Roster),
        lambda: resolve(_evidence(db, history.id, rules)),
    )
    people = People(roster, hidden_accounts)
    with _recent_lock:
        _recent[key] = people
        if len(_recent) > _KEPT_IN_MEMORY:
            _recent.popitem(last=False)
    return people


def _evidence(db: Database, history_id: int, rules: TipRules) -> Evidence:
    config = rules.config
    with db.read() as connection:
        answers = logins.answers(connection, history_id)
        return Evidence(
            sightings=signatures.sightings(connection, history_id),
            mailmap=rules.mailmap,
            account_of_address={
                email: account for email, (account, _) in answers.items() if account is not None
            },
            accounts=logins.accounts(connection, history_id),
            aliases=config.aliases,
            keep_apart=config.keep_apart,
            bots=config.bots,
            not_bots=config.not_bots,
            hidden=config.hidden,
        )
