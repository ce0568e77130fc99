"""Makes and hashes what proves who someone is. The database holds only hashes."""

import hashlib
import hmac
import secrets
import threading
import unicodedata
from functools import cache

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

_hasher = PasswordHasher()
_hashing = threading.Semaphore(2)
"""At most two hashes run at once; each uses 64 MB."""


def new_secret(prefix: str = "") -> str:
    return prefix + secrets.token_urlsafe(32)


def secret_hash(secret: str) -> str:
    """A fast hash is enough for 256 random bits."""
    return hashlib.sha256(secret.encode()).hexdigest()


def csrf_token(sign_in: str) -> str:
    """Bound to one sign-in, and no clue to its secret."""
    return hmac.digest(sign_in.encode(), b"csrf", "sha256").hex()


def hash_password(password: str) -> str:
    with _hashing:
        return _hasher.hash(_as_typed(password))


def password_matches(stored: str | None, password: str) -> bool:
    """Takes as long without a stored hash, so that the time does not tell which names exist."""
    against = stored or _decoy()
    try:
        with _hashing:
            return _hasher.verify(against, _as_typed(password)) and stored is not None
    except (VerificationError, InvalidHashError):
        return False


def _as_typed(password: str) -> bytes:
    """Keyboards differ in how they compose an accented letter."""
    return unicodedata.normalize("NFC", password).encode(errors="surrogatepass")


@cache
def _decoy() -> str:
    return hash_password(new_secret())
