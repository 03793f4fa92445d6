"""The pages that a browser meets: authorizing, registering an App, and installing it.

Each has one form that posts to its own address, acting as `github.browser_user`.
"""

import json
import re
import secrets
from html import escape
from urllib.parse import urlsplit

from tests.support.standin.accounts import App, Installation
from tests.support.standin.api import oauth
from tests.support.standin.messages import ApiError, Response, not_found, redirect, route

MANIFEST_SECONDS = 3600
LONGEST_APP_NAME = 34
EVENT_NEEDS = {
    "issue_comment": "issues",
    "pull_request": "pull_requests",
    "pull_request_review": "pull_requests",
    "push": "contents",
    "repository": "metadata",
}


def ask_to_authorize(github, request):
    oauth.callback(github, request.query)
    cancel = '<button name="cancel" value="1">Cancel</button>'
    return _page(f"Authorize {github.app.name}", "Authorize", cancel)


def authorize(github, request):
    if "cancel" in request.form:
        target = oauth.callback(github, request.query)
        return redirect(target, error="access_denied", state=request.query.get("state"))
    return oauth.approve(github, _signed_in(github), request.query)


def register(github, request, organization=None):
    text = request.form.get("manifest", "{}")
    manifest = _checked(json.loads(text))
    if "confirmed" not in request.form:
        fields = f'<input type="hidden" name="manifest" value="{escape(text)}">'
        return _page("Register a GitHub App", "Create GitHub App", fields)
    slug = re.sub(r"[^a-z0-9]+", "-", manifest["name"].lower()).strip("-")
    github.app = App(
        id=github.app.id + 1,
        owner=github.owner(organization) if organization else _signed_in(github),
        bot=github.user(f"{slug}[bot]"),
        name=manifest["name"],
        permissions=manifest.get("default_permissions", {}),
        events=manifest.get("default_events", []),
        hook_url=manifest["hook_attributes"]["url"],
        callback_urls=manifest.get("callback_urls", []),
        setup_url=manifest.get("setup_url"),
        public=manifest.get("public", False),
    )
    if not callable(github.webhooks.target):
        github.deliver_to(github.app.hook_url)
    code = secrets.token_hex(20)
    github.codes["manifest", code] = github.now + MANIFEST_SECONDS
    return redirect(manifest["redirect_url"], code=code, state=request.query.get("state"))


def ask_to_install(github, request, slug):
    if slug != github.app.slug:
        raise not_found()
    return _page(f"Install {github.app.name}", "Install")


def install(github, request, slug):
    """On all the repositories of the App's owner."""
    owner = github.app.owner
    owned = [each for each in github.repositories if each.owner is owner and not each.deleted]
    installation = Installation(github, owner, owned)
    github.installations.append(installation)
    installation.announce("created", by_api=True)
    if not github.app.setup_url:
        return _page("Installed", "Done")
    return redirect(github.app.setup_url, installation_id=installation.id, setup_action="install")


def _checked(manifest):
    hook = urlsplit(manifest.get("hook_attributes", {}).get("url", ""))
    granted = manifest.get("default_permissions", {})
    events = manifest.get("default_events", [])
    problems = {
        "url is missing": "url" not in manifest,
        "name is too long": len(manifest.get("name", "")) > LONGEST_APP_NAME,
        "the hook is not reachable": hook.hostname in (None, "localhost"),
        "an event is not allowed": any(EVENT_NEEDS.get(name) not in granted for name in events),
    }
    if found := [problem for problem, applies in problems.items() if applies]:
        raise ApiError(422, f"Invalid GitHub App configuration: {', '.join(found)}")
    return manifest


def _signed_in(github):
    people = (each for each in github.users if each.type == "User")
    return github.browser_user or next(people, None) or github.user("operator")


def _page(title, button, fields=""):
    return Response(
        200,
        f'<!doctype html><html lang="en"><title>{escape(title)}</title>'
        f'<link rel="icon" href="data:,"><main><h1>{escape(title)}</h1><form method="post">'
        f'<button name="confirmed" value="1">{button}</button>{fields}</form></main></html>',
    )


ROUTES = [
    route("GET", "/login/oauth/authorize", ask_to_authorize),
    route("POST", "/login/oauth/authorize", authorize),
    route("POST", "/settings/apps/new", register),
    route("POST", "/organizations/<organization>/settings/apps/new", register),
    route("GET", "/github-apps/<slug>/installations/new", ask_to_install),
    route("POST", "/github-apps/<slug>/installations/new", install),
]
