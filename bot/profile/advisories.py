"""The security advisories that a change names."""

import re

from bot.analysis.changes import Change

_MOST = 10
_ADVISORY = re.compile(r"\b(?:CVE-\d{4}-\d{4,7}|GHSA(?:-[0-9a-z]{4}){3})\b", re.IGNORECASE)


def advisories_of(change: Change) -> tuple[str, ...]:
    """The CVE and GHSA ids in its message, changelog entries and pull request, as first named."""
    commit, pull = change.commit, change.pull
    texts = (commit.subject, commit.body, *commit.changelog, pull.description if pull else "")
    text = "\n".join(texts).lower()
    if "cve-" not in text and "ghsa-" not in text:
        return ()
    found = (name.partition("-") for name in _ADVISORY.findall(text))
    return tuple(dict.fromkeys(f"{scheme.upper()}-{rest}" for scheme, _, rest in found))[:_MOST]
