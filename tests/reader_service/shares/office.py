"""A vault with an area, and a page that has something of everything to hide."""

import json
from contextlib import contextmanager
from uuid import uuid4

from tests.reader_service.services import API, serving
from tests.site_builder.attachments.samples import exif, picture, svg
from tests.workspaces import commit, make_workspace, set_environment

SHARES = f"{API}/shares"
CONFIG = '[site]\nproperties = ["owner", "tags"]\n[links]\nbroken = "warn"\n'
PEOPLE = {"name": "People", "documents": ["HR/**"], "read": ["hr"]}
PHOTO = picture("JPEG", exif=exif())
OFFER = """---
owner: "[[Ann Lee]]"
tags: [sales]
margin: walrus
scan: "[[scan.png]]"
---
# Offer

For you. %%walrus%% See [[Roadmap]], [[Pricing|our list]], [[Salaries|pay]] and [[#Terms]]. #autumn

![[Conditions]]

![[photo.jpg|120]] ![[logo.svg]] ![[broken.svg]]

## Terms

> [!tip] Early birds
> Pay $x^2$ less.

```mermaid
flowchart LR
  Order --> Delivery
```
"""
REPORT = "---\nmargin: walrus\n---\nOurs is `= this.margin`.\n\n```dataview\nTABLE owner, margin FROM #deal\n```\n"
BOARD = {
    "nodes": [
        {"id": "a", "type": "file", "file": "inner/Conditions.md", "x": 0, "y": 0, "width": 300, "height": 200},
        {"id": "b", "type": "text", "text": "See [[Roadmap]]", "x": 400, "y": 0, "width": 200, "height": 80},
    ],
    "edges": [{"id": "e", "fromNode": "a", "toNode": "b"}],
}
NOTES = {
    "Offer.md": OFFER,
    "Board.canvas": json.dumps(BOARD),
    "Report.md": REPORT,
    "inner/Conditions.md": "Thirty days net. %%walrus%%\n",
    "inner/Roadmap.md": "# Roadmap\n\nwalrus ![[plan.png]]\n",
    "inner/Pricing.md": "walrus\n",
    "inner/Ann Lee.md": "walrus\n",
    "inner/Big deal.md": "---\ntags: [deal]\nowner: Bo\nmargin: walrus\n---\n",
    "HR/Salaries.md": "---\ntags: [deal]\n---\n# Salaries\n\nAll fair.\n",
    "photo.jpg": PHOTO,
    "logo.svg": svg("<script>walrus()</script>"),
    "broken.svg": svg("<g>" * 3000 + "</g>" * 3000),
    "scan.png": picture("PNG"),
    "plan.png": picture("PNG") + b"plan",
}


@contextmanager
def office(folder, **environment):
    """`ann` publishes and is in the group `hr`, `bob` publishes, and `outsider` has no account."""
    listed = {"documents": ["**/*.md", "Board.canvas"]}
    root = make_workspace(folder / "ws", NOTES, public={"documents": []}, internal=listed, config=CONFIG)
    commit(root, access(PEOPLE))
    with serving(set_environment(root, **environment)) as service:
        service.ann = service.user("ann", "read", "write", "publish", groups=["hr"])
        service.bob = service.user("bob", "read", "publish")
        service.outsider = service.client()
        yield service


def access(*areas):
    return {"manifests/access.json": {"version": 1, "areas": list(areas)}}


def ask(user, path, **fields):
    return user.post(SHARES, json={"operation_id": str(uuid4()), "path": path, **fields})


def share(user, path, **fields):
    answer = ask(user, path, **fields)
    assert answer.status_code == 200, answer.text
    return answer.json()


def listed(user, link):
    return next((item for item in user.get(SHARES).json()["items"] if item["id"] == link["id"]), None)
