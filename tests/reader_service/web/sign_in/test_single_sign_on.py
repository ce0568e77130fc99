from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import httpx
import pytest
from oidc_provider_mock import run_server_in_thread
from playwright.sync_api import expect

from tests.reader_service.identity.people import LINK, PEOPLE
from tests.reader_service.services import API, PASSWORD, serving
from tests.reader_service.web.editor.writers import Writer
from tests.servers import free_ports
from tests.workspaces import make_workspace, set_environment

pytestmark = pytest.mark.slow

CONFIG = """
[service]
password_sign_in = false
[oidc]
issuer = "{}"
client_id = "pressmark"
groups = {{ editors = ["read", "write"], it = ["admin"] }}
emails = {{ "*@Example.org" = ["read"] }}
"""


class Provider:
    def __init__(self, stack):
        (self.port,), self._stack = free_ports(1), stack
        self.url, self.stop = f"http://localhost:{self.port}", stack.close
        self.client = httpx.Client(base_url=self.url, trust_env=False, timeout=60)

    def start(self):
        self._stack.enter_context(run_server_in_thread(self.port, require_nonce=True))

    def knows(self, subject, **claims):
        self.client.put(f"/users/{subject}", json=claims).raise_for_status()

    def callback(self, client, subject, tampered=None):
        """Begins at the service, and gives the URL that the provider sends the browser back to."""
        url = httpx.URL(client.get("/login/oidc").headers["Location"]).copy_merge_params(tampered or {})
        return self.client.post(url, data={"sub": subject}).headers["Location"]


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")  # For the mock, which is built on Authlib too.
    monkeypatch.setenv("no_proxy", "*")
    with ExitStack() as stack:
        provider = Provider(stack)
        provider.start()
        with provider.client:
            yield provider


@pytest.fixture
def service(tmp_path, provider):
    root = make_workspace(tmp_path, {"笔记 1.md": "Team words."}, config=CONFIG.format(provider.url))
    with serving(set_environment(root, PRESSMARK_OIDC_CLIENT_SECRET="secret")) as service:
        yield service


def signed_in(service, provider, subject, **claims):
    provider.knows(subject, **claims)
    client = service.client()
    client.get(provider.callback(client, subject))
    return client.get("/api/identity/session").json().get("user")


def test_a_person_signs_in_through_the_provider_and_lands_on_the_page(service, provider, browser):
    provider.knows("one", email="one@example.org", email_verified=True)
    with browser.new_context() as context:
        page, errors = context.new_page(), []
        context.route(
            "**/*", lambda r: r.continue_() if r.request.url.startswith((service.url, provider.url)) else r.abort()
        )
        page.on("console", lambda m: m.type == "error" and page.url.startswith(service.url) and errors.append(m.text))
        page.goto(f"{service.url}/workspace/docs/笔记 1.md?snapshot={service.snapshot_id}")
        assert page.locator("input[type=password]").count() == 0
        page.get_by_role("link", name="company account").click()
        page.locator("input[name=sub]:visible").fill("one")
        page.keyboard.press("Enter")
        page.get_by_text("Team words.").wait_for()
        assert (service.snapshot_id in page.url, errors) == (True, [])


def test_an_editor_signs_in_again_in_another_tab_and_only_as_the_same_user(service, provider, browser):
    def sign_in(page, subject):
        page.locator("input[name=sub]:visible").fill(subject)
        page.keyboard.press("Enter")
        page.wait_for_url(f"{service.url}/workspace/**")

    def come_back_as(subject):
        with context.expect_page() as opened:
            writer.dialog.get_by_role("link", name="company account").click()
        sign_in(opened.value, subject)
        writer.page.evaluate("dispatchEvent(new Event('focus'))")

    for subject in ("one", "two"):
        provider.knows(subject, groups=["editors"])
    with browser.new_context(base_url=service.url, locale="en") as context:
        context.route(
            "**/*", lambda r: r.continue_() if r.request.url.startswith((service.url, provider.url)) else r.abort()
        )
        writer = Writer(context, "one")
        writer.page.goto("/login/oidc")
        sign_in(writer.page, "one")
        writer.edit("笔记 1.md")
        context.clear_cookies()
        writer.type_after("Team words.", "!")
        writer.is_asked("Sign in again")
        assert writer.dialog.get_by_label("Password").count() == 0
        come_back_as("two")
        writer.press("I have signed in")
        expect(writer.dialog.get_by_role("alert")).to_contain_text("not signed in as one", timeout=30_000)
        come_back_as("one")
        writer.sees("saved")
        assert writer.draft("笔记 1.md")["markdown"].startswith("Team words.!")


def test_grants_come_only_from_an_operator_a_group_or_a_verified_address(service, provider):
    assert signed_in(service, provider, "a", email="a@example.org", email_verified=False)["grants"] == []
    assert signed_in(service, provider, "b", email="b@example.org.example.net", email_verified=True)["grants"] == []
    assert signed_in(service, provider, "c", email="C@example.ORG", email_verified=True)["grants"] == ["read"]
    member = signed_in(service, provider, "d", groups=["editors"])
    assert member["grants"] == ["read", "write"]
    service.accounts.set_grants(member["name"], ["publish"], held=True)
    assert signed_in(service, provider, "d", groups=[]) == member | {"grants": ["publish"]}
    service.accounts.set_disabled(member["name"], disabled=True)
    assert signed_in(service, provider, "d", groups=["editors"]) is None


def test_an_identity_never_becomes_an_existing_user_and_passwords_are_off(service, provider):
    owner = service.accounts.add("owner", PASSWORD, ["read"], "owner@example.net")
    user = signed_in(service, provider, "x", preferred_username="Owner", email=owner.email, email_verified=True)
    assert (user["name"], user["grants"]) == ("Owner-2", [])
    assert (
        service.client().post("/api/identity/login", json={"username": "owner", "password": PASSWORD}).status_code
        == 403
    )


def test_only_the_browser_that_began_can_finish_and_only_with_its_own_nonce(service, provider):
    client, other = service.client(), service.client()
    asked = parse_qs(urlsplit(other.get("/login/oidc").headers["Location"]).query)
    assert (asked["code_challenge_method"], asked["response_type"]) == (["S256"], ["code"])
    callback = provider.callback(client, "one")
    for visitor, url in [
        (other, callback),
        (service.client(), callback),
        (client, provider.callback(client, "one", tampered={"nonce": "another"})),
    ]:
        assert visitor.get(url).headers["Location"].startswith("/login?refused")
        assert visitor.get(API).status_code == 401


def test_while_the_provider_is_down_nobody_is_let_in(service, provider):
    client = service.client()
    callback = provider.callback(client, "one")
    provider.stop()
    assert [client.get(url).status_code for url in ("/login/oidc", callback, API)] == [503, 503, 401]
    provider.start()
    assert signed_in(service, provider, "one", groups="editors")["grants"] == ["read", "write"]


def test_without_passwords_an_admin_is_offered_none_and_cannot_hand_over_to_one(service, provider):
    service.accounts.add("local", PASSWORD, ["admin"])
    provider.knows("chief", groups=["it"])
    admin = service.client()
    page = admin.get(admin.get(provider.callback(admin, "chief")).headers["Location"]).text
    offers = ('data-person="edit"', 'data-person="invite"', 'data-person="reset"', "/workspace/password")
    assert [offer in page for offer in offers] == [True, False, False, False]
    session = admin.get("/api/identity/session").json()
    admin.headers["X-CSRF-Token"] = session["csrf_token"]
    refused = [
        admin.post(PEOPLE, json={"name": "new", "grants": []}),
        admin.post(f"{PEOPLE}/{service.accounts.named('local').id}/reset-password"),
        admin.post(LINK, json={"secret": "any", "password": PASSWORD}),
        admin.post("/api/identity/password", json={"current_password": "", "new_password": PASSWORD}),
    ]
    assert [answer.status_code for answer in refused] == [403] * 4
    assert "last admin" in admin.post(f"{PEOPLE}/{session['user']['id']}/disable").text
