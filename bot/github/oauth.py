"""GitHub's OAuth web flow, by which a person signs in and lets the App act for them."""

import base64
import hashlib
from dataclasses import dataclass, field

from bot.github import payloads, transport
from bot.github.errors import Refusal, RefusedError
from bot.github.host import Host

_SPENT = ("bad_refresh_token", "bad_verification_code")


@dataclass(frozen=True)
class Grant:
    """An App that opts out of expiry gets no lifetime and no refresh token."""

    access_token: str = field(repr=False)
    expires_in: int | None
    refresh_token: str | None = field(repr=False)


@dataclass(frozen=True)
class OAuthClient:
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
        reply = transport.send(
            self.host.web_url,
            "POST",
            "/login/oauth/access_token",
            body={"client_id": self.client_id, "client_secret": self.client_secret, **fields},
            accept="application/json",
        )
        return _grant(reply.data)


@payloads.reader
def _grant(data: payloads.Json) -> Grant:
    # A refusal comes with the status 200.
    if error := data.get("error"):
        reason = Refusal.BAD_CREDENTIALS if error in _SPENT else Refusal.INVALID
        message = f"GitHub refused the sign-in: {data.get('error_description') or error}"
        raise RefusedError(message, reason, status=200)
    lifetime = data.get("expires_in")
    return Grant(
        payloads.text(data["access_token"]),
        int(lifetime) if lifetime else None,
        payloads.text(data.get("refresh_token")) or None,
    )
