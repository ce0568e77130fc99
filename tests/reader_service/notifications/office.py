"""People with e-mail addresses, and what they do in a week."""

from sqlalchemy import func, select

from reader_service.database.tables import audit, outbox, watches
from tests.reader_service.drafts.writing import id_of
from tests.reader_service.notifications.servers import eventually
from tests.reader_service.services import API, PASSWORD
from tests.reader_service.web.dashboard.team import opened, write

CONFIG = '[site]\nname = "Handbook"\n[service]\nurl = "http://docs.example.org"\n[links]\nbroken = "warn"\n'
WATCHES = f"{API}/watches"


def person(service, name, *grants, groups=(), email=None):
    service.accounts.add(name, PASSWORD, grants, f"{name}@example.org" if email is None else email, groups)
    return service.sign_in(name)


def approve(publisher, author, path):
    draft = {"path": path, "draft_revision": opened(author, path)["draft_revision"], "user": id_of(author)}
    write(publisher, "publish", drafts=[draft])


def send_back(publisher, author, path, note):
    revision = opened(author, path)["draft_revision"]
    write(publisher, "reviews/return", path=path, draft_revision=revision, user=id_of(author), note=note)


def watch(client, *paths):
    for path in paths:
        assert client.put(WATCHES, params={"path": path}).status_code == 204


def watched(client):
    """Whether each has changed, by path."""
    return {item["path"]: bool(item["changed_at"]) for item in client.get(WATCHES).json()["items"]}


def count(database, condition):
    with database.read() as connection:
        return connection.scalar(select(func.count()).where(condition))


def settle(database):
    """Waits until every publish is followed and every message has had its first try."""
    newest = select(func.max(audit.c.number)).scalar_subquery()
    eventually(lambda: not count(database, watches.c.audit_number < newest))
    eventually(lambda: not count(database, outbox.c.attempts == 0))
