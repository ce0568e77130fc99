"""Plans, publishes, Obsidian's changes and syncs, for publishers inside and outside an area."""

import json
from uuid import uuid4

import pytest

from reader_service.sync.run import sync
from tests.reader_service.drafts.company import (
    ACCESS,
    NOTES,
    PAY,
    PEOPLE,
    POLICIES,
    SECRET,
    choice,
    company,
    plan,
    published,
    renamed,
    rules,
    saved,
    source,
    told,
)
from tests.reader_service.drafts.writing import act, discard, get, refusal
from tests.reader_service.publishing.authors import publish, refused
from tests.reader_service.services import API
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import commit, git, pressmark, write

NOBODY, EVERYONE = {"members": [], "guests": []}, {"members": ["everyone"], "guests": []}
LENIENT = '[links]\nbroken = "warn"\n[markdown]\nmkdocs = true\n'
INTERNAL = "manifests/internal-documents.json"


@pytest.fixture
def service(tmp_path):
    with company(tmp_path) as service:
        yield service


@pytest.fixture(scope="module", params=["", LENIENT], ids=["strict", "lenient"])
def unchanged(request, tmp_path_factory):
    notes = NOTES | {"../shared.md": SECRET, "HR/shown.md": "---\ntype: pointer\nsource: ../../shared.md\n---\n"}
    notes |= {"staff.base": "views: [{type: table, name: Staff}]", "HR/staff.md": "![[staff.base]]"}
    terms = "---\ntype: pointer\nsource: ../../terms.md\n---\n"
    notes |= {"../terms.md": "Terms", "Policies/terms.md": terms, "team/terms.md": terms}
    with company(tmp_path_factory.mktemp("areas"), notes, request.param, sources=["shared.md", "terms.md"]) as service:
        yield service


def changes(client):
    return client.get(f"{API}/working-copy").json()


def publish_files(client, *files, **fields):
    seen = [{"path": file["path"], "sha256": file["sha256"]} for file in files]
    return client.post(f"{API}/working-copy/publish", json={"operation_id": str(uuid4()), "files": seen, **fields})


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("[[{}]] ![[{}]] [[{}#Wrong]] [x](../HR/{}.md)", "leaving"),
        ("[[{}]]", "Wages"),
        ("---\nrelated: [{}]\nsupersedes: {}\n---\n", "leaving"),
        ("![[{}.png]] [x](../{}.png)", "chart"),
        ("![[{}.png]]", "photo"),
        ("![[{}.png]]", "spare"),
        ("![[{}.base]]", "staff"),
        ("---\ntype: pointer\nsource: ../HR/{}.md\n---\n", "leaving"),
        ("---\ntype: pointer\nsource: ../../{}.md\n---\n", "shared"),
    ],
)
def test_a_new_link_to_what_is_hidden_is_reported_as_one_to_nothing(unchanged, text, name):
    client = unchanged.outside
    hidden, missing = (plan(client, saved(client, "team/new.md", text.replace("{}", n))) for n in (name, "nothing"))
    assert hidden.json()["diagnostics"]
    assert hidden.text == missing.text.replace("nothing", name)


def test_an_old_link_to_a_hidden_note_blocks_no_edit_but_its_headings_cannot_be_guessed(unchanged):
    client, text = unchanged.outside, NOTES["open.md"]
    assert plan(client, saved(client, "open.md", text + "More")).json()["ready"]
    right, wrong = (plan(client, saved(client, "open.md", f"{text}[[pay#{name}]]")) for name in ("Pay", "Nil"))
    assert right.json()["diagnostics"]
    assert right.text == wrong.text.replace("#Nil", "#Pay")


def test_no_hidden_file_can_be_published_into_an_open_note(unchanged):
    client, before = unchanged.outside, unchanged.snapshot_id
    texts = ["![[chart.png]]", '---\ncover: "[[chart.png]]"\n---\n', "![[staff.base]]"]
    for text in texts + ['--8<-- "shared.md"'] * unchanged.workspace.config.markdown.mkdocs:
        refused(publish(client, saved(client, "team/new.md", text)), 422, "validation_failed")
        assert SECRET not in client.post(f"{API}/preview", json={"path": "team/new.md", "markdown": text}).text
    assert unchanged.snapshot_id == before


def test_a_deleted_note_is_restored_with_its_picture(service):
    client, first = service.outside, service.publish({"content/team/a b.md": "![](../spare.png)"})
    published(client, choice(act(client, "draft/delete", "team/a b.md")))
    assert not plan(client, saved(client, "other.md", "![[spare.png]]")).json()["ready"]
    published(client, choice(act(client, "draft/restore", "team/a b.md", snapshot=first)))
    assert source(client, "team/a b.md") == "![](../spare.png)"


def test_a_second_pointer_page_is_no_way_to_write_a_read_only_source(unchanged):
    answer = publish(unchanged.outside, saved(unchanged.outside, "team/terms.md", "Mine"))
    assert refused(answer, 403, "forbidden")["area"] == "Policies"


def test_a_new_name_does_not_capture_a_link_by_a_hidden_alias(service):
    service.publish({"content/HR/alias.md": "[[Wages]]"})
    published(service.outside, renamed(service.outside, "team/plain.md", "team/Wages.md"))
    assert source(service.inside, "HR/alias.md") == "[[pay]]"


def test_a_link_by_alias_follows_a_note_into_an_area(service):
    service.publish({"content/a.md": "---\naliases: [First]\n---\n", "content/b.md": "[[First]]"})
    published(service.inside, renamed(service.inside, "a.md", "HR/a.md"))
    assert source(service.outside, "b.md") == "[[a|First]]"


def test_an_entry_of_an_area_cannot_be_emptied(unchanged):
    for route, fields in ("draft/rename", {"new_path": "other.md"}), ("draft/delete", {}):
        answer = publish(unchanged.inside, choice(act(unchanged.inside, route, "named.md", **fields)))
        (found,) = refused(answer, 422, "validation_failed")["diagnostics"]
        assert (found["code"], 'the area "People"' in found["message"]) == ("area_unmatched", True)
        discard(unchanged.inside, "named.md")


@pytest.mark.parametrize("config", ["", LENIENT], ids=["strict", "lenient"])
def test_what_a_hidden_note_says_changes_no_answer(tmp_path, config):
    notes = NOTES | {"team/alias.md": "[[Wages]]"} if config else NOTES
    with company(tmp_path, notes, config) as service:
        client = service.outside
        drafts = [
            saved(client, "open.md", NOTES["open.md"].replace("Hours", "Times")),
            renamed(client, "old name.md", "new name.md"),
            choice(act(client, "draft/delete", "team/plain.md")),
        ]

        def answers():
            status = client.get(f"{API}/sync").json()
            return [plan(client, draft).json() for draft in drafts], changes(client), status["diagnostics"]

        before = answers()
        assert [(found["ready"], found["also_changes"]) for found in before[0]] == [(True, [])] * 3
        other = "## Bands\n\n[[plain]] [[open]] ![[old name]]" + " [[nothing]]" * bool(config)
        service.publish({"content/HR/pay.md": other})
        write(service.root / COPY / "content", {"HR/pay.md": "[[broken]]", "HR/new.md": "New"})
        assert answers() == before


def test_an_outsider_mends_and_breaks_hidden_links_without_a_word_of_them(service):
    outside, inside = service.outside, service.inside
    draft = renamed(outside, "old name.md", "new name.md")
    answers = [plan(outside, draft), published(outside, draft)]
    assert "[[new name]]" in source(inside, "HR/pay.md")
    assert source(inside, "Policies/travel.md") == "See [[new name]].\n"
    without_heading = NOTES["open.md"].replace("Hours", "Times")
    assert not plan(inside, saved(inside, "open.md", without_heading)).json()["ready"]
    answers += [published(outside, saved(outside, "open.md", without_heading)), outside.post(f"{API}/sync")]
    assert [answer.text for answer in answers if "pay" in answer.text or "HR" in answer.text] == []
    status = inside.get(f"{API}/sync").json()
    assert (status["state"], [found["code"] for found in status["diagnostics"]]) == ("succeeded", ["broken_anchor"])
    published(inside, saved(inside, "team/plain.md", "Others go on."))


def test_a_note_that_leaves_an_area_needs_confirming_and_one_that_enters_says_who_loses_it(service):
    inside = service.inside
    out = renamed(inside, "HR/leaving.md", "team/leaving.md")
    found, paths = plan(inside, out).json(), ["HR/photo.png", "team/leaving.md"]
    assert found["becomes_public"] == paths
    assert found["crossings"][0] == {
        "path": "team/leaving.md",
        "former_path": "HR/leaving.md",
        "areas_before": ["People"],
        "areas_after": [],
        "gains": EVERYONE,
        "loses": NOBODY,
    }
    answer = publish(inside, out)
    assert refused(answer, 409, "exposure_unconfirmed") == {"paths": paths, "crossings": found["crossings"]}
    assert "let more people read" in answer.json()["message"]
    published(inside, out, confirm_public=paths)
    assert SECRET in source(service.outside, "team/leaving.md")

    found = plan(inside, renamed(inside, "team/plain.md", "HR/plain.md")).json()
    assert (found["becomes_public"], [each["loses"] for each in found["crossings"]]) == ([], [EVERYONE])
    assert plan(inside, saved(inside, "new.md", "![[chart.png]]")).json()["becomes_public"] == ["chart.png"]
    successor = choice(act(inside, "draft/supersede", "named.md", new_path="successor.md"))
    assert plan(inside, successor).json()["becomes_public"] == ["successor.md"]

    published(inside, renamed(inside, "HR/pay.md", "HR/cuts.md"))
    assert "[[cuts#Bands|pay" in source(inside, "open.md")


def test_a_publish_obeys_the_rules_of_the_commit_that_it_builds_on(service):
    outside, copy = service.outside, service.root / COPY
    draft = saved(outside, "team/plain.md", "Mine")
    commit(copy, rules(PEOPLE | {"documents": ["HR/**", "named.md", "team/**"]}, POLICIES))
    assert {refusal(answer) for answer in (plan(outside, draft), publish(outside, draft))} == {(404, "not_found")}
    commit(copy, rules(POLICIES))
    answer = publish(outside, draft)
    assert (refusal(answer), "HR" in answer.text) == ((503, "unavailable"), False)
    commit(copy, {ACCESS: "{"})
    (found,) = refused(publish(outside, draft), 422, "validation_failed")["diagnostics"]
    assert found["code"] == "access_invalid"
    assert get(outside, "draft", "team/plain.md").json()["markdown"] == "Mine"


def test_a_wrong_access_file_stops_a_sync_and_an_opening_is_recorded(service):
    outside, inside = service.outside, service.inside
    commit(service.root, rules(PEOPLE | {"documents": [f"{SECRET}/**"]}) | {"content/HR/pay.md": "[[a]] [[b]]"})
    answer = outside.post(f"{API}/sync")
    assert [found["code"] for found in answer.json()["diagnostics"]] == ["area_unmatched", "hidden_error"]
    assert SECRET not in answer.text + outside.get("/workspace/sync").text
    assert get(outside, "raw", "HR/pay.md").status_code == 404
    commit(service.root, rules(PEOPLE | {"documents": ["HR/**"]}, POLICIES) | {"content/HR/pay.md": PAY})
    sync(service.workspace)
    assert inside.get(f"{API}/audit").json()["entries"][0]["made_public"] == ["named.md"]


def test_obsidians_changes_are_cut_to_what_the_publisher_may_write(service):
    outside, inside, copy = service.outside, service.inside, service.root / COPY
    moved = {"HR/leaving.md": None, "team/gone.md": NOTES["HR/leaving.md"] + "Edited."}
    edits = {"HR/pay.md": PAY + "More", "chart.png": b"new", "Policies/travel.md": "New", "team/plain.md": "New"}
    write(copy / "content", moved | edits)
    write(copy, rules(PEOPLE | {"read": ["everyone"]}, POLICIES))
    listed = {file["path"].removeprefix("content/"): file for file in changes(inside)["files"]}
    assert listed.keys() == (moved | edits).keys()
    assert changes(outside) == {
        "files": [listed["team/plain.md"]],
        "newly_public": [],
        "crossings": [],
        "diagnostics": [],
    }

    def refusal_of(path):
        return told(publish_files(outside, listed.get(path, {"path": f"content/{path}", "sha256": None})))

    assert refusal_of("HR/pay.md") == refusal_of("HR/none.md")
    paths = ("HR/pay.md", "Policies/travel.md", "team/gone.md", "chart.png", "none.png")
    assert [refusal_of(path)[0] for path in paths] == [404, 403, 422, 422, 422]
    assert publish_files(inside, {"path": ACCESS, "sha256": None}).status_code == 422
    assert (
        "team/gone.md" in refused(publish_files(inside, listed["team/gone.md"]), 409, "exposure_unconfirmed")["paths"]
    )
    assert publish_files(outside, listed["team/plain.md"]).status_code == 200
    assert "content/HR/pay.md" in git(copy, "status", "--porcelain")
    write(copy / "content", {"team/plain.md": "![[chart.png]]"})
    refused(publish_files(outside, *changes(outside)["files"]), 422, "validation_failed")

    shown = pressmark(service.root, "publish", "--dry-run").stdout
    assert f"changed {ACCESS}" in shown
    assert "opens   HR/pay.md  (gains it: everyone)" in shown


def test_an_outsider_lists_a_new_note_without_seeing_the_manifests_other_lines(tmp_path):
    listed = [path for path in NOTES if path.endswith(".md")]
    with company(tmp_path, documents=listed) as service:
        copy = service.root / COPY
        write(copy, {"content/new.md": "New", INTERNAL: {"version": 1, "documents": [*listed, "new.md"]}})
        found = changes(service.outside)
        assert "HR" not in json.dumps(found)
        assert [file["path"] for file in found["files"]] == ["content/new.md", INTERNAL]
        assert publish_files(service.outside, *found["files"]).status_code == 200
        write(copy, {INTERNAL: {"version": 1, "documents": [*listed[1:], "new.md"]}})
        assert changes(service.outside)["files"] == []
