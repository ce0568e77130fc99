"""An OpenID Connect provider: the code flow with PKCE, state and nonce."""

import hmac
import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import requests
from authlib.common.errors import AuthlibBaseError
from authlib.integrations.requests_client import OAuth2Session
from authlib.oidc.core import CodeIDToken
from joserfc import jwt
from joserfc.errors import JoseError
from joserfc.jwk import KeySet

from reader_service.errors import ServiceError
from site_builder.source.config import Oidc, is_secure_address

_SECONDS = 10
_CLOCK_LEEWAY_SECONDS = 120
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Attempt:
    """One try at signing in. All of it follows from a secret in the browser's cookie, so any replica can finish it."""

    secret: str = field(repr=False)
    redirect_uri: str

    def derived(self, purpose: str) -> str:
        return hmac.digest(self.secret.encode(), purpose.encode(), "sha256").hex()


@dataclass(frozen=True)
class Provider:
    """Its description and keys are fetched for each sign-in, so an outage or a new key needs no restart."""

    settings: Oidc
    client_secret: str = field(repr=False)

    def authorization_url(self, attempt: Attempt) -> str:
        with _talking():
            description = self.description()
            url, _ = self._client(attempt, description).create_authorization_url(
                description["authorization_endpoint"],
                state=attempt.derived("state"),
                nonce=attempt.derived("nonce"),
                code_verifier=attempt.derived("verifier"),
            )
        return str(url)

    def claims(self, attempt: Attempt, state: str, code: str) -> dict[str, Any]:
        """Of the person who came back with this state and code."""
        if not (attempt.secret and code and hmac.compare_digest(state.encode(), attempt.derived("state").encode())):
            raise _refusal()
        with _talking():
            description = self.description()
            with self._client(attempt, description) as client:
                token = client.fetch_token(
                    description["token_endpoint"], code=code, code_verifier=attempt.derived("verifier")
                )
            claims = self._verified(token, attempt, _fetch(description["jwks_uri"]))
            # Some providers give the address and the groups only when asked.
            if is_secure_address(endpoint := description.get("userinfo_endpoint", "")):
                told = _fetch(endpoint, {"Authorization": f"Bearer {token['access_token']}"})
                return _merged(claims, told)
            return claims

    def description(self) -> dict[str, Any]:
        with _talking():
            found = _fetch(f"{self.settings.issuer.rstrip('/')}/.well-known/openid-configuration")
            if str(found["issuer"]).rstrip("/") != self.settings.issuer.rstrip("/"):
                raise ValueError(f"it calls itself {found['issuer']}")
            if not all(is_secure_address(found[name]) for name in _ENDPOINTS):
                raise ValueError("it has an endpoint without HTTPS")
            return found

    def _client(self, attempt: Attempt, description: Mapping[str, Any]) -> Any:
        methods = description.get("token_endpoint_auth_methods_supported", ["client_secret_basic"])
        return OAuth2Session(
            self.settings.client_id,
            self.client_secret,
            token_endpoint_auth_method="client_secret_basic"
            if "client_secret_basic" in methods
            else "client_secret_post",
            scope=" ".join(dict.fromkeys(["openid", *self.settings.scopes])),
            redirect_uri=attempt.redirect_uri,
            code_challenge_method="S256",
            default_timeout=_SECONDS,
        )

    def _verified(self, token: Mapping[str, Any], attempt: Attempt, keys: Any) -> dict[str, Any]:
        decoded = jwt.decode(token["id_token"], KeySet.import_key_set(keys), _ALGORITHMS)
        issuer = self.settings.issuer.rstrip("/")
        options: Any = {
            "iss": {"essential": True, "values": [issuer, f"{issuer}/"]},
            "aud": {"essential": True, "value": self.settings.client_id},
        }
        expected = {"nonce": attempt.derived("nonce"), "client_id": self.settings.client_id}
        claims = CodeIDToken(
            decoded.claims, decoded.header, options, expected | {"access_token": token["access_token"]}
        )
        claims.validate(leeway=_CLOCK_LEEWAY_SECONDS)
        return dict(claims)


def _merged(signed: dict[str, Any], told: dict[str, Any]) -> dict[str, Any]:
    if told.get("sub") != signed["sub"]:
        raise _refusal()
    # Whether an address is verified must come from where the address does.
    if "email" not in signed:
        signed.pop("email_verified", None)
    elif signed["email"] != told.get("email"):
        told.pop("email_verified", None)
    return told | signed


def _fetch(url: str, headers: Mapping[str, str] | None = None) -> dict[str, Any]:
    answer = requests.get(url, headers=headers, timeout=_SECONDS)
    answer.raise_for_status()
    return dict(answer.json())


def _refusal() -> ServiceError:
    return ServiceError("unauthenticated", "The provider did not confirm who you are. Try again.")


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except (AuthlibBaseError, JoseError) as problem:
        _log.warning("The identity provider's answer was refused: %s", problem.error)
        raise _refusal() from problem
    except (requests.RequestException, KeyError, TypeError, ValueError) as problem:
        _log.error("The identity provider failed: %r", problem)
        raise ServiceError("unavailable", "The identity provider cannot be reached. Try again shortly.") from problem
