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

from reader_service.identity.attempts import Attempt, error_code, refusal, unavailable
from reader_service.identity.claims import GOOGLE, VERIFICATIONS, Claims
from site_builder.source.config import Oidc, is_secure_address

_SECONDS = 10
_CLOCK_LEEWAY_SECONDS = 120
_ALGORITHMS = [f"{family}{bits}" for family in ("RS", "PS", "ES") for bits in (256, 384, 512)]
_ENDPOINTS = ("authorization_endpoint", "token_endpoint", "jwks_uri")
_FAILURES = (requests.RequestException, KeyError, TypeError, ValueError)
_log = logging.getLogger(__name__)


class _Misdescribed(ValueError):
    """The provider's description of itself cannot be used."""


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

    def claims(self, attempt: Attempt, state: str, code: str) -> Claims:
        """Of the person who came back with this state and code."""
        if not attempt.secret:
            raise refusal("The browser sent no cookie of the attempt. It took too long, or began at another address.")
        if not hmac.compare_digest(state.encode(), attempt.derived("state").encode()):
            raise refusal("The state is not that of this browser's last attempt.")
        if not code:
            raise refusal("The provider sent no code.")
        with _talking():
            description = self.description()
            with self._client(attempt, description) as client:
                token = client.fetch_token(
                    description["token_endpoint"], code=code, code_verifier=attempt.derived("verifier")
                )
            claims = self._verified(token, attempt, _fetch(description["jwks_uri"]))
            endpoint = description.get("userinfo_endpoint") or ""
            if not is_secure_address(endpoint):
                return Claims(claims, self.settings)
        try:
            # Some providers give the address and the groups only when asked.
            told = _fetch(endpoint, {"Authorization": f"Bearer {token['access_token']}"})
        except _FAILURES as problem:
            _log.warning("The identity provider's UserInfo failed: %s", _cause(problem))
            return Claims(claims, self.settings, user_info_failed=True)
        return Claims(_merged(claims, told), self.settings)

    def description(self) -> dict[str, Any]:
        with _talking():
            found = _fetch(f"{self.settings.issuer.rstrip('/')}/.well-known/openid-configuration")
            if str(found["issuer"]).rstrip("/") != self.settings.issuer.rstrip("/"):
                raise _Misdescribed(f"it calls itself {found['issuer']}")
            if not all(is_secure_address(found[name]) for name in _ENDPOINTS):
                raise _Misdescribed("it has an endpoint without HTTPS")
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
        # Google documents its name both with and without the scheme.
        names = [issuer, f"{issuer}/", *([issuer.partition("://")[2]] if issuer == GOOGLE else [])]
        options: Any = {
            "iss": {"essential": True, "values": names},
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
        raise refusal("UserInfo is about another subject than the ID token.")
    # Whether an address is verified must come from where the address does.
    for name in VERIFICATIONS:
        if "email" not in signed:
            signed.pop(name, None)
        elif signed["email"] != told.get("email"):
            told.pop(name, None)
    return told | signed


def _fetch(url: str, headers: Mapping[str, str] | None = None) -> dict[str, Any]:
    answer = requests.get(url, headers=headers, timeout=_SECONDS)
    answer.raise_for_status()
    return dict(answer.json())


def _cause(problem: Exception) -> str:
    """The text of any other error may quote a header, and so a token."""
    is_safe = isinstance(problem, requests.HTTPError | requests.ConnectionError | requests.Timeout | _Misdescribed)
    if isinstance(problem, KeyError):
        return f"its answer has no {problem}"
    return str(problem) if is_safe else type(problem).__name__


@contextmanager
def _talking() -> Iterator[None]:
    try:
        yield
    except JoseError as problem:
        raise refusal(f"The ID token is not valid: {problem}") from problem
    except AuthlibBaseError as problem:
        raise refusal(f"The provider answered the code with {error_code(problem.error)}.") from problem
    except _FAILURES as problem:
        raise unavailable(_cause(problem)) from problem
