"""Whether a text says that its work answers a security advisory."""

import re

_ADVISORY = r"\b(?:CVE-\d{4}-\d{4,7}|GHSA(?:-[0-9a-z]{4}){3})\b"
_ANYWHERE = re.compile(_ADVISORY, re.I)
_AS_A_REFERENCE = re.compile(
    r"^(?:[-*] )?(?:(?:fix|clos|resolv|address|ref|securit|advisor|cve|http).{0,120}?)?"
    + _ADVISORY,
    re.I | re.M,
)
_SHORT = 2000  # characters. A longer text may cite an advisory as background.


def without_advisories(text: str) -> str:
    return _ANYWHERE.sub("", text)


def cites_an_advisory(text: str) -> bool:
    lowered = text.lower()
    if "cve-" not in lowered and "ghsa-" not in lowered:
        return False
    return bool((_ANYWHERE if len(text) <= _SHORT else _AS_A_REFERENCE).search(text))
