"""Encrypts what the database must hold and its backups must not give away."""

import base64
import hmac

from cryptography.fernet import Fernet, InvalidToken


def derive_key(secret_key: str, purpose: str) -> bytes:
    """A key for each purpose, so that none can stand in for another."""
    return hmac.digest(secret_key.encode(), f"byline: {purpose}".encode(), "sha256")


def seal(secret_key: str, purpose: str, plain: bytes) -> str:
    return _cipher(secret_key, purpose).encrypt(plain).decode()


def unseal(secret_key: str, purpose: str, sealed: str) -> bytes | None:
    """None if it was sealed with another key or for another purpose, or was altered."""
    try:
        return _cipher(secret_key, purpose).decrypt(sealed.encode())
    except InvalidToken:
        return None


def _cipher(secret_key: str, purpose: str) -> Fernet:
    return Fernet(base64.urlsafe_b64encode(derive_key(secret_key, purpose)))
