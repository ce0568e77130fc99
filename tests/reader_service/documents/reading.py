"""Short ways to ask the read routes."""

from tests.reader_service.services import API

NOTHING = {"documents": []}


def ask(client, route="", headers=None, **parameters):
    return client.get(f"{API}/{route}".rstrip("/"), params=parameters, headers=headers)


def read(client, route="", **parameters):
    answer = ask(client, route, **parameters)
    assert answer.status_code == 200, answer.text
    return answer.json()


def paths(items):
    return [item["path"] for item in items]


def found(client, route="", **parameters):
    return paths(read(client, route, **parameters)["items"])


def refusal(answer):
    return answer.status_code, answer.json()["code"]


def stored_object(service, digest):
    return service.root / "snapshots/objects" / digest[:2] / digest
