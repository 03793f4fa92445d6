"""Turns a webhook's payload into a job, for the receiver and for `byline replay`."""

from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

from bot.analysis.releases import parse_tag
from bot.errors import InputError
from bot.jobs.jobs import Job, Queue

EVENT = "event"
MAX_BODY_BYTES = 25 * 2**20
MAX_DEPTH = 64

_TOO_DEEP = f"The payload is nested more than {MAX_DEPTH} levels deep."
# A push is only a reason to fetch, and these hold addresses and most of its bytes.
_UNUSED_IN_A_PUSH = ("commits", "head_commit", "pusher")
_MAX_ID = 2**63 - 1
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


def parse_payload(body: bytes) -> dict[str, Any]:
    try:
        payload = msgspec.json.decode(body, type=dict[str, Any])
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise InputError(f"The payload is not a JSON object: {error}.") from None
    if body.count(b"{") + body.count(b"[") > MAX_DEPTH:
        _check_depth(payload.values(), 1)
    return payload


def job_for(guid: str, event: str, payload: dict[str, Any]) -> Job | None:
    """The job that handles a delivery. None for an event that Byline has no use for."""
    if not _is_wanted(event, payload):
        return None
    if event == "push":
        payload = {name: part for name, part in payload.items() if name not in _UNUSED_IN_A_PUSH}
    stored = {"event": event, "payload": payload}
    installation_id = _installation_id(payload)
    if event == "issue_comment":
        return Job(EVENT, guid, stored, Queue.COMMANDS, installation_id=installation_id)
    # The lock keeps an installation's events in the order of their arrival.
    return Job(EVENT, guid, stored, Queue.EVENTS, f"events:{installation_id}", installation_id)


def _is_wanted(event: str, payload: dict[str, Any]) -> bool:
    """Asked before each acknowledgement, so it decodes nothing: the job reports a wrong shape."""
    if event != "push" and payload.get("action") not in _ACTIONS.get(event, ()):
        return False
    match event, payload:
        case "push", {"ref": str(ref)} if ref.startswith("refs/tags/"):
            return parse_tag(ref.removeprefix("refs/tags/")) is not None
        case "push", {"repository": {"default_branch": str(branch)}}:
            return payload.get("ref") == f"refs/heads/{branch}"
        case "issue_comment", {"sender": {"type": "Bot"}}:
            return False
        case "issue_comment", {"comment": {"body": str(body)}}:
            return "/profile" in body.lower()
    return event != "issue_comment"


def _installation_id(payload: dict[str, Any]) -> int | None:
    match payload:
        case {"installation": {"id": int(number)}} if 0 <= number <= _MAX_ID:
            return number
    return None


def _check_depth(values: Iterable[Any], depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(_TOO_DEEP)
    for value in values:
        if type(value) is dict:
            _check_depth(value.values(), depth + 1)
        elif type(value) is list:
            _check_depth(value, depth + 1)
