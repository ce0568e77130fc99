import json

import pytest

from tests.reader_service.services import API, PASSWORD
from tests.workspaces import git, pressmark

pytestmark = pytest.mark.slow


@pytest.fixture
def service(serve):
    return serve({"A.md": "text"})


def run(service, *arguments, typed=""):
    done = pressmark(service.root, *arguments, input=typed)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_an_operator_adds_grants_and_revokes(service):
    run(service, "user", "add", "读者", "--grant", "read,write", "--password-stdin", typed=f"{PASSWORD}\r\n")
    client = service.sign_in("读者")
    run(service, "user", "grant", "读者", "publish")
    run(service, "user", "revoke", "读者", "--grant", "read")
    (listed,) = json.loads(run(service, "user", "list", "--json"))["users"]
    assert (listed["name"], listed["grants"]) == ("读者", ["write", "publish"])
    assert client.get(API).status_code == 403
    assert git(service.root, "status", "--porcelain") == ""


def test_an_operator_gives_shows_and_takes_groups(service):
    run(service, "user", "add", "vera", "--grant", "guest", "--group", "Vendors, 甲方", "--group", "Site crew")
    assert run(service, "user", "list") == "vera  guest  groups: site crew,vendors,甲方\n"
    changed = run(service, "user", "groups", "vera", "--add", "HR", "--remove", "VENDORS,甲方")
    assert changed == run(service, "user", "groups", "vera") == "hr\nsite crew\n"
    assert json.loads(run(service, "user", "groups", "vera", "b,a", "--json"))["groups"] == ["a", "b"]
    assert run(service, "user", "groups") == "a  vera\nb  vera\n"
    run(service, "user", "groups", "vera", "--set", "")
    assert run(service, "user", "disable", "vera") == "vera  guest  disabled\n"


def test_with_nobody_to_ask_a_password_is_made_up(service):
    password = run(service, "user", "add", "reader").partition("password: ")[2].strip()
    answer = service.client().post("/api/identity/login", json={"username": "reader", "password": password})
    assert answer.json()["user"]["grants"] == []


def test_a_token_is_printed_alone_and_revoked_by_its_id(service):
    service.accounts.add("reader", PASSWORD, ["read"])
    (secret,) = run(service, "token", "create", "reader", "--label", "CI").splitlines()
    agent = service.client(headers={"Authorization": f"Bearer {secret}"})
    assert agent.get(API).status_code == 200
    listing = run(service, "token", "list")
    assert "CI" in listing
    assert secret not in listing
    run(service, "token", "revoke", listing.split()[0])
    assert agent.get(API).status_code == 401


def test_bad_input_is_refused_by_name_and_adds_nobody(service):
    service.accounts.add("reader", PASSWORD, ["admin"])
    for arguments, cause in [
        (["user", "add", "READER"], "already a user"),
        (["user", "add", "new", "--grant", "owner"], '"owner" is not a grant'),
        (["user", "add", "new", "--group", "everyone"], "cannot be assigned"),
        (["user", "groups", "reader", "--add", "a<b"], "cannot be a group"),
        (["user", "groups", "reader", "--remove", "hr"], "not in the group 'hr'"),
        (["user", "revoke", "reader", "admin"], "the last admin"),
        (["user", "disable", "reader"], "the last admin"),
        (["user", "add", "new", "--password-stdin"], "A password has 8"),
        (["user", "add", "a<b"], "A name is"),
        (["token", "create", "nobody"], "no user nobody"),
    ]:
        done = pressmark(service.root, *arguments, input="short\n")
        assert (done.returncode, cause in done.stderr) == (1, True), done.stderr
    assert [user.name for user in service.accounts.all()] == ["reader"]
