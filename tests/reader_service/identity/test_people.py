import logging
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from sqlalchemy import select, update

from reader_service.database.tables import password_links
from reader_service.identity.groups import MOST_GROUPS
from reader_service.logs import JsonLines
from tests.reader_service.identity.people import (
    LINK,
    NEW_PASSWORD,
    PEOPLE,
    is_signed_in,
    readable,
    reason,
    secret_of,
    serving_areas,
)
from tests.reader_service.services import API, PASSWORD


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with serving_areas(tmp_path_factory.mktemp("people") / "ws") as service:
        service.admin = service.user("root", "admin")
        yield service


def url_of(service, name):
    return f"{PEOPLE}/{service.accounts.named(name).id}"


def listed(service, name):
    return next(person for person in service.admin.get(PEOPLE).json()["items"] if person["user"]["name"] == name)


def invite(service, name, **fields):
    return service.admin.post(PEOPLE, json={"name": name, "grants": ["read"], **fields})


def redeem(client, secret, password=NEW_PASSWORD):
    return client.post(LINK, json={"secret": secret, "password": password})


def login(service, name, password):
    return service.client().post("/api/identity/login", json={"username": name, "password": password}).status_code


def test_an_invitation_survives_being_opened_and_works_once(service, caplog):
    caplog.set_level(logging.INFO, "reader_service")
    answer = invite(service, "供应商", grants=["guest"], groups=["Vendors", " 甲方 "], email="v@example.org")
    secret, vendor = secret_of(answer), service.client()
    assert answer.json()["person"]["user"]["groups"] == ["vendors", "甲方"]
    assert vendor.get(answer.json()["url"]).headers["Referrer-Policy"] == "no-referrer"
    assert vendor.post(f"{LINK}/check", json={"secret": secret}).json() == {"name": "供应商", "invited": True}
    assert login(service, "供应商", "") == 401
    assert reason(redeem(vendor, secret, "short")) == (422, "password_length")
    with service.database.read() as connection:
        assert secret not in repr(connection.execute(select(password_links)).all())

    assert redeem(vendor, secret).json()["user"]["grants"] == ["guest"]
    assert readable(vendor) == ["Vendors/Brief.md"]
    assert (redeem(service.client(), secret, PASSWORD).status_code, login(service, "供应商", NEW_PASSWORD)) == (
        404,
        200,
    )
    logged = "\n".join(map(JsonLines().format, caplog.records))
    assert ("The admin root invited 供应商." in logged, secret in logged) == (True, False)


def test_of_two_who_use_one_link_at_once_only_one_gets_in(service):
    secret = secret_of(invite(service, "raced"))
    with ThreadPoolExecutor(2) as pool:
        answers = pool.map(lambda client: redeem(client, secret).status_code, [service.client(), service.client()])
    assert sorted(answers) == [200, 404]


@pytest.mark.parametrize("how", ["expired", "replaced", "cancelled", "disabled", "withdrawn", "set by command"])
def test_a_link_ends(service, how):
    secret, url, admin = secret_of(invite(service, how)), url_of(service, how), service.admin
    if how == "expired":
        with service.database.write() as connection:
            connection.execute(update(password_links).values(expires_at=1))
    elif how == "replaced":
        admin.post(f"{url}/reset-password")
    elif how == "cancelled":
        admin.delete(f"{url}/password-link")
    elif how == "disabled":
        admin.post(f"{url}/disable")
        assert reason(admin.post(f"{url}/reset-password")) == (422, "disabled")
        admin.post(f"{url}/enable")
    elif how == "withdrawn":
        admin.delete(url)
        assert invite(service, how).status_code == 201
    else:
        service.accounts.set_password(how, PASSWORD)
    assert redeem(service.client(), secret).status_code == 404


def test_a_reset_changes_nothing_until_it_is_used_and_then_ends_other_sign_ins(service):
    old, new = service.user("forgetful", "read"), service.client()
    secret = secret_of(service.admin.post(f"{url_of(service, 'forgetful')}/reset-password"))
    assert (is_signed_in(old), login(service, "forgetful", PASSWORD)) == (True, 200)
    redeem(new, secret)
    assert (is_signed_in(old), is_signed_in(new), login(service, "forgetful", PASSWORD)) == (False, True, 401)
    assert reason(service.admin.delete(url_of(service, "forgetful"))) == (422, "joined")


def test_a_change_of_groups_or_grants_holds_from_the_next_request_also_for_a_token(service):
    clients, url = (service.user("ann", "read"), service.agent("ann")), url_of(service, "ann")
    for change, paths in [
        ({"groups": ["HR", "vendors"]}, ["HR/Pay.md", "Plan.md", "Vendors/Brief.md"]),
        ({"grants": ["guest"]}, ["Vendors/Brief.md"]),
        ({"grants": ["read", "admin"], "groups": []}, ["Plan.md", "Vendors/Brief.md"]),
    ]:
        assert service.admin.put(url, json=change).status_code == 200
        assert list(map(readable, clients)) == [paths, paths]
    assert [client.get(PEOPLE).status_code for client in clients] == [200, 403]
    service.admin.put(url, json={"grants": ["read"]})
    assert clients[0].get(PEOPLE).status_code == 403


@pytest.mark.parametrize(
    ("fields", "why"),
    [
        ({"name": "a<b"}, "name"),
        ({"name": "ROOT"}, "name_taken"),
        ({"email": "nobody"}, "email"),
        ({"email": "a\0@example.org"}, "email"),
        ({"email": "a" * 250 + "@example.org"}, "email"),
        ({"groups": ["a,b"]}, "group_name"),
        ({"groups": [""]}, "group_name"),
        ({"groups": ["Everyone"]}, "group_everyone"),
        ({"groups": [f"g{n}" for n in range(MOST_GROUPS + 1)]}, "too_many_groups"),
        ({"grants": ["owner"]}, None),
        ({"group": ["hr"]}, None),
    ],
)
def test_bad_input_is_refused_by_its_cause_and_changes_nobody(service, fields, why):
    before = service.accounts.all()
    assert reason(invite(service, **{"name": "new"} | fields)) == (422, why)
    if "name" not in fields:
        change = {"grants": ["admin", "read"], "groups": ["hr"]} | fields
        assert reason(service.admin.put(url_of(service, "root"), json=change)) == (422, why)
    assert service.accounts.all() == before


def test_an_unknown_user_is_not_found(service):
    assert service.admin.post(f"{PEOPLE}/nobody/disable").status_code == 404


def test_sign_ins_tokens_and_shares_end_one_by_one_and_for_that_user_alone(service):
    def held(name):
        return [listed(service, name)[kind] for kind in ("sign_ins", "tokens", "shares")]

    def share(client):
        return client.post(f"{API}/shares", json={"operation_id": str(uuid4()), "path": "Plan.md"}).json()["url"]

    clients = {name: (service.user(name, "read", "publish"), service.agent(name)) for name in ("leaver", "stayer")}
    links = [share(client) for client, _ in clients.values()]
    for holding, left in [("sign-ins", [0, 1, 1]), ("tokens", [0, 0, 1]), ("shares", [0, 0, 0])]:
        assert service.admin.delete(f"{url_of(service, 'leaver')}/{holding}").status_code == 204
        assert (held("leaver"), held("stayer")) == (left, [1, 1, 1])
    assert [client.get(API).status_code for client in clients["leaver"]] == [401, 401]

    assert service.admin.post(f"{url_of(service, 'stayer')}/disable").json()["user"]["disabled"]
    service.admin.post(f"{url_of(service, 'stayer')}/enable")
    assert (held("stayer"), login(service, "stayer", PASSWORD)) == ([0, 0, 0], 200)
    assert [service.client().get(link).status_code for link in links] == [404, 404]
    trail = service.sign_in("stayer").get(f"{API}/audit").json()["entries"]
    assert [(entry["kind"], entry["publisher"]) for entry in trail[:2]] == [("unshare", "root")] * 2


def test_the_last_admin_stays_until_another_can_sign_in(service):
    url, secret = url_of(service, "root"), secret_of(invite(service, "heir", grants=["admin"]))
    assert reason(service.admin.put(url, json={"grants": ["read"], "groups": ["hr"]})) == (422, "last_admin")
    assert reason(service.admin.post(f"{url}/disable")) == (422, "last_admin")
    assert (service.accounts.named("root").groups, is_signed_in(service.admin)) == ((), True)
    redeem(service.client(), secret)
    assert service.admin.put(url, json={"grants": []}).status_code == 200
    service.accounts.set_grants("root", ["admin"], held=True)
    service.accounts.set_disabled("heir", disabled=True)


def test_two_admins_who_step_down_at_once_leave_one(service):
    clients = {"root": service.admin, "rival": service.user("rival", "admin")}
    urls = {name: url_of(service, name) for name in clients}
    for _ in range(10):
        with ThreadPoolExecutor(2) as pool:
            answers = pool.map(lambda name: clients[name].put(urls[name], json={"grants": []}).status_code, clients)
        assert sorted(answers) == [200, 422]
        for name in clients:
            service.accounts.set_grants(name, ["admin"], held=True)
    service.accounts.set_disabled("rival", disabled=True)


def test_anyone_changes_their_password_with_the_present_one_and_only_so_many_tries(service):
    def change(current, new=NEW_PASSWORD):
        return here.post("/api/identity/password", json={"current_password": current, "new_password": new})

    here, elsewhere = service.user("careful"), service.sign_in("careful")
    assert reason(change(PASSWORD, "short")) == (422, "password_length")
    assert change(PASSWORD).status_code == 204
    assert (is_signed_in(here), is_signed_in(elsewhere), login(service, "careful", NEW_PASSWORD)) == (True, False, 200)
    assert [reason(change(PASSWORD)) for _ in range(10)] == [(422, "wrong_password")] * 10
    assert change(NEW_PASSWORD).status_code == 429


def test_an_admin_who_reads_nothing_lands_on_the_people_page(service):
    service.accounts.add("member", PASSWORD, ["read"])
    for name, page in [("root", "/workspace/people"), ("member", "/workspace/docs")]:
        answer = service.client().post("/login?next=/workspace/docs", data={"username": name, "password": PASSWORD})
        assert answer.headers["Location"] == page
    assert service.admin.get(API).status_code == 403
