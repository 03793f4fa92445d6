"""What is stored of each commit's message and landing.

After a change to what this finds, raise `histories.FACTS_VERSION`, so that stored rows follow.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from bot.analysis.dates import is_misdated
from bot.analysis.facts import PullRequest
from bot.analysis.integration import is_integration
from bot.analysis.landing import Landing, Merge, Node, find_landings
from bot.analysis.messages import Signature, is_catch_up, pull_of_merge
from bot.git.log import read_commits
from bot.git.objects import Git
from bot.indexing.commit_messages import Message
from bot.store import commits, signatures

# Each batch is one transaction, short enough that a webhook never waits long behind it.
BATCH = 2000


def read_landings(git: Git, graph: Mapping[str, Node], tip: str) -> dict[str, Landing]:
    merges = {}
    for merge in read_commits(git, (sha for sha, node in graph.items() if len(node.parents) > 1)):
        pull = pull_of_merge(merge)
        merges[merge.sha] = Merge(
            pull,
            is_catch_up=not pull and is_catch_up(merge),
            is_integration=is_integration(merge, pull.title if pull else ""),
        )
    return find_landings(graph, tip, merges, git.shallow)


def rows_of(
    batch: Sequence[Message], landings: Mapping[str, Landing]
) -> tuple[list[dict[str, Any]], dict[int, Signature]]:
    """The commits' rows, and by id the signatures that those refer to."""
    ids: dict[Signature, int] = {}
    rows = []
    for message in batch:
        commit, signature, reference = message.commit, message.signature, message.reference
        landing, misdated = landings[commit.sha], is_misdated(commit)
        pull = landing.pull
        if message.pull and not landing.is_imported:
            pull = PullRequest(message.pull)
        if signature not in ids:
            ids[signature] = signatures.id_of(signature)
        rows.append(
            {
                "sha": commit.sha,
                "parent": commit.parent,
                "signature_id": ids[signature],
                "authored_at": commit.committed_at if misdated else commit.authored_at,
                "is_misdated": misdated,
                "committed_at": commit.committed_at,
                "landed_at": landing.landed_at,
                "merged_by": landing.merged_by,
                "by_integration": landing.by_integration,
                "named_pull": pull.number if pull else None,
                "named_title": pull.title if pull else "",
                "is_revert": False,  # until it is linked
                "reference": commits.encode(reference) if reference else None,
                "subject": commit.subject,
                "body": commit.body,
            }
        )
    return rows, {key: signature for signature, key in ids.items()}
