"""A vault with a closed area and a read-only one, and publishers inside and outside them."""

from contextlib import contextmanager

from sqlalchemy import update

from reader_service.database.tables import users
from tests.reader_service.drafts.writing import act, save
from tests.reader_service.publishing.authors import GRANTS, publish
from tests.reader_service.services import API, serving
from tests.workspaces import commit, make_workspace

SECRET = "walrus"
ACCESS = "manifests/access.json"
PEOPLE = {"name": "People", "documents": ["HR/**", "named.md"], "read": ["hr"]}
POLICIES = {"name": "Policies", "documents": ["Policies/**"], "read": ["everyone"], "write": ["legal"]}
PAY = f"---\naliases: [Wages]\n---\n# Pay\n\n## Bands\n\n{SECRET} [[open#Hours]] [[old name]] ![[chart.png]]\n"
NOTES = {
    "HR/pay.md": PAY,
    "HR/leaving.md": f"# Leaving\n\nThe {SECRET} leaves in May. ![[photo.png]]\n",
    "HR/photo.png": b"photo",
    "named.md": SECRET,
    "Policies/travel.md": "See [[old name]].\n",
    "open.md": '---\nowner: "[[pay]]"\n---\n# Open\n\n## Hours\n\nSee [[pay#Bands]].\n',
    "old name.md": "Old.\n",
    "team/plain.md": "Plain.\n",
    "chart.png": b"chart",
    "spare.png": b"spare",
}


def rules(*areas):
    return {ACCESS: {"version": 1, "areas": list(areas)}}


@contextmanager
def company(root, notes=NOTES, config="", **internal):
    make_workspace(root, notes, {"documents": []}, {"documents": ["**/*.md"], **internal}, config)
    commit(root, rules(PEOPLE, POLICIES))
    with serving(root) as service:
        service.inside = service.user("inside", *GRANTS, groups=["hr", "legal"])
        service.outside = service.user("outside", *GRANTS)
        yield service


def set_groups(service, name, *groups):
    with service.database.write() as connection:
        connection.execute(update(users).where(users.c.id == service.accounts.named(name).id).values(groups=groups))


def choice(answer):
    assert answer.status_code == 200, answer.text
    return {name: answer.json()[name] for name in ("path", "draft_revision")}


def saved(client, path, markdown):
    return choice(save(client, path, markdown))


def renamed(client, path, new_path):
    return choice(act(client, "draft/rename", path, new_path=new_path))


def plan(client, *drafts):
    return client.post(f"{API}/publish/plan", json={"drafts": drafts})


def published(client, *drafts, **fields):
    answer = publish(client, *drafts, **fields)
    assert answer.status_code == 200, answer.text
    return answer


def told(answer):
    """All that a client learns from a refusal."""
    return answer.status_code, *(answer.json()[name] for name in ("code", "message", "details"))


def source(client, path):
    return client.get(f"{API}/raw", params={"path": path}).text
