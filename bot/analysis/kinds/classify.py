"""The kind of a commit: what its author declared, else what its words and files suggest."""

import re
from collections.abc import Sequence

from bot.analysis.facts import FileChange, Kind
from bot.analysis.kinds.declared import MAX_SUBJECT, declared_kind
from bot.analysis.kinds.roles import Role, role_of

VERSION = "1"

_KIND_OF_ROLE = {
    Role.TEST: Kind.TEST,
    Role.DOCS: Kind.DOCS,
    Role.CI: Kind.BUILD,
    Role.BUILD: Kind.BUILD,
}
_WORDS = (
    (Kind.CHORE, r"\b(?:typos?|lint|formatting|release)\b"),
    (Kind.FIX, r"\b(?:fix(?:e[sd]|ing)?|bug|crash|prevent|correct)\b"),
    (Kind.BUILD, r"\b(?:bump|upgrade|pin)\b"),
    (Kind.PERFORMANCE, r"\b(?:speed up|faster|optimi[sz]e)\b"),
    (Kind.REFACTOR, r"\b(?:refactor|rename|move|simplify|clean ?up|remove)\b"),
    (Kind.FEATURE, r"\b(?:add(?:s|ed)?|support|implement|introduce|enable|allow)\b"),
)


def classify(subject: str, body: str, files: Sequence[FileChange]) -> Kind:
    if declared := declared_kind(subject, body):
        return declared
    by_role = {_KIND_OF_ROLE.get(role_of(file.path)) for file in files[:200]}
    if len(by_role) == 1 and (kind := by_role.pop()):
        return kind
    words = subject[:MAX_SUBJECT].lower()
    return next((kind for kind, pattern in _WORDS if re.search(pattern, words)), Kind.CHORE)
