import json

import pytest
from sqlalchemy import update

from reader_service.database.tables import tokens
from tests.reader_service.services import API
from tests.workspaces import pressmark

pytestmark = pytest.mark.slow

TOKENS = "/api/identity/tokens"


@pytest.fixture
def service(serve):
    return serve({"A.md": "text"}, config="[service]\ntoken_requests_per_minute = 5")


def bearer(service, secret):
    return service.client(headers={"Authorization": f"Bearer {secret}"})


def test_users_make_see_and_revoke_only_their_own_tokens(service):
    owner, other = service.user("owner", "read"), service.user("other", "read")
    created = owner.post(TOKENS, json={"label": "laptop", "expires_in_days": 30}).json()
    agent, url = bearer(service, created["secret"]), f"{TOKENS}/{created['token']['id']}"
    assert created["token"]["last_used_at"] is None
    assert agent.get(API).status_code == 200
    (listed,) = owner.get(TOKENS).json()["items"]
    assert listed["created_at"] <= listed["last_used_at"] < listed["expires_at"]
    assert created["secret"] not in owner.get(TOKENS).text
    assert (other.get(TOKENS).json(), other.delete(url).status_code) == ({"items": []}, 404)
    assert agent.post(TOKENS, json={}).status_code == 403
    assert (owner.delete(url).status_code, agent.get(API).status_code) == (204, 401)


def test_a_token_expires(service):
    service.user("owner", "read")
    agent = bearer(service, pressmark(service.root, "token", "create", "owner", "--expires", "12h").stdout.strip())
    assert agent.get(API).status_code == 200
    with service.database.write() as connection:
        connection.execute(update(tokens).values(expires_at=tokens.c.expires_at - 12 * 3600))
    assert agent.get(API).status_code == 401
    (listed,) = json.loads(pressmark(service.root, "token", "list", "--json").stdout)["tokens"]
    assert listed["expired"] is True


def test_each_token_has_a_rate_of_its_own_and_none_writes(service):
    service.user("owner", "read", "write", "publish")
    busy, quiet = service.agent("owner"), service.agent("owner")
    answers = [busy.get(API) for _ in range(6)]
    assert [answer.status_code for answer in answers] == [200] * 5 + [429]
    assert 0 < int(answers[-1].headers["Retry-After"]) <= 60
    assert [quiet.put(f"{API}/draft", json={}).status_code, quiet.post(f"{API}/publish", json={}).status_code] == [
        403
    ] * 2
