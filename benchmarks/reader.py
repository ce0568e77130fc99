"""A running service, and a person who reads and publishes there."""

import os
import random
import secrets
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode

import httpx

from benchmarks.processes import (
    LOOPBACK,
    PATIENCE_SECONDS,
    Process,
    Unmeasured,
    free_port,
    output_of,
    pressmark,
    running,
)
from benchmarks.vaults import new_word

_API = "/api/workspace/documents"
_SHOWN_WITHIN_SECONDS = 60
_BLOCK_BYTES = 512


class Reader:
    def __init__(self, root: Path, process: Process, client: httpx.Client) -> None:
        self.root, self.process, self._client = root, process, client
        self.url = str(client.base_url).rstrip("/")
        self.cookie = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
        self._items = list(self._catalogue())
        random.Random(0).shuffle(self._items)

    def pages(self) -> list[str]:
        return [_page(item["path"]) for item in self._items]

    def title_queries(self) -> list[str]:
        """The first one, two or three words of each title."""
        queries = (" ".join(item["title"].split()[: 1 + place % 3]) for place, item in enumerate(self._items))
        return list(dict.fromkeys(queries))

    def visit(self, addresses: Iterable[str]) -> None:
        for address in addresses:
            self._ask("GET", address)

    def editable(self) -> list[str]:
        return [item["path"] for item in self._items if item["type"] not in ("decision", "pointer")]

    def publish_edit(self, path: str) -> float:
        """The seconds from asking for the publish until the page shows the new text."""
        word, source = new_word(), self._ask("GET", f"{_API}/raw", params={"path": path})
        markdown = source.text.removeprefix("\ufeff") + f"\n\n{word}\n"
        draft = {"path": path, "markdown": markdown, "source_sha256": source.headers["X-Content-SHA256"]}
        saved = self._write("PUT", "draft", **draft, draft_revision=0)
        started = time.perf_counter()
        self._write("POST", "publish", drafts=[{"path": path, "draft_revision": saved["draft_revision"]}])
        while word not in self._ask("GET", _page(path)).text:
            if time.perf_counter() - started > _SHOWN_WITHIN_SECONDS:
                raise Unmeasured(f"The reader does not show the published edit of {path}.")
            time.sleep(0.005)
        seconds = time.perf_counter() - started
        if not self.search(word):
            raise Unmeasured(f"Search does not find the published edit of {path}.")
        return seconds

    def search(self, query: str) -> Any:
        return self._ask("GET", f"{_API}/search", params={"q": query}).json()["items"]

    def stored_bytes(self) -> int:
        """What the store and the whole cache, search indexes included, take on disk."""
        tops = (self.root / "snapshots", self.root / ".pressmark" / "cache")
        files = (Path(parent, name) for top in tops for parent, _, names in os.walk(top) for name in names)
        return sum({status.st_ino: status.st_blocks * _BLOCK_BYTES for status in map(Path.stat, files)}.values())

    def _catalogue(self) -> Iterator[dict[str, Any]]:
        page = self._ask("GET", _API).json()
        yield from page["items"]
        while cursor := page["next_cursor"]:
            page = self._ask("GET", _API, params={"cursor": cursor}).json()
            yield from page["items"]

    def _write(self, method: str, route: str, **body: object) -> Any:
        return self._ask(method, f"{_API}/{route}", json={"operation_id": str(uuid.uuid4()), **body}).json()

    def _ask(self, method: str, url: str, **options: Any) -> httpx.Response:
        answer = self._client.request(method, url, **options)
        if not answer.is_success:
            raise Unmeasured(f"{method} {url} was answered with {answer.status_code}: {answer.text[:300]}")
        return answer


@contextmanager
def served(root: Path, groups: Iterable[str] = ()) -> Iterator[Reader]:
    name, password, port = "bench", secrets.token_urlsafe(), free_port()
    options = ["--grant=read,write,publish", *(f"--group={group}" for group in groups), "--password-stdin"]
    output_of(pressmark("-C", root, "user", "add", name, *options), password)
    with running(pressmark("serve", "--port", str(port)), root) as process, client_of(port) as client:
        process.wait_until(lambda: answers(client, "/readyz"))
        signed_in = client.post("/api/identity/login", json={"username": name, "password": password})
        client.headers["X-CSRF-Token"] = signed_in.raise_for_status().json()["csrf_token"]
        yield Reader(root, process, client)


def client_of(port: int) -> httpx.Client:
    return httpx.Client(base_url=f"http://{LOOPBACK}:{port}", timeout=PATIENCE_SECONDS, trust_env=False)


def answers(client: httpx.Client, url: str) -> bool:
    try:
        return client.get(url).is_success
    except httpx.TransportError:
        return False


def searches(queries: Iterable[str]) -> list[str]:
    return [f"{_API}/search?{urlencode({'q': query})}" for query in queries]


def _page(path: str) -> str:
    return f"/workspace/docs/{quote(path)}"
