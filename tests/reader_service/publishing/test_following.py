"""What a rename does to old addresses, and to other people's drafts. Each test has a folder of its own."""

import pytest

from reader_service.publishing import publish as publishing
from tests.reader_service.drafts.company import set_groups
from tests.reader_service.drafts.writing import act, get, id_of, save
from tests.reader_service.publishing.authors import GRANTS, ended, publish, refused, request
from tests.reader_service.publishing.web_writes import publish_files
from tests.reader_service.services import API, serving
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import access_file, make_workspace, write

PNG = b"\x89PNG\r\n\x1a\n"
TEXT = "# Plan\n\nThe first step is to [look](Other.md) around.\n\nThe last step is to go home.\n"
FOLDERS = ["moves", "links", "taken", "acts", "queue", "git", "disk", "hidden", "case", "resumed", "address", "early"]
NOTES = {
    **{f"{folder}/{folder} plan.md": TEXT.replace("Plan", folder) for folder in FOLDERS},
    **{f"{folder}/Other.md": f"See [[{folder} plan]] now.\n" for folder in FOLDERS},
    "Named.md": "Named",
    "Doomed.md": "Doomed",
    "HR/Pay.md": "Pay",
    "HR/Secret.md": "Secret",
    "HR/Raise.md": "Who gets more",
    "../manifests/access.json": access_file(("HR/**", ["hr"])),
}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    public = {"documents": ["Named.md", "Doomed.md"]}
    with serving(make_workspace(tmp_path_factory.mktemp("following"), NOTES, public, config="")) as service:
        service.ann, service.bo = service.user("ann", *GRANTS, groups=["hr"]), service.user("bo", *GRANTS)
        yield service


def choice(draft):
    return {name: draft[name] for name in ("path", "draft_revision")}


def renaming(client, old, new):
    revision = get(client, "draft/start", old).json()["draft_revision"]
    return choice(act(client, "draft/rename", old, revision, new_path=new).json())


def rename(service, old, new):
    assert publish(service.ann, renaming(service.ann, old, new), confirm_public=[new]).status_code == 200


def add(client, path, words):
    return save(client, path, get(client, "draft/start", path).json()["markdown"] + words).json()


def goes_out(client, path):
    """Gives the text that is then published."""
    answer = publish(client, choice(get(client, "draft", path).json()))
    assert answer.status_code == 200, answer.text
    return get(client, "raw", path).text


@pytest.mark.both_databases
def test_a_draft_follows_with_its_words_its_upload_and_its_review(service):
    bo, old, new = service.bo, "moves/moves plan.md", "far/away/Scheme.md"
    upload = bo.post(f"{API}/upload", params={"name": "a.png", "path": old}, content=PNG).json()
    mine = add(bo, old, f"\n我的话 ![](./{upload['path'].removeprefix('moves/')})\n")
    act(bo, "draft/submit", old, mine["draft_revision"], note="Please")
    rename(service, old, new)
    (waiting,) = service.ann.get(f"{API}/reviews").json()["items"]
    assert (waiting["path"], waiting["review_note"], waiting["source_moved"]) == (new, "Please", False)
    late = save(bo, old, "Late", draft_revision=mine["draft_revision"], source_sha256=mine["source_sha256"])
    assert refused(late, 409, "draft_conflict")["moved_to"] == new
    assert publish(service.ann, {**choice(waiting), "user": id_of(bo)}).status_code == 200
    text = get(bo, "raw", new).text
    assert "(../../moves/Other.md)" in text
    assert f"我的话 ![](../../{upload['path']})" in text


def test_links_follow_in_drafts_of_other_notes_and_of_new_ones(service):
    bo = service.bo
    save(bo, "links/Other.md", "See [[links plan]] soon, and [[links plan#links|this]].\n")
    save(bo, "links/Fresh.md", "`[[links plan]]` is [[links plan]].\n")
    rename(service, "links/links plan.md", "links/Chain.md")
    assert goes_out(bo, "links/Other.md") == "See [[Chain]] soon, and [[Chain#links|this]].\n"
    assert goes_out(bo, "links/Fresh.md") == "`[[links plan]]` is [[Chain]].\n"


def test_a_draft_waits_while_its_author_has_another_at_the_new_path(service):
    bo, old, new = service.bo, "taken/taken plan.md", "taken/Both.md"
    add(bo, old, "First draft")
    save(bo, new, "Second draft")
    rename(service, old, new)
    behind = get(bo, "draft", old).json()
    assert (behind["moved_to"], get(bo, "draft", new).json()["markdown"]) == (new, "Second draft")
    refused(act(bo, "draft/rename", old, behind["draft_revision"], new_path=new), 422, "invalid")
    bo.delete(f"{API}/draft", params={"path": new})
    assert act(bo, "draft/rename", old, behind["draft_revision"], new_path=new).json()["path"] == new
    assert goes_out(bo, new).endswith("First draft")


def test_a_draft_that_renames_deletes_or_supersedes_the_note_still_does(service):
    old, new = "acts/acts plan.md", "elsewhere/Act.md"
    bo, cy, di = service.bo, service.user("cy", *GRANTS), service.user("di", *GRANTS)
    renaming(bo, old, "acts/Mine.md")
    act(cy, "draft/delete", old)
    act(di, "draft/supersede", old, new_path="acts/Successor.md")
    rename(service, old, new)
    assert get(bo, "draft", new).json()["renamed_to"] == "acts/Mine.md"
    deletion = get(cy, "draft", new).json()
    assert (deletion["action"], deletion["source_moved"]) == ("delete", False)
    assert get(di, "draft", "acts/Successor.md").json()["supersedes"] == new


def test_a_publish_that_waits_behind_the_rename_follows_it(service, monkeypatch):
    monkeypatch.setattr("reader_service.operations.answers.PATIENCE_SECONDS", 0)
    old, new = "queue/queue plan.md", "line/Queue.md"
    first, second = request(renaming(service.ann, old, new)), request(choice(add(service.bo, old, "Queued")))
    with service.workspace.locked():
        service.ann.post(f"{API}/publish", json=first)
        service.bo.post(f"{API}/publish", json=second)
    assert ended(service.bo, second)["state"] == "succeeded"
    assert get(service.bo, "raw", new).text.endswith("Queued")
    assert get(service.bo, "draft", new).status_code == 404


def test_a_draft_follows_a_rename_that_a_sync_brings(service):
    bo, old, new = service.bo, "git/git plan.md", "git/Synced.md"
    add(bo, old, "Mine")
    save(bo, "git/Other.md", "See [[git plan]] later.\n")
    other = "See [[git/Synced|the plan]] now.\n"
    service.publish({f"content/{old}": None, f"content/{new}": NOTES[old], "content/git/Other.md": other})
    assert get(bo, "draft/start", old).json()["moved_to"] == new
    assert goes_out(bo, new).endswith("Mine")
    assert goes_out(bo, "git/Other.md") == other.replace("now", "later")


def test_a_draft_follows_a_rename_in_obsidian(service):
    old, new = "disk/disk plan.md", "disk/Vaulted.md"
    add(service.bo, old, "Mine")
    write(service.root / COPY / "content", {old: None, new: NOTES[old], "disk/Other.md": "See [[Vaulted]] now.\n"})
    answer = publish_files(service.ann, service.ann.get(f"{API}/working-copy").json()["files"])
    assert answer.status_code == 200, answer.text
    assert goes_out(service.bo, new).endswith("Mine")


def test_a_draft_published_before_a_rename_in_obsidian_merges_into_it(service):
    old, new, vault = "early/early plan.md", "early/Sooner.md", service.root / COPY / "content"
    write(vault, {old: None, new: NOTES[old].replace("first", "very first"), "early/Other.md": "See [[Sooner]].\n"})
    add(service.bo, old, "Mine")
    assert goes_out(service.bo, old) == NOTES[old] + "Mine"
    assert not (vault / old).exists()
    plan = service.ann.post(f"{API}/working-copy/plan", json=service.ann.get(f"{API}/working-copy").json()).json()
    body = {"operation_id": request()["operation_id"], "files": plan["chosen"]}
    assert service.ann.post(f"{API}/working-copy/publish", json=body).status_code == 200
    both = NOTES[old].replace("first", "very first") + "Mine"
    assert (get(service.bo, "raw", new).text, (vault / new).read_text()) == (both, both)
    assert get(service.bo, "raw", old).status_code == 404


def test_a_rename_in_git_keeps_the_address_for_those_who_read_both_paths(service):
    def leads(client, path):
        return client.get(f"/workspace/docs/{path}").headers.get("location", "").removeprefix("/workspace/docs/")

    service.publish({"content/HR/Raise.md": None, "content/Open.md": NOTES["HR/Raise.md"]})
    assert [leads(client, "HR/Raise.md") for client in (service.ann, service.bo)] == ["Open.md", ""]
    service.publish({"content/Open.md": None, "content/Wide.md": NOTES["HR/Raise.md"]})
    assert [leads(service.bo, path) for path in ("Open.md", "Open", "Never.md")] == ["Wide.md", "Wide.md", ""]
    service.publish({"content/Wide.md": None, "content/HR/Shut.md": NOTES["HR/Raise.md"]})
    assert [leads(client, "Open.md") for client in (service.ann, service.bo)] == ["HR/Shut.md", ""]


def test_an_author_who_may_not_read_the_new_place_learns_nothing_and_loses_nothing(service):
    eve, old = service.user("eve", *GRANTS), "hidden/hidden plan.md"
    add(eve, old, "Mine")
    save(eve, "hidden/Fresh.md", "[[hidden plan]]")
    rename(service, old, "HR/Walrus.md")
    answers = [get(eve, route, old) for route in ("draft", "draft/start", "document", "read")]
    answers += [eve.get(f"/workspace/{place}/{old}") for place in ("docs", "edit")]
    assert {answer.status_code for answer in answers} == {404}
    answers += [eve.get(f"{API}/drafts"), get(eve, "draft", "hidden/Fresh.md")]
    assert not any("Walrus" in answer.text for answer in answers)
    set_groups(service, "eve", "hr")
    kept = get(eve, "draft", old).json()
    assert (kept["markdown"][-4:], kept["moved_to"]) == ("Mine", "HR/Walrus.md")


def test_a_former_path_in_a_closed_area_redirects_only_its_readers(service):
    rename(service, "HR/Secret.md", "Told.md")
    statuses = [client.get("/workspace/docs/HR/Secret.md").is_redirect for client in (service.ann, service.bo)]
    assert statuses == [True, False]
    assert "moved_to" not in get(service.bo, "document", "HR/Secret.md").json()["details"]


def test_a_first_save_after_a_change_of_case_is_kept(service):
    old, new = "case/case plan.md", "case/Case Plan.md"
    opened = get(service.bo, "draft/start", old).json()
    rename(service, old, new)
    assert save(service.bo, old, "Typed", source_sha256=opened["source_sha256"]).json()["moved_to"] == new
    refused(save(service.ann, old, "Another note"), 422, "invalid")


def test_drafts_follow_once_if_the_publish_is_taken_up_again(service, monkeypatch):
    record, calls = publishing._record, []

    def twice(*arguments):
        record(*arguments)
        calls.append(save(service.bo, "resumed/Fresh.md", "[[resumed plan]]").status_code)
        record(*arguments)

    add(service.bo, "resumed/resumed plan.md", "Mine")
    monkeypatch.setattr(publishing, "_record", twice)
    rename(service, "resumed/resumed plan.md", "resumed/Again.md")
    with service.workspace.locked():  # The answer comes after the first time.
        assert (calls, get(service.bo, "draft", "resumed/Fresh.md").json()["draft_revision"]) == ([200], 1)
    assert get(service.bo, "draft", "resumed/Again.md").json()["draft_revision"] == 2


def test_the_old_path_serves_readers_agents_and_the_editor(service):
    bo, old, new, before = service.bo, "address/address plan.md", "地址.md", service.snapshot_id
    rename(service, old, new)
    for place, query in (("docs", ""), ("docs", "?view=raw"), ("docs", "?view=versions"), ("edit", "")):
        assert bo.get(f"/workspace/{place}/{old}{query}").headers["location"] == (
            f"/workspace/{place}/%E5%9C%B0%E5%9D%80.md{query}"
        )
    assert get(bo, "read", f"{old}#address").json()["path"] == new
    assert refused(get(bo, "document", old), 404, "not_found")["moved_to"] == new
    assert get(bo, "differences", new, since=before).status_code == 200
    save(bo, old, "A new note")
    assert bo.get(f"/workspace/edit/{old}").status_code == 200


def test_a_public_line_changes_only_once_a_publisher_confirms(service):
    wu, ann = service.user("wu", "read", "write"), service.ann
    drafts = [renaming(wu, "Named.md", "Renamed.md"), choice(act(wu, "draft/delete", "Doomed.md").json())]
    assert wu.post(f"{API}/publish/plan", json={"drafts": drafts}).json()["ready"]
    for each in drafts:
        act(wu, "draft/submit", each["path"], each["draft_revision"])
        each["user"] = id_of(wu)
    plan = ann.post(f"{API}/publish/plan", json={"drafts": drafts}).json()
    assert plan["becomes_public"] == ["Doomed.md", "Renamed.md"]
    assert [entry["change"] for entry in plan["public_entries"]] == ["rewritten", "removed"]
    details = refused(publish(ann, *drafts, confirm_public=["Renamed.md"]), 409, "exposure_unconfirmed")
    assert details["public_entries"] == plan["public_entries"]
    assert publish(ann, *drafts, confirm_public=plan["becomes_public"]).status_code == 200
    manifest = (service.root / COPY / "manifests/public-documents.json").read_text()
    assert manifest == '{"version": 1, "documents": ["Renamed.md"], "redirects": {"Named.md": "Renamed.md"}}'
    assert ann.get(f"{API}/audit").json()["entries"][0]["made_public"] == ["Renamed.md"]
