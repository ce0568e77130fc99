import json
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest

from reader_service.operations import rows as operations
from reader_service.sync.run import sync
from tests.reader_service.hosts import host
from tests.reader_service.services import API, serving
from tests.workspaces import commit, git, make_workspace

ACCESS = "manifests/access.json"
NOTES = {
    "Home.md": "Home",
    "Team/Plan.md": "Plan",
    "Vendors/Brief.md": "![[Plan]]",
    "Vendors/2026/Rates.md": "![[Home]]",
    "HR/Layoffs.md": "# Dismissals\n",
}
PEOPLE = {"name": "People", "documents": ["HR/**"], "read": ["hr"]}
VENDORS = {"name": "Vendors", "documents": ["Vendors/**"], "read": ["everyone", "vendors"], "guests": True}


def workspace(root, **options):
    make_workspace(root, NOTES, public={"documents": ["Home.md"]}, **options)
    commit(root, {ACCESS: {"version": 1, "areas": [PEOPLE]}})
    return root


def staffed(service):
    service.ada = service.user("ada", "read", "publish", "admin")
    service.vera = service.user("vera", "guest", groups=["vendors"])
    service.hana = service.user("hana", "read", "write", groups=["hr"])
    service.copy = service.workspace.state / "source"
    return service


@pytest.fixture(scope="module")
def unchanged(tmp_path_factory):
    with serving(workspace(tmp_path_factory.mktemp("areas"))) as service:
        yield staffed(service)


@pytest.fixture
def service(tmp_path):
    with serving(workspace(tmp_path / "ws")) as service:
        yield staffed(service)


def change(admin, area, replaces=None):
    return {"version": admin.get(f"{API}/areas").json()["version"], "replaces": replaces, "area": area}


def plan(admin, area, replaces=None):
    return admin.post(f"{API}/areas/plan", json=change(admin, area, replaces))


def agreed(admin, area, replaces=None):
    lists = {key: value for key, value in plan(admin, area, replaces).json().items() if key.startswith("confirm_")}
    return {"operation_id": str(uuid4()), **change(admin, area, replaces), **lists}


def save(admin, request):
    return admin.post(f"{API}/areas", json=request)


def reads(user, path):
    return user.get(f"/workspace/docs/{path}").status_code == 200


def test_a_vendor_is_given_a_folder_and_loses_it_again(service):
    ada, vera = service.ada, service.vera
    [effect] = plan(ada, VENDORS).json()["effects"]
    assert (sorted(effect["notes"]), effect["gain"]) == (["Vendors/2026/Rates.md", "Vendors/Brief.md"], ["vera"])
    request = agreed(ada, VENDORS)
    assert save(ada, request | {"confirm_public": []}).json()["code"] == "exposure_unconfirmed"
    assert not reads(vera, "Vendors/Brief.md")
    saved = save(ada, request).json()
    assert reads(vera, "Vendors/Brief.md")
    assert not reads(vera, "Team/Plan.md")
    assert json.loads((service.copy / ACCESS).read_text())["areas"] == [PEOPLE, VENDORS]
    assert git(service.copy, "log", "-1", "--format=%an: %s") == 'ada: Add the area "Vendors"'
    entry = ada.get(f"{API}/audit").json()["entries"][0]
    assert (entry["kind"], entry["publisher"], entry["revision"]) == ("areas", "ada", saved["revision"])
    assert "Added the area “Vendors”" in ada.get("/workspace/audit").text

    assert save(ada, request).json() == saved
    assert save(ada, request | {"area": PEOPLE}).json()["code"] == "operation_reused"
    assert save(ada, request | {"operation_id": str(uuid4())}).json()["code"] == "source_conflict"
    assert plan(ada, VENDORS | {"name": "Suppliers"}, "Vendors").json()["confirm_public"] == []

    [effect] = plan(ada, None, "Vendors").json()["effects"]
    assert (effect["leaves"], effect["lose"]) == (True, ["vera"])
    assert save(ada, agreed(ada, None, "Vendors")).status_code == 200
    assert not reads(vera, "Vendors/Brief.md")


def test_hidden_notes_are_confirmed_by_rule_and_change_no_answer(service):
    ada = service.ada

    def answers():
        found = [
            ada.get("/workspace/areas", params={"part": 1}),
            ada.get(f"{API}/areas"),
            ada.get(f"{API}/areas/places"),
            ada.get(f"{API}/areas/places", params={"q": "dismissals"}),
            plan(ada, None, "People"),
            plan(ada, PEOPLE | {"read": ["everyone"]}, "People"),
            plan(ada, VENDORS | {"documents": ["**/*s.md"]}),
            plan(ada, VENDORS | {"documents": ["HR/Bonus.md"]}),
            save(ada, agreed(ada, None, "People") | {"confirm_unseen": []}),
        ]
        return [answer.text.replace(answer.headers["x-request-id"], "") for answer in found]

    before = answers()
    assert not any(word in text for text in before for word in ("Layoffs", "Dismissals"))
    assert json.loads(before[-1])["details"] == {"paths": [], "unseen": ["HR/**"]}
    service.publish({"content/HR/Bonus.md": "Bonus", "content/HR/Leads/Ideas.md": "Ideas"})
    assert answers() == before
    assert save(ada, agreed(ada, PEOPLE | {"read": ["hr", "board"]}, "People")).status_code == 200
    assert "Layoffs" not in ada.get(f"{API}/audit").text
    assert save(ada, agreed(ada, None, "People")).status_code == 200
    assert reads(ada, "HR/Bonus.md")


def test_the_plan_warns_of_what_an_admin_may_not_mean(unchanged):
    area = {"name": "Team", "documents": ["Team/**"], "read": ["HR", "vendors"], "write": ["leads"]}
    found = plan(unchanged.ada, area).json()
    assert (found["shuts_you_out"], found["empty_groups"], found["guests_kept_out"]) == (True, ["leads"], ["vera"])
    [effect] = found["effects"]
    assert (effect["lose"], effect["lose_writing"], found["confirm_public"]) == (["ada"], ["ada", "hana"], [])
    assert found["losing_embeds"] == plan(unchanged.ada, VENDORS).json()["losing_embeds"] == ["Vendors/Brief.md"]


def test_the_plan_names_the_notes_whose_queries_would_show_less(service):
    def query(text):
        return f"```dataview\n{text}\n```\n"

    notes = {
        "Vendors/2026/Order.md": "---\nNet Amount: 4711\nmargin: 3\n---\n",
        "Vendors/Amounts.md": query('TABLE net-amount FROM "Vendors/2026"'),
        "Vendors/Names.md": "---\nmargin: 3\n---\n" + query('LIST FROM "Vendors/2026"'),
        "Vendors/Plans.md": query('LIST FROM "Team"'),
        "HR/Plans.md": query('TABLE margin FROM "Vendors"'),
    }
    service.publish({f"content/{path}": text for path, text in notes.items()})

    def losses(area, replaces=None):
        found = plan(service.ada, area, replaces).json()
        return found["losing_results"], found["losing_properties"]

    def pages():
        paths = ("Vendors/Amounts.md", "Vendors/Names.md", "Vendors/Plans.md")
        return [service.ada.get(f"{API}/document", params={"path": path}).json()["html"] for path in paths]

    assert losses(VENDORS) == (["Vendors/Plans.md"], {"Vendors/Amounts.md": ["Net Amount"]})
    assert losses(VENDORS | {"guests": False}) == ([], {})
    assert losses(PEOPLE | {"name": "Team", "documents": ["Team/**"]}) == (["Vendors/Plans.md"], {})
    before = pages()
    save(service.ada, agreed(service.ada, VENDORS)).raise_for_status()
    assert [old != new for old, new in zip(before, pages(), strict=True)] == [True, False, True]
    assert losses(VENDORS | {"name": "Suppliers"}, "Vendors") == ([], {})


def test_the_audit_trail_names_an_area_to_admins_and_to_those_who_enter_it(service):
    inside = service.user("ines", "read", "publish", groups=["hr"])
    outside = service.user("otto", "read", "publish")
    save(service.ada, agreed(service.ada, PEOPLE | {"name": "<i>Payroll"}, "People")).raise_for_status()

    def trail(user):
        page = user.get("/workspace/audit", headers={"Accept-Language": "zh"})
        return user.get(f"{API}/audit").json()["entries"][0], page.text

    for entry, page in map(trail, (service.ada, inside)):
        assert (entry["message"], entry["area"]) == ("Change an area", "<i>Payroll")
        assert "修改了区域“&lt;i&gt;Payroll”" in page
    entry, page = trail(outside)
    assert "修改了一个区域" in page
    assert "Payroll" not in f"{entry}{page}"


@pytest.mark.parametrize("path", ["Team/Plan.md", "Nowhere.md"])
def test_a_guest_is_told_whom_to_ask_about_any_missing_page(unchanged, path):
    page = unchanged.vera.get(f"/workspace/docs/{path}")
    assert (page.status_code, "Ask whoever invited you" in page.text) == (404, True)
    assert "invited you" not in unchanged.ada.get("/workspace/docs/Nowhere.md").text


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"name": " "}, "no_name"),
        ({"name": "people"}, "name_taken"),
        ({"documents": []}, "no_documents"),
        ({"documents": ["Vendor/**"]}, "unmatched"),
        ({"documents": ["../**"]}, "not_valid"),
        ({"documents": ["*?" * 30]}, "stars"),
        ({"documents": ["*.md"], "read": ["hr"]}, "public"),
        ({"write": ["a,b"]}, "bad_group"),
    ],
)
def test_a_wrong_area_is_refused_with_its_reason(unchanged, fields, reason):
    answer = save(unchanged.ada, agreed(unchanged.ada, VENDORS | fields))
    assert (answer.status_code, answer.json()["details"]["reason"]) == (422, reason)


@pytest.mark.parametrize("grants", [("read", "admin"), ("read", "publish"), ("guest", "publish", "admin")])
def test_it_needs_admin_and_publish(unchanged, grants):
    user, request = unchanged.user("-".join(grants), *grants), agreed(unchanged.ada, VENDORS)
    answers = [user.get(url) for url in ("/workspace/areas", f"{API}/areas", f"{API}/areas/places")]
    answers += user.post(f"{API}/areas/plan", json=request), save(user, request)
    assert {answer.status_code for answer in answers} == {403}


def test_a_commit_by_hand_that_opens_notes_is_not_published_along(service):
    git(service.copy, "mv", "content/HR/Layoffs.md", "content/Team")
    commit(service.copy, {"content/HR/Other.md": "Other"})
    answer = save(service.ada, agreed(service.ada, VENDORS))
    assert (answer.json()["code"], answer.json()["details"]) == ("source_conflict", {"reason": "not_synced"})
    assert not reads(service.ada, "Team/Layoffs.md")


def test_a_result_that_is_wrong_is_refused_and_the_last_rules_stay(tmp_path):
    root = workspace(tmp_path / "ws")
    (root / "content/Open.md").symlink_to("Team/Plan.md")
    commit(root, {"manifests/public-documents.json": {"version": 1, "documents": ["Open.md"]}})
    with serving(root) as service:
        ada, head = staffed(service).ada, git(service.copy, "rev-parse", "HEAD")
        answer = save(ada, agreed(ada, {"name": "Team", "documents": ["Team/**"], "read": ["hr"]})).json()
        assert "area_public" in [found["code"] for found in answer["details"]["diagnostics"]]
        assert git(service.copy, "rev-parse", "HEAD") == head
        assert reads(ada, "Team/Plan.md")


@pytest.mark.slow
def test_a_replica_records_changes_and_sync_pushes_the_one_that_came_first(tmp_path):
    git(tmp_path, "init", "-q", "--bare", "-b", "main", "remote.git")
    config = f'[sync]\nremote = "{tmp_path / "remote.git"}"\n'
    config += 'branch = "main"\npush_branch = "main"\nremote_is_private = true\n'
    root = workspace(tmp_path / "ws", config=config)
    git(root, "push", "-q", tmp_path / "remote.git", "main")
    with serving(root) as service, host(root, "--replica") as replica:
        ada = service.user("ada", "read", "publish", "admin")
        ada.base_url = replica.url
        requests = [agreed(ada, VENDORS), agreed(ada, VENDORS | {"name": "Late"})]
        with ThreadPoolExecutor() as pool:
            with service.workspace.locked():
                answers = []
                for request in requests:
                    answers.append(pool.submit(save, ada, request))
                    while not (answers[-1].done() or is_recorded(service, request)):
                        time.sleep(0.01)
            assert [answer.result().status_code for answer in answers] == [200, 409]
        sync(service.workspace)
    assert json.loads(git(tmp_path / "remote.git", "show", f"main:{ACCESS}"))["areas"] == [PEOPLE, VENDORS]


def is_recorded(service, request):
    with service.database.read() as connection:
        return operations.find(connection, request["operation_id"]) is not None
