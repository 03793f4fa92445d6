"""Telling bots and coding agents from people."""

import re

from bot.analysis.assistants import assistant_signing
from bot.analysis.facts import Identity
from bot.analysis.people.addresses import noreply_account

# Whole words or endings only: people's names and addresses contain "bot" and "service" too.
_BOT_NAME = re.compile(
    r"""\[bot\]|(?:^|[\s_.-])(?<!\ le\ )(?<!\ de\ )(?<!\ der\ )(?:ro)?bot(?:$|[\s_.-])
      |(?-i:[a-z]Bot)\d*$|(?:merge|release|build|deploy|update|depend.|lint|test|auto|sync)bot\d*$
      |^git(?:hub|lab)[\s_-]|^generatedunixname\d+$|(?:^|[\s_-])(?:automation|automaton)$
      |(?:[_-]ci|\ (?-i:CI)|[\s_-]service\ account|[\s_-]machine\ user)$
      |^(?:actions-user|bors|ci|copilot|crowdin|cursor\ agent|github|greenkeeper|manus\ agent
          |pre-commit-ci|renovate|semantic-release|snyk|transifex|(?:hosted\ )?weblate
          |tensorflower\ gardener|a\.\ unique\ tensorflower)$""",
    re.VERBOSE | re.IGNORECASE,
)
# One word, as in "kernelbot", unless it is a login made of a surname.
_BOT_HANDLE = re.compile(r"[a-z0-9]{2,}bot\d*")
_SURNAME_IN_BOT = re.compile(r"(?:tal|ab|[cjrs]a|cha|ri|thi|tur|[bg]ar|cor|lam|\ble)bot\d*$")
# People have these names too, so the address must agree.
_BOT_OR_PERSON = re.compile(
    r"(?:jenkins|travis) <(?:jenkins|ci|builds?|no-?reply|[^@]*@.*travis-ci)\b"
)
_BOT_ADDRESS = re.compile(
    r"\[bot\]@|^(?:bot|robot|generatedunixname\d+|noreply\+\d+|actions?|github-actions)@|[+-](?:ro)?bot@"
)


def automation_named(identity: Identity) -> str | None:
    """The name to list it under, or None for a person."""
    if tool := assistant_signing(identity):
        return tool
    email = identity.email.lower()
    signer = f"{identity.name.casefold()} <{email}>"
    if _is_bot_name(identity.name) or _BOT_ADDRESS.search(email) or _BOT_OR_PERSON.match(signer):
        return identity.name
    login = (noreply_account(email) or (None, ""))[1]
    return identity.name if login.endswith("-bot") else None


def _is_bot_name(name: str) -> bool:
    handle = name.casefold()
    is_handle = _BOT_HANDLE.fullmatch(handle) and not _SURNAME_IN_BOT.search(handle)
    return bool(is_handle or _BOT_NAME.search(name))
