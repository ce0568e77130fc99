"""Google, Entra ID and Keycloak, each played by a provider on loopback that sends the claims that it documents."""

import json
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest
from joserfc import jwt
from joserfc.jwk import ECKey

from reader_service.identity.groups import MOST_MAPPED_GROUPS
from tests.reader_service.identity.people import PEOPLE
from tests.reader_service.services import serving
from tests.workspaces import make_workspace, set_environment

pytestmark = pytest.mark.slow

GROUP_ID = "5f1c2a9e-77b0-4d3e-9a41-0c6be2d8f713"
CONFIG = f"""
[oidc]
issuer = "ISSUER"
client_id = "pressmark"
emails = {{ "*@example.org" = ["read"], "guest@example.net" = ["read"], "v@example.net" = ["guest", "admin"] }}
[oidc.groups]
staff = ["read"]
"/a/editors" = ["read", "write"]
"{GROUP_ID.upper()}" = ["read", "write"]
"""
SECRET, CODE, ACCESS_TOKEN = "the-client-secret", "the-one-time-code", "the-access-token"
VERIFIED = {"email": "ann@example.org", "email_verified": True}
OVERAGES = [{"_claim_names": {"groups": "src1"}, "_claim_sources": {"src1": {}}}, {"hasgroups": True}]


class Answers(BaseHTTPRequestHandler):
    def do_GET(self):
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body = self.server.answers[self.path]
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    do_POST = do_GET

    def log_message(self, *_):
        pass


class Provider(HTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Answers)
        self.url, self._key = f"http://127.0.0.1:{self.server_port}", ECKey.generate_key(auto_kid=True)
        endpoints = {f"{name}_endpoint": f"{self.url}/{name}" for name in ("authorization", "token", "userinfo")}
        description = {"issuer": self.url, "jwks_uri": f"{self.url}/keys", **endpoints}
        self.answers = {
            "/.well-known/openid-configuration": (200, description),
            "/keys": (200, {"keys": [self._key.as_dict(private=False)]}),
        }

    def sign_in(self, sub, claims, *, user_info=None, token=None, back=None):
        """Gives the user's grants, or else where the browser is sent, or else the status."""
        client, now = self.service.client(), int(time.time())
        asked = dict(parse_qsl(urlsplit(client.get("/login/oidc").headers["Location"]).query))
        base = {"iss": self.url, "aud": "pressmark", "sub": sub, "nonce": asked["nonce"], "iat": now, "exp": now + 600}
        signed = jwt.encode({"alg": "ES256", "kid": self._key.kid}, base | claims, self._key)
        self.answers["/token"] = token or (200, {"access_token": ACCESS_TOKEN, "id_token": signed})
        self.answers["/userinfo"] = user_info or (200, {"sub": sub})
        answer = client.get("/login/oidc/callback", params={"state": asked["state"], "code": CODE} | (back or {}))
        user = client.get("/api/identity/session").json().get("user")
        return user["grants"] if user else answer.headers.get("Location", answer.status_code)


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("no_proxy", "*")
        provider = stack.enter_context(Provider())
        threading.Thread(target=provider.serve_forever).start()
        stack.callback(provider.shutdown)
        config = CONFIG.replace("ISSUER", provider.url)
        root = make_workspace(tmp_path_factory.mktemp("ws"), {"a.md": "A"}, config=config)
        provider.service = stack.enter_context(serving(set_environment(root, PRESSMARK_OIDC_CLIENT_SECRET=SECRET)))
        yield provider


def test_at_google_a_domain_admits_only_the_accounts_that_it_manages(provider, monkeypatch, caplog):
    monkeypatch.setattr("reader_service.identity.claims.GOOGLE", provider.url)
    monkeypatch.setattr("reader_service.identity.provider.GOOGLE", provider.url)
    assert provider.sign_in("personal", VERIFIED) == []
    assert "`hd` is not its domain" in caplog.text
    assert provider.sign_in("elsewhere", VERIFIED | {"hd": "example.com"}) == []
    assert provider.sign_in("managed", VERIFIED | {"hd": "example.org", "iss": provider.url[7:]}) == ["read"]
    assert provider.sign_in("named", VERIFIED | {"email": "guest@example.net"}) == ["read"]


def test_entra_verifies_an_address_with_xms_edov_and_sends_group_ids(provider):
    address = {"email": "ann@example.org"}
    assert provider.sign_in("e", address | {"xms_edov": True}) == ["read"]
    assert provider.sign_in("e", address | {"xms_edov": False}) == provider.sign_in("e", address) == []
    assert provider.sign_in("e", {"xms_edov": True}, user_info=(200, address | {"sub": "e"})) == []
    assert provider.sign_in("e", {"groups": [GROUP_ID]}) == ["read", "write"]


@pytest.mark.parametrize("overage", OVERAGES, ids=["_claim_names", "hasgroups"])
def test_groups_that_entra_leaves_out_take_no_grant_away(provider, caplog, overage):
    name = f"many{len(overage)}"
    assert provider.sign_in(name, {"groups": [GROUP_ID]}) == ["read", "write"]
    assert "more groups than" in provider.service.client().get(provider.sign_in(name, overage)).text
    assert provider.service.accounts.named(name).grants == ("read", "write")
    assert "too many" in caplog.text
    assert provider.sign_in(f"new-{name}", overage | VERIFIED) == ["read"]
    assert "could not be checked for the grants write" in caplog.text


def test_a_keycloak_group_is_matched_by_its_whole_path(provider, caplog):
    assert provider.sign_in("k", {"groups": ["/staff"]}) == ["read"]
    assert provider.sign_in("k", {"groups": ["/a/editors"]}) == ["read", "write"]
    assert provider.sign_in("k", {"groups": ["/a/staff", "/staff/a", "/editors", "editors", "/Staff", {}]}) == []
    assert "lost the grants read, write. `groups` has ['/a/staff'," in caplog.text


def groups_after(provider, name, claims):
    assert isinstance(provider.sign_in(name, claims), list), "the sign-in succeeds"
    return provider.service.accounts.named(name).groups


def test_groups_follow_the_provider_and_those_given_by_hand_stay(provider):
    assert groups_after(provider, "g", {"groups": ["/HR", "/a/b", "Sales", "财务"]}) == ("a/b", "hr", "sales", "财务")
    provider.service.accounts.change_groups("g", add=["board", "sales"])
    assert groups_after(provider, "g", {"groups": ["hr", "board"]}) == ("board", "hr", "sales")
    provider.service.accounts.update("g", None, None, ["board", "hr", "legal"])
    assert groups_after(provider, "g", {"groups": []}) == ("board", "legal")


def test_odd_many_or_untold_groups_block_no_sign_in_and_open_nothing(provider, caplog):
    odd = ["Everyone", "CN=hr,DC=example", "x" * 65, "", "a\0b", None, "hr"]
    assert groups_after(provider, "odd", {"groups": odd}) == ("hr",)
    assert groups_after(provider, "odd", OVERAGES[0]) == ()
    assert "lost the groups hr" in caplog.text
    many = [f"g{n}" for n in range(MOST_MAPPED_GROUPS + 1)]
    assert len(groups_after(provider, "odd", {"groups": many})) == MOST_MAPPED_GROUPS
    assert f"only the first {MOST_MAPPED_GROUPS} count" in caplog.text
    assert "hr" in provider.service.accounts.change_groups("odd", add=["hr"]).groups


def test_the_provider_makes_guests_and_admins_and_may_demote_the_last(provider, caplog):
    claims = VERIFIED | {"email": "v@example.net", "preferred_username": "chief"}
    assert provider.sign_in("chief", claims) == ["guest", "admin"]
    assert provider.sign_in("chief", {}) == []
    assert "chief was the last admin" in caplog.text
    admin, chief = provider.service.user("local", "admin"), provider.service.accounts.named("chief")
    assert admin.post(f"{PEOPLE}/{chief.id}/reset-password").json()["details"] == {"reason": "no_password"}


@pytest.mark.parametrize("failure", [(500, {}), (200, "a signed answer")], ids=["status", "body"])
def test_a_failing_user_info_stops_only_a_sign_in_that_needs_it(provider, failure):
    name = f"u{failure[0]}"
    assert provider.sign_in(f"token-{name}", VERIFIED, user_info=failure) == ["read"]
    assert provider.sign_in(name, {}, user_info=failure) == 503
    told = (200, VERIFIED | {"sub": name, "preferred_username": name, "groups": ["/a/editors"]})
    assert provider.sign_in(name, {}, user_info=told) == ["read", "write"]
    assert provider.sign_in(name, VERIFIED, user_info=failure) == 503
    assert provider.sign_in(name, {"groups": ["/a/editors"]}, user_info=failure) == ["read", "write"]
    assert provider.service.accounts.named(name).email == "ann@example.org"


@pytest.mark.parametrize(
    ("claims", "options", "reason"),
    [
        ({}, {}, "matched no mapping. There is no claim `groups`. There is no claim `email`."),
        ({"email": "ann@example.org"}, {}, "not verified"),
        ({"aud": "another"}, {}, "aud"),
        ({"exp": 1}, {}, "expired"),
        ({}, {"back": {"state": "another"}}, "The state"),
        ({}, {"back": {"error": "access_denied"}}, "access_denied"),
        ({}, {"user_info": (200, {"sub": "another"})}, "another subject"),
        ({}, {"user_info": (401, {"error": ACCESS_TOKEN})}, "UserInfo failed: 401"),
        ({}, {"token": (401, {"error": "invalid_client", "error_description": SECRET + CODE})}, "invalid_client"),
        ({}, {"token": (200, {"access_token": ACCESS_TOKEN})}, "has no 'id_token'"),
    ],
)
def test_the_log_says_why_and_holds_no_secret(provider, caplog, claims, options, reason):
    provider.sign_in("logged", claims, **options)
    logged = "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("reader_service"))
    assert reason in logged
    assert not [secret for secret in (SECRET, CODE, ACCESS_TOKEN, "eyJ") if secret in logged]
