"""The audit trail, a page's versions and the messages keep the same things from an outsider to an area and a guest."""

import re

import pytest

from tests.reader_service.notifications.office import CONFIG, approve, person, settle, watch
from tests.reader_service.notifications.servers import MailServer, webhook
from tests.reader_service.services import API, serving
from tests.reader_service.web.dashboard.team import opened, submit, write
from tests.workspaces import access_file, commit, git, make_workspace, set_environment

NOTES = {
    "Plan.md": "# Plan\n\nShip in May, with all that the fair needs.\n",
    "Bonus.md": "# Bonus\n\nPaid in March.\n",
    "HR/walrus.md": "# Walrus pay\n\nIt is raised once a year.\n",
    "HR/walrus list.md": "# Staff\n\nEveryone who works here, by desk.\n",
    "Vendors/Terms.md": "# Terms\n",
    "../manifests/access.json": access_file(("HR/**", ["hr"]), ("Vendors/**", ["everyone", "acme"], {"guests": True})),
}


@pytest.mark.slow
def test_none_of_them_gives_a_word_of_a_closed_area(tmp_path):
    root = make_workspace(tmp_path / "ws", NOTES, public={"documents": []}, config=CONFIG)
    with MailServer().start() as mail, webhook() as hook:
        set_environment(root, PRESSMARK_MAIL_URL=mail.url, PRESSMARK_CHANNEL_URL=f"json://{hook.address}/team")
        with serving(root) as service:
            first = service.workspace.publications().current().internal
            ann = person(service, "ann", "read", "write", groups=["hr"])
            inside = person(service, "inside", "read", "publish", groups=["hr"])
            outside = person(service, "outside", "read", "publish")
            guest = person(service, "guest", "guest", groups=["acme"])
            watch(outside, "Plan.md", "Bonus.md", "Vendors/Terms.md")
            watch(guest, "Vendors/Terms.md")

            commit(root, {"content/Vendors/Terms.md": "# Terms\n\nNet 30.\n", "content/HR/walrus.md": "# Walrus pay\n"})
            git(root, "commit", "--amend", "-m", "Follow the walrus", "--author", "Walrus <walrus@example.org>")
            service.publish({"content/HR/walrus list.md": None, "content/Staff.md": NOTES["HR/walrus list.md"]})
            write(ann, "draft/rename", path="Bonus.md", draft_revision=0, new_path="HR/walrus bonus.md")
            revision = opened(ann, "Bonus.md")["draft_revision"]
            write(ann, "draft/submit", path="Bonus.md", draft_revision=revision, note="For the walrus")
            settle(service.database)
            approve(inside, ann, "Bonus.md")
            submit(ann, "Plan.md", "# Plan\n\nShip in June.\n", note="A month later")
            approve(inside, ann, "Plan.md")
            settle(service.database)

            def all_told(client, name):
                urls = [f"{API}/audit", "/workspace/notifications"]
                for path in ("Plan.md", "Bonus.md", "Staff.md", "Vendors/Terms.md"):
                    page = f"/workspace/docs/{path}"
                    urls += [f"{API}/versions?path={path}", f"{page}?view=versions"]
                    urls += [f"{page}?view=differences&since={first}", f"{page}?snapshot={first}"]
                return " ".join([*(client.get(url).text for url in urls), *(each.body for each in mail.to(name))])

            for words in ("Follow the walrus", "For the walrus", "to “HR/walrus bonus”", "as “HR/walrus list”"):
                assert words in all_told(inside, "inside")
            to_outsider, to_guest = all_told(outside, "outside"), all_told(guest, "guest")
            assert "A month later" in to_outsider
            assert "“Terms” has changed" in to_guest
            assert "What changed:" not in to_guest
            assert not re.findall("walrus", to_outsider + to_guest + str(hook.posts), re.IGNORECASE)
