"""Byline as a GitHub App: its JWT, its installations' tokens and its webhook."""

import threading
import time
from collections.abc import Iterator
from functools import cached_property, lru_cache

import jwt
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key
from msgspec import Struct

from bot import clock
from bot.github import payloads, transport
from bot.github.errors import NotFoundError, Refusal, RefusedError
from bot.github.host import Host
from bot.github.installation import InstallationClient
from bot.github.meter import Meter
from bot.github.replies import Reply
from bot.github.values import AppInfo, Delivery, HookConfig, InstallationInfo

# GitHub allows ten minutes ahead. A minute to spare on each side covers a clock that drifts.
JWT_BACKDATED_SECONDS = 60
JWT_LIFETIME_SECONDS = 540


class _Token(Struct, frozen=True):
    value: str
    good_until: float  # by this machine's clock


class GitHubApp:
    """Safe to share between threads, and worth sharing: it holds the token cache."""

    def __init__(self, host: Host, app_id: int | str, private_key: str) -> None:
        self.host = host
        self.id = str(app_id)
        self._pem = private_key
        self._tokens: dict[int, _Token] = {}
        self._minting: dict[int, threading.Lock] = {}

    def describe(self) -> AppInfo:
        return payloads.app(self._send("GET", "/app").data)

    @cached_property
    def slug(self) -> str:
        return self.describe().slug

    def installations(self) -> list[InstallationInfo]:
        found = transport.pages(lambda query: self._send("GET", "/app/installations", query))
        return [payloads.installation(item) for item in found if item.get("account")]

    def installation_info(self, installation_id: int) -> InstallationInfo:
        return payloads.installation(
            self._send("GET", f"/app/installations/{installation_id}").data
        )

    def installation(self, installation_id: int, meter: Meter | None = None) -> InstallationClient:
        return InstallationClient(self, installation_id, meter)

    def hook_config(self) -> HookConfig:
        return payloads.hook_config(self._send("GET", "/app/hook/config").data)

    def set_webhook_secret(self, secret: str) -> None:
        self._send("PATCH", "/app/hook/config", body={"secret": secret})

    def deliveries(self, *, failed_only: bool = False) -> Iterator[Delivery]:
        """Newest first. Pages are fetched as they are read, so stop when you have enough."""
        path, wanted = "/app/hook/deliveries", {"status": "failure"} if failed_only else {}
        found = transport.pages(lambda query: self._send("GET", path, query), None, **wanted)
        return map(payloads.delivery, found)

    def redeliver(self, delivery_id: int) -> None:
        self._send("POST", f"/app/hook/deliveries/{delivery_id}/attempts")

    def token(self, installation_id: int, *, good_for: int = 60, unlike: str | None = None) -> str:
        """A token that lasts `good_for` seconds more. `unlike` is one that GitHub turned down."""
        with self._minting.setdefault(installation_id, threading.Lock()):
            token = self._tokens.get(installation_id)
            if not token or token.value == unlike or token.good_until < clock.now() + good_for:
                self._tokens.pop(installation_id, None)
                token = self._tokens[installation_id] = self._mint(installation_id)
            return token.value

    def _mint(self, installation_id: int) -> _Token:
        path = f"/app/installations/{installation_id}/access_tokens"
        try:
            reply = self._send("POST", path)
        except NotFoundError as error:
            message = f"Installation {installation_id} no longer exists."
            raise RefusedError(message, Refusal.UNINSTALLED, status=error.status) from None
        return _installation_token(reply)

    def _send(
        self, method: str, path: str, query: transport.Query | None = None, body: object = None
    ) -> Reply:
        now = int(time.time())  # Not `clock`: a JWT is checked against the real time, in tests too.
        claims = {"iat": now - JWT_BACKDATED_SECONDS, "exp": now + JWT_LIFETIME_SECONDS}
        proof = jwt.encode({**claims, "iss": self.id}, load_key(self._pem), algorithm="RS256")
        # The App's own writes do no harm when repeated, so none is an uncertain write.
        return transport.send(
            self.host.api_url,
            method,
            path,
            authorization=f"Bearer {proof}",
            query=query,
            body=body,
            write=False,
        )


@lru_cache(maxsize=2)
def load_key(pem: str) -> RSAPrivateKey:
    """Loading checks the key, which takes far longer than signing with it."""
    try:
        key = load_pem_private_key(pem.encode(), password=None)
    except (TypeError, UnsupportedAlgorithm, ValueError):
        key = None
    if not isinstance(key, RSAPrivateKey):
        message = (
            "The App's private key is not an unencrypted RSA key in PEM form. "
            "Set GITHUB_PRIVATE_KEY_FILE to the .pem file that GitHub gave you."
        )
        raise RefusedError(message, Refusal.BAD_CREDENTIALS)
    return key


@payloads.reader
def _installation_token(reply: Reply) -> _Token:
    lifetime = payloads.timestamp(reply.data["expires_at"]) - reply.sent_at
    return _Token(payloads.text(reply.data["token"]), clock.now() + lifetime)
