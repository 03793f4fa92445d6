"""The OAuth web flow's codes and tokens."""

import base64
import hashlib
import secrets
from urllib.parse import urlencode

from tests.support.standin import auth
from tests.support.standin.messages import ApiError, not_found, redirect, route

CODE_SECONDS = 600


def approve(github, user, query):
    owner = github.app.owner
    if not (github.app.public or user is owner or user in owner.members):
        raise not_found()
    code = secrets.token_hex(10)
    target = callback(github, query)
    github.codes["oauth", code] = user, query, github.now + CODE_SECONDS
    return redirect(target, code=code, state=query.get("state"))


def callback(github, query):
    if query.get("client_id") != github.app.client_id:
        raise not_found()
    allowed = github.app.callback_urls
    target = query.get("redirect_uri") or allowed[0]
    if allowed is not None and target not in allowed:
        raise ApiError(400, "The redirect_uri is not associated with this application.")
    return target


def access_token(github, request):
    """Every answer has the status 200, refusals too."""
    answer = _grant(github, request.form)
    return answer if request.headers.get("Accept") == "application/json" else urlencode(answer)


def _grant(github, form):
    app = github.app
    if (form.get("client_id"), form.get("client_secret")) != (app.client_id, app.client_secret):
        return _refusal("incorrect_client_credentials")
    if form.get("grant_type") == "refresh_token":
        spent = auth.live_token(github, form.get("refresh_token"))
        if not spent or spent.kind != "ghr":
            return _refusal("bad_refresh_token")
        del github.tokens[spent.value]
        github.tokens.pop(spent.refreshes.value, None)
        return _tokens(github, spent.user)
    user, asked, expires_at = github.codes.pop(("oauth", form.get("code")), (None, {}, 0))
    digest = hashlib.sha256(form.get("code_verifier", "").encode()).digest()
    proof = base64.urlsafe_b64encode(digest).decode().rstrip("=")
    if expires_at < github.now or asked.get("code_challenge", proof) != proof:
        return _refusal("bad_verification_code")
    if form.get("redirect_uri") not in (None, asked.get("redirect_uri")):
        return _refusal("redirect_uri_mismatch")
    return _tokens(github, user)


def _tokens(github, user):
    access = auth.issue(github, "ghu", user=user)
    answer = {"access_token": access.value, "token_type": "bearer", "scope": ""}
    if not github.app.tokens_expire:
        access.expires_at = float("inf")
        return answer
    return {
        **answer,
        "expires_in": auth.LIFETIMES["ghu"],
        "refresh_token": auth.issue(github, "ghr", user=user, refreshes=access).value,
        "refresh_token_expires_in": auth.LIFETIMES["ghr"],
    }


def _refusal(error):
    return {"error": error, "error_description": error.replace("_", " ")}


ROUTES = [route("POST", "/login/oauth/access_token", access_token)]
