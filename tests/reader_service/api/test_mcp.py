import json
from contextlib import asynccontextmanager, contextmanager

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp.types.version import LATEST_HANDSHAKE_VERSION, LATEST_PROTOCOL_VERSION

from reader_service.identity.tokens import Tokens
from tests.reader_service.services import API, PASSWORD
from tests.workspaces import command, pressmark

pytestmark = [pytest.mark.slow, pytest.mark.one_database]

DECISION = (
    "---\ntype: decision\nstatus: active\n---\nWe keep one queue for all jobs of the company.\n\n"
    "## Retries\nA failed job is retried three times. %%ask finance%%\n\n## Owners\nThe platform team runs it.\n"
)
NOTES = {"Queue.md": DECISION, "Old.md": "---\nstatus: superseded\nsuperseded_by: Queue.md\n---\nNo job is retried."}
LIST_TOOLS = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}
ACCEPT = {"Accept": "application/json, text/event-stream"}


@pytest.fixture
def service(serve):
    service = serve(NOTES, config='[service]\nurl = "https://docs.example.org"\n[links]\nbroken = "warn"')
    service.accounts.add("reader", PASSWORD, ["read"])
    return service


@asynccontextmanager
async def client_of(service, transport, mode):
    headers = {"Authorization": service.agent("reader").headers["Authorization"], "Host": "docs.example.org"}
    program, *arguments = command(service.root, "mcp")
    async with httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
        over_http = transport == "http" and streamable_http_client(f"{service.url}/mcp", http_client=http)
        async with Client(over_http or StdioServerParameters(command=program, args=arguments), mode=mode) as client:
            yield client


@contextmanager
def connected(service, transport="http", mode="auto"):
    """The SDK's client, and a function that calls a tool and gives its answer."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client_of(service, transport, mode)) as c:

        def call(tool, **arguments):
            result = portal.call(c.call_tool, tool, arguments)
            assert json.loads(result.content[0].text) == result.structured_content
            assert result.is_error == ("code" in result.structured_content)
            return result.structured_content

        yield c, call


@pytest.mark.parametrize("transport", ["http", "stdio"])
@pytest.mark.parametrize(
    ("mode", "protocol"), [("auto", LATEST_PROTOCOL_VERSION), ("legacy", LATEST_HANDSHAKE_VERSION)]
)
def test_an_agent_follows_a_decision_through_its_life(service, transport, mode, protocol):
    with connected(service, transport, mode) as (client, call):
        assert client.protocol_version == protocol
        found = call("search", query="how often is a job retried?")
        (hit,) = found["items"]
        section = call("read", path=hit["path"], anchor=hit["anchor"], snapshot=found["snapshot_id"])
        assert section["markdown"].strip() == "## Retries\nA failed job is retried three times."
        assert (section["status"], section["citation"]) == ("active", hit["citation"])

        def after(url, files):
            service.publish({f"content/{path}": text for path, text in files.items()})
            return call("check_citation", url=url)

        assert after(hit["citation"], {"Queue.md": DECISION.replace("platform", "tools")})["state"] == "current"
        edited = DECISION.replace("three", "five")
        changed = after(hit["citation"], {"Queue.md": edited})
        assert (changed["state"], len(changed["differences"])) == ("changed", 1)
        moved = after(changed["citation"], {"Queue.md": None, "jobs/Line.md": edited})
        assert (moved["state"], moved["path"]) == ("moved", "jobs/Line.md")
        history = edited.replace("status: active", "status: superseded\nsuperseded_by: New.md")
        superseded = after(hit["citation"], {"jobs/Line.md": history, "New.md": "Two queues."})
        assert (superseded["state"], superseded["successors"][0]["path"]) == ("superseded", "New.md")
        assert call("read", path="Queue.md", snapshot=found["snapshot_id"], anchor="retries") == section


def test_api_mcp_and_command_agree(service):
    first, agent = service.snapshot_id, service.agent("reader")
    service.publish({"content/Queue.md": DECISION.replace("three", "five")})
    url = f"/workspace/docs/Queue.md?snapshot={first}#retries"
    with connected(service) as (_, call):
        for tool, arguments, route, words in [
            ("list", {"history": True, "limit": 1}, "", ["list", "--history", "--limit", "1"]),
            ("search", {"query": "retried", "history": True}, "/search", ["search", "retried", "--history"]),
            ("read", {"path": "Queue.md", "snapshot": first}, "/read", ["read", "Queue.md", "--snapshot", first]),
            ("check_citation", {"url": url}, "/cite", ["cite", url]),
            ("changes", {"since": first}, "/changes", None),
        ]:
            answer = agent.get(API + route, params={"q" if k == "query" else k: v for k, v in arguments.items()})
            assert answer.status_code == 200
            assert call(tool, **arguments) == answer.json()
            assert not words or json.loads(pressmark(service.root, *words, "--json").stdout) == answer.json()


def test_history_is_marked_and_bad_input_is_explained(service):
    with connected(service) as (_, call):
        assert [item["path"] for item in call("list")["items"]] == ["Queue.md"]
        assert call("read", path="Old.md")["details"]["superseded_by"] == ["Queue.md"]
        old = call("read", path="Old.md", history=True)
        assert (old["superseded"], old["superseded_by"]) == (True, ["Queue.md"])
        assert call("read", path="docs/queues.md")["details"]["suggestions"] == ["Queue.md"]
        assert call("read", path="Queue.md", anchor="retry")["details"]["anchors"] == ["retries", "owners"]
        for snapshot in ("0" * 64, "", "published"):
            assert call("search", query="job", snapshot=snapshot)["code"] == "not_found"
        assert "but not snapshot_id" in call("read", path="Queue.md", snapshot_id="0" * 64)["message"]
        assert call("read", path="Queue#Owners") == call("read", path="Queue.md", anchor="owners")
        assert call("list", limit=0)["code"] == "invalid"


def test_the_tools_only_read_and_each_call_is_checked(service):
    agent = service.agent("reader")

    def post(**headers):
        return agent.post("/mcp", json=LIST_TOOLS, headers=ACCEPT | headers)

    tools = post().json()["result"]["tools"]
    assert {tool["name"]: tool["annotations"]["readOnlyHint"] for tool in tools} == dict.fromkeys(
        ["list", "search", "read", "changes", "check_citation"], True
    )
    assert [post(Host=host).status_code for host in ("docs.example.org:443", "other.example.org")] == [200, 421]
    assert post(Origin="https://other.example.org").status_code == 403
    Tokens(service.database).revoke("reader")
    assert post().status_code == 401
