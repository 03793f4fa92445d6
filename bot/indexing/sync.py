"""Making the stored commits equal to those that the default branch reaches."""

import hashlib
from collections.abc import Sequence
from functools import cache

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from bot.analysis.facts import Commit
from bot.analysis.landing import Landing, Node, first_parent_base
from bot.git.checkout import Checkout
from bot.git.log import read_graph
from bot.git.objects import Git
from bot.indexing.commit_messages import messages_in_batches
from bot.indexing.head_start import early_or_now
from bot.indexing.links import relink, relink_after_adding
from bot.indexing.progress import Progress, silent
from bot.indexing.releases import sync_releases
from bot.indexing.rereading import reread
from bot.indexing.rows import BATCH, read_landings, rows_of
from bot.indexing.tip_rules import TipRules, rules_after, stored_rules
from bot.store import commits, histories, pulls, signatures
from bot.store.commits import Selection
from bot.store.database import Database
from bot.store.histories import HistoryState
from bot.store.tables.history import STAGE_VERSIONS


class Synced(Struct, frozen=True):
    changed: bool = False
    rules_changed: bool = False  # or releases: any output may differ, so `commits` is no guide
    commits: tuple[Commit, ...] = ()  # those added, removed, reverted or brought back
    config_error: str | None = None
    is_sweeping: bool = False  # too much has changed to list in `commits`
    lost_commits: bool = False  # so the history may no longer know whose they were
    settings_changed: bool = False  # the maintainers changed a file of rules


class _Plan(Struct):
    graph: dict[str, Node]
    landings: dict[str, Landing]  # of the commits to add
    removed: list[str]
    is_fast_forward: bool


def sync_history(
    db: Database, history_id: int, checkout: Checkout, progress: Progress = silent
) -> Synced:
    synced = _sync_commits(db, history_id, checkout, progress)
    if sync_releases(db, history_id, checkout):
        return replace(synced, changed=True, rules_changed=True)
    return synced


def _sync_commits(db: Database, history_id: int, checkout: Checkout, progress: Progress) -> Synced:
    git, tip = checkout.git, checkout.tip
    with db.read() as connection:
        before = histories.get(connection, history_id)
    is_upgrade = before is not None and before.facts_version != histories.FACTS_VERSION
    shallow = (
        hashlib.sha1(" ".join(sorted(git.shallow)).encode()).hexdigest() if git.shallow else ""
    )
    # Only a deeper clone may show that a branch was imported, and so whose numbers it names.
    if is_upgrade or (before and before.shallow not in ("", shallow)):
        reread(db, history_id, checkout)
    earlier_tip, earlier_rules = (before.tip, before.rules) if before else (None, None)
    # A clone that has been deepened has older commits, which the stored rules know nothing of.
    known_tip = earlier_tip if before and before.shallow == shallow else None

    @cache  # asked for late, since another core may still be reading them
    def read_rules() -> tuple[TipRules, bytes]:
        found = early_or_now(rules_after, git, tip, known_tip, earlier_rules) if tip else TipRules()
        return found, msgspec.json.encode(found)

    base = before if before and before.in_step and before.shallow == shallow else None
    is_new_tip = base is None or base.tip != tip
    completed = _now_complete(db, history_id, git, is_new_tip)
    if not (is_new_tip or is_upgrade or completed) and read_rules()[1] == earlier_rules:
        return Synced(config_error=read_rules()[0].config_error)

    plan = _plan(db, history_id, checkout, base)
    shas = list(plan.landings)
    is_sweeping = base is None or len(shas) + len(plan.removed) + len(completed) > BATCH
    touched: set[int] = set()
    concerned: list[Commit] = []
    for start, batch in messages_in_batches(git, shas, BATCH):
        progress("Reading commits", start, len(shas))
        if is_last := start + BATCH >= len(shas):
            rules, encoded_rules = read_rules()
            rules_changed = is_upgrade or earlier_rules != encoded_rules
        rows, named = rows_of(batch, plan.landings)
        touched.update(named)
        with db.write() as connection:
            histories.ensure(connection, history_id)
            if start == 0:
                if not is_sweeping:
                    earlier = Selection(shas=[*plan.removed, *completed])
                    stored = commits.load(connection, history_id, earlier)
                    concerned = [row.commit for row in stored] + [each.commit for each in batch]
                touched |= _take_back(connection, history_id, plan.removed, completed)
            if before:
                commits.remove_off_branch(connection, history_id, [row["sha"] for row in rows])
            signatures.add(connection, history_id, named)
            commits.add(connection, history_id, rows)
            if not is_last:
                histories.change(connection, history_id, in_step=False)
                continue
            people_changed = signatures.recount(connection, history_id, touched if base else None)
            pulls.tie(connection, history_id, list(plan.graph) if plan.is_fast_forward else None)
            if plan.is_fast_forward:
                relinked = relink_after_adding(connection, history_id, shas)
            else:
                relinked = relink(connection, history_id)
            if not is_sweeping and (others := relinked.difference(shas)):
                loaded = commits.load(connection, history_id, Selection(shas=others))
                concerned += [row.commit for row in loaded]
            state = {"tip": tip, "in_step": True, "shallow": shallow, "rules": encoded_rules}
            histories.revise(connection, history_id, state, people=people_changed or rules_changed)
    progress("Reading commits", len(shas), len(shas))
    return Synced(
        changed=True,
        rules_changed=rules_changed or is_sweeping,
        commits=tuple(concerned),
        config_error=rules.config_error,
        is_sweeping=is_sweeping,
        lost_commits=any(sha not in plan.landings for sha in plan.removed),
        settings_changed=rules_changed
        and stored_rules(earlier_rules).as_written != rules.as_written,
    )


def _plan(db: Database, history_id: int, checkout: Checkout, base: HistoryState | None) -> _Plan:
    git, tip = checkout.git, checkout.tip
    if tip and base and base.tip and git.sizes([base.tip]):
        graph = read_graph(git, tip, since=base.tip)
        # Only then did every stored commit land just as it did before.
        if first_parent_base(graph, tip) == base.tip:
            return _Plan(graph, read_landings(git, graph, tip), [], is_fast_forward=True)
    graph = early_or_now(read_graph, git, tip) if tip else {}
    landings = read_landings(git, graph, tip) if tip else {}
    with db.read() as connection:
        stored = commits.places(connection, history_id)
    removed = []
    for sha, place in stored.items():
        landing = landings.get(sha)
        parent = next(iter(graph[sha].parents), None) if landing else None
        if landing and place == (
            parent,
            landing.landed_at,
            landing.merged_by,
            landing.by_integration,
        ):
            del landings[sha]
        else:
            removed.append(sha)
    return _Plan(graph, landings, removed, is_fast_forward=False)


def _now_complete(db: Database, history_id: int, git: Git, is_new_tip: bool) -> list[str]:
    """Commits whose lines were unknown, and may not be now that more has been fetched."""
    with db.read() as connection:
        waiting = commits.waiting_for_objects(connection, history_id)
    present = git.sizes(oid for oids in waiting.values() for oid in oids)
    return [
        sha
        for sha, oids in waiting.items()
        if (any(oid in present for oid in oids) if oids else is_new_tip and sha not in git.shallow)
    ]


def _take_back(
    connection: Connection, history_id: int, removed: Sequence[str], completed: Sequence[str]
) -> set[int]:
    """Returns the signatures that lost a commit."""
    if completed:
        commits.mark(connection, history_id, completed, dict.fromkeys(STAGE_VERSIONS, 0))
    losers = commits.remove(connection, history_id, removed) if removed else set()
    if losers:
        signatures.forget_touches(connection, history_id, losers)
    return losers
