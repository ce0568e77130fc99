"""Editing a note that a user cannot read changes no answer that they get, but for ids, revisions and times."""

import base64
import json
import random
import re
from urllib.parse import quote

import pytest

from site_builder.areas import Area
from site_builder.source.areas import Areas
from tests.reader_service.publishing.authors import GRANTS, save
from tests.reader_service.services import API, serving
from tests.workspaces import access_file, make_workspace

pytestmark = pytest.mark.one_database

FOLDERS = ["", "A/", "A/in/", "B/", "人事/"]
NAMES = ["plan", "pay", "rota", "假期", "index"]
WORDS = ["plan", "plane", "planet", "plant", "salary", "salaries", "walrus", "parseTree", "工资", "假期安排", "the"]
GROUPS = ["a", "b", "c"]
QUERIES = [*WORDS, "pla", "salarx", "plan salary walrus", '"the plan"', "plan -walrus", "tag:plan", "工"]
PUBLIC = "site.md"
CONFIG = 'links.broken = "warn"\nsite.properties = ["owner"]\n'


def some_note(chance, paths):
    def word():
        return chance.choice(WORDS)

    def name():
        return chance.choice([*paths, "nick", "missing"]).removesuffix(".md")

    properties = [
        f"title: {word()}",
        "aliases: [nick]",
        f"tags: [{word()}]",
        f"summary: {word()}",
        f"type: {word()}",
        "status: superseded",
        f'owner: "[[{name()}]]"',
        f"band: {chance.randint(1, 9)}",
        f'related: ["{name()}"]',
        f'supersedes: ["{name()}"]',
        f'superseded_by: ["{name()}"]',
    ]
    blocks = [
        " ".join(word() for _ in range(chance.choice([3, 30, 300]))),
        " ".join(word() for _ in range(5)),
        "## One",
        f"## {word()}",
        f"{word()} ^mark",
        *(f"[[{name()}{part}]]" for part in ("", "#One", "#^mark", "|label")),
        f"![[{name()}#^mark]]",
        f"![[{chance.choice('pq')}.png]]",
        f"- [ ] {word()} #{word()} due:: {word()}",
        f"`= [[{name()}]].band`",
        "```dataview\nTABLE band, owner, file.inlinks, file.outlinks\n```",
        "```dataview\nTASK\n```",
        "```base\nviews:\n  - type: table\n    order: [file.name, band]\n```",
    ]
    head, body = chance.sample(properties, chance.randint(0, 4)), chance.sample(blocks, chance.randint(2, 9))
    return "---\n{}\n---\n{}\n".format("\n".join(head), "\n\n".join(body))


def questions(paths, old, may_write):
    """Each is an address, and a body if it is posted."""
    urls = [
        *(f"{API}?{query}" for query in ("", "limit=2", "history=true", "tag=plan", "type=plan", f"snapshot={old}")),
        *(f"{API}/search?syntax=true&history=true&q={quote(query)}" for query in QUERIES),
        *(f"/workspace/docs?{query}" for query in ("", "q=plan", "history=true", "folder=A")),
        *(f"/workspace/{page}" for page in ("docs/llms.txt", "graph", "tree", "tree?folder=A", "docs/A", "docs/B")),
        f"{API}/changes?since={old}&history=true",
        f"{API}/read?path=wlarus",
    ]
    for path in map(quote, paths):
        urls += [f"{API}/{route}?path={path}&history=true" for route in ("document", "read", "versions")]
        urls += [f"{API}/read?path={path}&anchor=one", f"{API}/differences?path={path}&since={old}"]
        urls += [f"{API}/cite?url={quote(f'/workspace/docs/{path}?snapshot={old}')}"]
        urls += [f"/workspace/docs/{path}?history=true", f"/workspace/docs?links_to={path}"]
    posts = [("/mcp", {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "list"}})]
    if may_write:
        urls += [f"{API}/{route}" for route in ("drafts", "reviews", "audit", "sync", "working-copy")]
        urls += [f"/workspace/{page}" for page in ("folders", "deleted", "attention", "audit")]
        text = " ".join(f"[[{path}#One]] ![[{path}#^mark]]" for path in paths) + " [[nick]] ![[p.png]] ![[q.png]]"
        posts += [(f"{API}/preview", {"path": "new.md", "markdown": f"{text}\n\n```dataview\nTABLE band\n```"})]
        posts += [(f"{API}/completions", {"path": "new.md", "query": query}) for query in ("", "pl", "nick", "pay#")]
    return [(url, None) for url in urls] + posts


def answers(service, client, asked):
    view = client.get(API).json()
    log = service.workspace.publications().log(service.workspace.publications().current())
    ids = {view["revision"], *(each for entry in log for each in (entry.internal, entry.commit))}
    named = re.compile("|".join(f"{each[:7]}[0-9a-f]*" for each in ids))

    def plain(text):
        text = re.sub(
            r'(?<="next_cursor":")[\w-]+', lambda found: base64.urlsafe_b64decode(f"{found[0]}==").decode(), text
        )
        text = re.sub(
            r'\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.+Z]*|\d{10}\.\d+|(?<=request_id":")[^"]+|(?<=Request id <code>)[^<]+',
            "",
            text,
        )
        return named.sub("ID", text)

    headers = {"Accept": "application/json, text/html, text/event-stream"}
    given = (client.request("POST" if body else "GET", url, json=body, headers=headers) for url, body in asked)
    return {
        f"{url} {body}": (each.status_code, plain(each.text)) for (url, body), each in zip(asked, given, strict=True)
    }


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_no_answer_depends_on_a_hidden_note(tmp_path, seed):
    chance = random.Random(seed)
    paths = sorted(f"{folder}{name}.md" for folder in FOLDERS for name in chance.sample(NAMES, 2))
    access = access_file(
        *(
            (f"{folder}**", readers, {"name": folder, "guests": chance.random() < 0.6})
            for folder in FOLDERS[1:]
            for readers in [["c"] if folder == FOLDERS[-1] else chance.sample([*GROUPS, "everyone"], 2)]
        )
    )
    notes = {path: some_note(chance, paths) for path in paths} | {"p.png": b"p", "q.png": b"q"}
    notes |= {PUBLIC: "The plan\n\n```dataview\nLIST\n```", "../manifests/access.json": json.dumps(access)}
    areas = Areas(Area(each["name"], each["documents"], each["read"], None, each["guests"]) for each in access["areas"])
    with serving(make_workspace(tmp_path, notes, {"documents": [PUBLIC]}, config=CONFIG)) as service:
        old = service.snapshot_id
        service.publish({f"content/{path}": some_note(chance, paths) for path in chance.sample(paths, 4)})
        for name, grants in (("member", GRANTS), ("guest", ["guest"])):
            client = service.user(name, *grants, groups=chance.sample(GROUPS[:2], chance.randint(1, 2)))
            reader, asked = service.accounts.named(name).reader, questions([*paths, PUBLIC], old, name == "member")
            if name == "member":
                entry = save(client, "new.md", " ".join(f"[[{path}]]" for path in paths), None)
                asked.append((f"{API}/publish/plan", {"drafts": [entry]}))
            hidden = [path for path in paths if not reader.reads(areas.at(path))]
            before = answers(service, client, asked)
            assert {200, 404} <= {status for status, _ in before.values()} <= {200, 303, 403, 404, 422}
            for _ in range(2):
                served = service.snapshot_id
                assert service.publish({f"content/{path}": some_note(chance, paths) for path in hidden}) != served
                after = answers(service, client, asked)
                for question, answer in before.items():
                    assert after[question] == answer, question
