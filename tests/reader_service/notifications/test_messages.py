"""Who is told what, by a service with a real mail server, a webhook, and a channel that is dead."""

import re

import pytest

from reader_service.sync.run import sync
from site_builder.diagnostics import Refused
from tests.reader_service.notifications.office import (
    CONFIG,
    WATCHES,
    approve,
    person,
    send_back,
    settle,
    watch,
    watched,
)
from tests.reader_service.notifications.servers import MailServer, eventually, webhook
from tests.reader_service.services import API, serving
from tests.reader_service.web.dashboard.team import opened, save, submit, write
from tests.workspaces import access_file, commit, git, make_workspace, set_environment

PUBLIC = "manifests/public-documents.json"
MANY = [f"many/{number}.md" for number in range(60)]
NOTES = {
    "Plan.md": "# The plan\n\nShip in May.\n",
    "Old.md": "# Moving\n\nThis page moves house, with all of its words.\n",
    "Own.md": "# Own\n",
    "Closing.md": "# Closing walrus\n",
    "HR/walrus.md": "# Walrus pay\n",
    "Vendors/Terms.md": "# Terms\n",
    "../manifests/access.json": access_file(("HR/**", ["hr"]), ("Vendors/**", ["everyone", "acme"], {"guests": True})),
} | {path: f"Note {path}" for path in MANY}


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with MailServer().start() as mail, webhook() as hook:
        root = make_workspace(tmp_path_factory.mktemp("messages"), NOTES, public={"documents": []}, config=CONFIG)
        set_environment(
            root,
            PRESSMARK_MAIL_URL=f"{mail.url}&to=boss@example.org&bcc=archive@example.org",
            PRESSMARK_CHANNEL_DEAD_URL=f"json://{hook.address}/gone",
            PRESSMARK_CHANNEL_TEAM_URL=f"json://{hook.address}/team",
        )
        with serving(root) as service:
            service.mail, service.posts = mail, hook.posts
            service.ann = person(service, "ann", "read", "write", groups=["hr"])
            service.bob = person(service, "bob", "read", "write", "publish", groups=["hr"])
            service.cat = person(service, "cat", "read", "publish")
            yield service


@pytest.fixture
def service(running):
    running.mail.mails.clear()
    running.posts.clear()
    return running


def told(service):
    """The subjects since the last call, by the first recipient's name."""
    settle(service.database)
    mails, service.mail.mails[:] = service.mail.mails[:], []
    assert all(len(mail.recipients) == 1 for mail in mails)
    return sorted((mail.recipients[0].partition("@")[0], mail.subject.removeprefix("[Handbook] ")) for mail in mails)


@pytest.mark.both_databases
def test_a_draft_is_submitted_returned_and_published(service):
    ann, bob = service.ann, service.bob
    service.cat.get("/workspace/watched", headers={"Accept-Language": "zh-CN"})
    watch(ann, "Plan.md")
    watch(bob, "Plan.md")
    submit(ann, "Plan.md", "# The plan\n\nShip in June.\n", note="Moved a month.")
    settle(service.database)
    body = service.mail.to("bob")[0].body
    assert "> Moved a month." in body
    assert "http://docs.example.org/workspace/reviews/draft?path=Plan.md&user=" in body
    assert told(service) == [("bob", "ann asks for a review of “The plan”"), ("cat", "ann 提交了“The plan”，等待审核")]

    send_back(bob, ann, "Plan.md", "Why?\n请说明原因。")
    assert "> Why?\n> 请说明原因。" in eventually(lambda: service.mail.to("ann"))[0].body
    assert told(service) == [("ann", "bob returned your draft of “The plan”")]
    assert ann.get("/workspace/attention").json()["returned"] == 1

    assert service.cat.put("/api/identity/notifications", json={"muted": ["review"], "language": "en"}).is_success
    submit(ann, "Plan.md", "# The plan\n\nShip in June, for the fair.\n")
    assert [name for name, _ in told(service)] == ["bob"]
    approve(bob, ann, "Plan.md")
    assert told(service) == [("ann", "bob published your draft of “The plan”")]
    assert watched(ann) == watched(bob) == {"Plan.md": False}
    lines = [post["message"].splitlines()[0] for post in service.posts]
    assert lines == [*["ann asks for a review of “The plan”"] * 2, "bob published “The plan”"]
    assert "Moved a month" not in str(service.posts)
    assert service.cat.put("/api/identity/notifications", json={"language": "en"}).is_success


def test_a_closed_area_reaches_only_its_readers_and_no_channel(service):
    submit(service.ann, "HR/walrus.md", "# Walrus pay\n\nMore.\n", note="walrus")
    assert told(service) == [("bob", "ann asks for a review of “Walrus pay”")]
    approve(service.bob, service.ann, "HR/walrus.md")
    assert told(service) == [("ann", "bob published your draft of “Walrus pay”")]
    assert service.posts == []


def test_what_people_type_stays_text(service):
    title = "<!channel> <at>all</at> @here =?utf-8?q?x?=\\r\\nBcc: eve@example.org {actor}"
    service.publish({"content/Loud.md": f'---\ntitle: "{title}"\n---\nText'})
    addresses = {"dan": "dan,eve@example.org", "eli": "eli@example.org?bcc=eve", "flo": "o'flo+a&cc=b@example.org"}
    for name, email in addresses.items():
        person(service, name, "read", "publish", email=email)
    submit(service.ann, "Loud.md", "Other text")
    settle(service.database)
    for name in addresses:
        service.accounts.set_disabled(name, disabled=True)
    mails = service.mail.mails
    assert sorted(mail.recipients for mail in mails) == [["bob@example.org"], ["cat@example.org"], [addresses["flo"]]]
    assert all("?utf-8?q?x?= Bcc: eve@example.org {actor}" in m.subject and "Bcc" not in m.headers for m in mails)
    (post,) = service.posts
    assert post["title"] == "Handbook"
    assert "channel" in post["message"]
    assert not set("<>@") & set(post["message"])


@pytest.mark.both_databases
def test_a_watch_follows_its_page_until_it_is_deleted_and_restored(service):
    gil = person(service, "gil", "read")
    watch(gil, "old.MD")
    write(service.bob, "draft/rename", path="Old.md", draft_revision=0, new_path="新/New.md")
    approve(service.bob, service.bob, "Old.md")
    assert told(service) == [("gil", "“Moving” was renamed or moved to “新/New”")]
    assert watched(gil) == {"新/New.md": True}
    assert gil.post(f"{WATCHES}/seen", json={"path": "新/New.md"}).status_code == 204
    assert gil.get("/workspace/watched").json()["changed"] == 0

    write(service.bob, "draft/delete", path="新/New.md", draft_revision=0)
    approve(service.bob, service.bob, "新/New.md")
    assert told(service) == [("gil", "“New” was deleted")]
    save(service.bob, "新/New.md", "# Back\n")
    approve(service.bob, service.bob, "新/New.md")
    assert told(service) == [("gil", "“Back” has changed")]
    assert gil.delete(WATCHES, params={"path": "新/New.md"}).status_code == 204
    assert watched(gil) == {}


def test_one_sync_is_one_mail_and_tells_nothing_that_is_hidden(service):
    hal, ivy = person(service, "hal", "read"), person(service, "ivy", "guest", groups=["acme"])
    watch(hal, *MANY, "Closing.md")
    watch(ivy, "Vendors/Terms.md")
    for client, path in ((hal, "HR/walrus.md"), (hal, "HR/none.md"), (ivy, "Plan.md")):
        assert client.put(WATCHES, params={"path": path}).status_code == 404
    edits = {f"content/{path}": "Edited" for path in MANY} | {"content/Vendors/Terms.md": "# Terms\n%%a comment%%\n"}
    service.publish(edits | {"content/Closing.md": None, "content/HR/Closing.md": NOTES["Closing.md"]})
    body = eventually(lambda: service.mail.to("hal"))[0].body
    assert "And 10 more." in body
    assert "Closing" not in body + hal.get("/workspace/notifications").text
    assert told(service) == [("hal", "60 changes to pages that you watch")]
    assert hal.get("/workspace/watched").json()["changed"] == 60
    service.publish({"content/Vendors/Terms.md": "# Terms\n\nNet 30.\n"})
    assert told(service) == [("ivy", "“Terms” has changed")]
    assert service.posts == []


def test_a_mail_leads_to_all_unseen_changes_also_across_a_rename_in_git(service):
    text = "# Trips\n\nBook trains before planes, and keep every receipt for the people in finance.\n"
    service.publish({"content/Trips.md": text})
    jo = person(service, "jo", "read")
    watch(jo, "Trips.md")
    service.publish({"content/Trips.md": text + "\nSleepers too.\n"})
    told(service)
    service.publish({"content/Trips.md": None, "content/Travel.md": text + "\nSleepers too.\n"})
    body = eventually(lambda: service.mail.to("jo"))[0].body
    (link,) = re.findall(r"What changed: http://docs.example.org(\S+)", body)
    since = jo.get(WATCHES).json()["items"][0]["since"]
    assert jo.get(f"{API}/differences", params={"path": "Travel.md", "since": since}).json()["hunks"]
    jo.post(f"{WATCHES}/seen", json={})
    page = jo.get(link).text
    assert "Sleepers too." in page
    assert "from “Trips” to “Travel”" in page
    assert f"/workspace/docs/Trips.md?snapshot={since}" in page
    assert "Earlier versions, as “Trips”" in jo.get("/workspace/docs/Travel.md?view=versions").text


def test_a_rename_and_a_deletion_are_called_so_in_the_request_and_in_the_trail(service):
    service.publish({"content/Desk.md": "# Desk\n", "content/Fax.md": "# Fax\n"})
    for path, action, fields, request, message in (
        ("Desk.md", "rename", {"new_path": "@all.md"}, "rename or move “Desk” to “＠all”", "Rename Desk.md to @all.md"),
        ("Fax.md", "delete", {}, "delete “Fax”", "Delete Fax.md"),
    ):
        write(service.ann, f"draft/{action}", path=path, draft_revision=0, **fields)
        write(service.ann, "draft/submit", path=path, draft_revision=opened(service.ann, path)["draft_revision"])
        settle(service.database)
        assert service.posts[-1]["message"].splitlines()[0] == f"ann asks to {request}"
        approve(service.bob, service.ann, path)
        assert service.cat.get(f"{API}/audit").json()["entries"][0]["message"] == message
    settle(service.database)


def test_a_superseded_page_is_told_but_not_to_the_owner_of_the_commits_address(service):
    service.publish({"content/Rule.md": "# Rule\n"})
    for name in ("kim", "lee"):
        watch(person(service, name, "read"), "Rule.md")
    commit(service.root, {"content/Rule.md": "---\nstatus: superseded\n---\n# Rule\n"})
    git(service.root, "commit", "--amend", "--no-edit", "--author", "Lee Wong <LEE@example.org>")
    sync(service.workspace)
    assert told(service) == [("kim", "“Rule” was superseded")]
    trail = service.bob.get(f"{API}/audit").text + service.bob.get(f"{API}/versions?path=Rule.md&history=true").text
    assert "Lee Wong" in trail
    assert "@example.org" not in trail


def test_nobody_is_told_of_their_own_draft(service):
    save(service.bob, "Own.md", "# Own\n\nMine.\n")
    write(service.bob, "draft/submit", path="Own.md", draft_revision=opened(service.bob, "Own.md")["draft_revision"])
    assert [name for name, _ in told(service)] == ["cat"]


def test_syncs_that_keep_failing_are_told_once(service):
    def fail():
        with pytest.raises(Refused):
            sync(service.workspace)

    commit(service.root, {PUBLIC: {"version": 1, "documents": ["HR/walrus.md"]}})
    fail()
    eventually(lambda: service.mail.to("bob"))
    assert told(service) == [(name, "A sync failed, so readers may be missing changes") for name in ("bob", "cat")]
    fail()
    submit(service.ann, "HR/new.md", "It is sent after the second failure was looked at.")
    assert told(service) == [("bob", "ann asks for a review of “new”")]
    assert len(service.posts) == 1
    assert "walrus" not in str(service.posts)
    service.publish({PUBLIC: {"version": 1, "documents": []}})


def test_a_clash_in_a_closed_area_is_told_and_counted_only_for_its_readers(service):
    save(service.bob, "HR/clash.md", "Written on the web")
    approve(service.bob, service.bob, "HR/clash.md")
    commit(service.root, {"content/HR/clash.md": "Committed upstream"})
    with pytest.raises(Refused):
        sync(service.workspace)
    eventually(lambda: service.mail.to("bob"))
    assert told(service) == [("bob", "A sync found a clash, which a publisher must settle")]
    assert [client.get("/workspace/attention").json()["sync"] for client in (service.bob, service.cat)] == [1, 0]
    assert service.posts == []
