"""Brings commits that an earlier release stored up to date, without reading their diffs again."""

from bot.git.checkout import Checkout
from bot.git.log import read_graph
from bot.indexing.commit_messages import read_messages
from bot.indexing.links import relink
from bot.indexing.rows import BATCH, read_landings, rows_of
from bot.store import commits, histories, pulls, signatures
from bot.store.database import Database

# Syncing compares the parent with git's, and linking sets `is_revert`.
_KEPT = frozenset(("sha", "parent", "is_revert"))


def reread(db: Database, history_id: int, checkout: Checkout) -> None:
    """Every step leaves a whole history, and a run that is cut short is simply repeated."""
    git, tip = checkout.git, checkout.tip
    landings = read_landings(git, read_graph(git, tip), tip) if tip else {}
    with db.read() as connection:
        shas = [sha for sha in commits.places(connection, history_id) if sha in landings]
    for start in range(0, len(shas), BATCH):
        batch = shas[start : start + BATCH]
        rows, named = rows_of(read_messages(git, batch), landings)
        with db.write() as connection:
            histories.ensure(connection, history_id)
            before = commits.signatures_of(connection, history_id, batch)
            resigned = [row for row in rows if row["signature_id"] != before[row["sha"]]]
            losers = {before[row["sha"]] for row in resigned}
            signatures.forget_touches(connection, history_id, losers)
            signatures.add(connection, history_id, named)
            updates = [
                {"key": row["sha"]} | {name: row[name] for name in row if name not in _KEPT}
                for row in rows
            ]
            commits.fill_in(connection, history_id, updates)
            people_changed = signatures.recount(connection, history_id, {*losers, *named})
            histories.revise(connection, history_id, people=people_changed)
    with db.write() as connection:
        pulls.tie(connection, history_id, None)
        relink(connection, history_id)
        histories.change(connection, history_id, facts_version=histories.FACTS_VERSION)
        histories.revise(connection, history_id)
