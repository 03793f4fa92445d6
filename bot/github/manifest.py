"""What the App needs from GitHub, and registering it from a manifest that says so."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote

from bot.github import payloads, transport
from bot.github.host import Host

PERMISSIONS = {"metadata": "read", "contents": "read", "issues": "write", "pull_requests": "write"}
GIST_PERMISSION = {"gists": "write"}
# GitHub sends the installation and authorization events unasked, and refuses them in this list.
EVENTS = ("issue_comment", "pull_request", "pull_request_review", "push", "repository")

_LEVELS = ("read", "write", "admin")


@dataclass(frozen=True)
class AppCredentials:
    app_id: str
    private_key: str = field(repr=False)
    webhook_secret: str = field(repr=False)
    client_id: str | None = None
    client_secret: str | None = field(default=None, repr=False)
    public_url: str | None = None  # where the App was registered, if Byline registered it


def build_manifest(name: str, public_url: str, origin: str, *, gists: bool) -> dict[str, object]:
    """`origin` is where the operator's browser has Byline open, which may be their own machine."""
    return {
        "name": name,
        "description": "Contributor profiles and monthly summaries, from the repository's history.",
        "url": public_url,
        "hook_attributes": {"url": f"{public_url}/webhook", "active": True},
        "redirect_url": f"{origin}/setup/registered",
        "callback_urls": [f"{public_url}/sign-in/callback"],
        "setup_url": f"{origin}/setup/installed",
        "public": False,
        "default_permissions": PERMISSIONS | (GIST_PERMISSION if gists else {}),
        "default_events": list(EVENTS),
    }


def convert_manifest(host: Host, code: str) -> AppCredentials:
    """Trades the code from GitHub's redirect for the new App's credentials. It works once."""
    path = "/app-manifests/{}/conversions"
    reply = transport.send(
        host.api_url, "POST", path.format(quote(code, safe="")), shown_as=path.format("CODE")
    )
    return _new_app(reply.data)


def missing_permissions(granted: Mapping[str, str]) -> dict[str, str]:
    return {
        name: level
        for name, level in PERMISSIONS.items()
        if granted.get(name) not in _LEVELS[_LEVELS.index(level) :]
    }


@payloads.reader
def _new_app(data: payloads.Json) -> AppCredentials:
    return AppCredentials(
        app_id=str(payloads.number(data["id"])),
        private_key=payloads.text(data["pem"]),
        webhook_secret=payloads.text(data["webhook_secret"]),
        client_id=payloads.text(data["client_id"]),
        client_secret=payloads.text(data["client_secret"]),
    )
