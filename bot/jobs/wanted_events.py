"""Which deliveries are worth storing. Cheap enough to ask before every acknowledgement."""

from collections.abc import Mapping
from typing import Any

_ACTIONS: Mapping[str, tuple[str, ...]] = {
    "github_app_authorization": ("revoked",),
    "installation": ("created", "deleted", "suspend", "unsuspend", "new_permissions_accepted"),
    "installation_repositories": ("added", "removed"),
    "installation_target": ("renamed",),
    "issue_comment": ("created",),
    "pull_request": ("opened", "edited", "closed", "reopened", "labeled", "unlabeled"),
    "pull_request_review": ("submitted", "edited", "dismissed"),
    "repository": (
        *("archived", "created", "deleted", "edited", "privatized"),
        *("publicized", "renamed", "transferred", "unarchived"),
    ),
}


def is_wanted(event: str, payload: Mapping[str, Any]) -> bool:
    if event == "push":
        # A payload that names no default branch gets the benefit of the doubt.
        branch = _field(payload, "repository", "default_branch")
        return branch is None or payload.get("ref") == f"refs/heads/{branch}"
    if payload.get("action") not in _ACTIONS.get(event, ()):
        return False
    if event == "issue_comment":
        body = _field(payload, "comment", "body")
        from_person = _field(payload, "sender", "type") != "Bot"
        return from_person and isinstance(body, str) and "/profile" in body.lower()
    return True


def _field(payload: Mapping[str, Any], outer: str, inner: str) -> object:
    value = payload.get(outer)
    return value.get(inner) if isinstance(value, dict) else None
