"""GitHub's OAuth web flow, by which a person signs in and lets the App act for them."""

import base64
import hashlib
from dataclasses import dataclass, field

from bot.github.errors import Refusal, RefusedError
from bot.github.host import Host
from bot.github.session import Session
from bot.github.values import decode

_SPENT = ("bad_refresh_token", "bad_verification_code")


@dataclass(frozen=True)
class Grant:
    """An App that opts out of expiry gets no lifetime and no refresh token."""

    access_token: str = field(repr=False)
    expires_in: int | None = None
    refresh_token: str | None = field(default=None, repr=False)


@dataclass(frozen=True)
class OAuthClient:
    """PyGithub's ApplicationOAuth sends no PKCE challenge, and asks the API's host on ghe.com."""

    host: Host
    client_id: str
    client_secret: str = field(repr=False)

    def authorize_url(self, redirect_uri: str, state: str, verifier: str) -> str:
        """`verifier` is the PKCE secret: a stolen code is useless without it."""
        digest = hashlib.sha256(verifier.encode()).digest()
        return self.host.web(
            "/login/oauth/authorize",
            client_id=self.client_id,
            redirect_uri=redirect_uri,
            state=state,
            code_challenge=base64.urlsafe_b64encode(digest).decode().rstrip("="),
            code_challenge_method="S256",
        )

    def exchange(self, code: str, redirect_uri: str, verifier: str) -> Grant:
        return self._ask(code=code, redirect_uri=redirect_uri, code_verifier=verifier)

    def refresh(self, refresh_token: str) -> Grant:
        """Ends both old tokens. BAD_CREDENTIALS means that the person must sign in again."""
        return self._ask(grant_type="refresh_token", refresh_token=refresh_token)

    def _ask(self, **fields: str) -> Grant:
        _, answer = Session(self.host.web_url).requestJsonAndCheck(
            "POST",
            "/login/oauth/access_token",
            headers={"Accept": "application/json"},
            input={"client_id": self.client_id, "client_secret": self.client_secret, **fields},
        )
        # A refusal comes with the status 200.
        if isinstance(answer, dict) and (error := answer.get("error")):
            reason = Refusal.BAD_CREDENTIALS if error in _SPENT else Refusal.INVALID
            message = f"GitHub refused the sign-in: {answer.get('error_description') or error}"
            raise RefusedError(message, reason, status=200)
        return decode(Grant, answer, "grant")
