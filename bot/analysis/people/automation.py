"""Telling bots and coding agents from people."""

import re

from bot.analysis.assistants import assistant_signing
from bot.analysis.facts import Identity
from bot.analysis.people.addresses import noreply_account

# Whole words or endings only: people's names and addresses contain "bot" and "service" too.
_BOT_NAME = re.compile(
    r"""\[bot\]|(?:^|[\s_.-])(?:ro)?bot(?:$|[\s_.-])|[a-z]{2}bot\d*$
      |^git(?:hub|lab)[\s_-]|^generatedunixname\d+$|(?:^|[\s_-])(?:automation|automaton)$
      |[\s_-](?:ci|service\ account|machine\ user)$
      |^(?:actions-user|bors|ci|copilot|crowdin|cursor\ agent|github|greenkeeper|jenkins
          |manus\ agent|pre-commit-ci|renovate|semantic-release|snyk|transifex|travis|weblate
          |hosted\ weblate|tensorflower\ gardener|a\.\ unique\ tensorflower)$""",
    re.VERBOSE,
)
_SURNAME_IN_BOT = re.compile(
    r"(?:talbot|abbot|cabot|chabot|[js]abot|ribot|thibot|turbot|barbot|garbot|lebot|\ble bot"
    r"|\bde bot|\bvan der bot|thiebot|herbot|corbot|sobot|chebot)\d*$"
)
_BOT_ADDRESS = re.compile(
    r"\[bot\]@|^(?:bot|robot|generatedunixname\d+|noreply\+\d+|actions?|github-actions)@|[+-](?:ro)?bot@"
)


def automation_named(identity: Identity) -> str | None:
    """The name to list it under, or None for a person."""
    if tool := assistant_signing(identity):
        return tool
    email = identity.email.lower()
    if _is_bot_name(identity.name) or _BOT_ADDRESS.search(email):
        return identity.name
    login = (noreply_account(email) or (None, ""))[1]
    return identity.name if login.endswith("-bot") else None


def _is_bot_name(name: str) -> bool:
    name = name.casefold()
    return bool(_BOT_NAME.search(name)) and not _SURNAME_IN_BOT.search(name)
