"""What the site's search costs a visitor, and a deploy."""

import threading
from collections import Counter
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from benchmarks import builders, vaults
from benchmarks.preview import chromium
from benchmarks.processes import Unmeasured
from site_builder.outputs.search.index import INDEX_FOLDER

_TITLES, _COMMON_WORDS = 20, 5
_FETCHED = "performance.getEntriesByType('resource').reduce((sum, file) => sum + file.encodedBodySize, 0)"


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: object) -> None:
        pass


def first_query_bytes(root: Path) -> list[int]:
    """For each query: all that a new visitor fetches from opening the search to its results, from a plain host."""
    titles = [document.title.split()[:3] for document in builders.documents(root) if document.title.strip()]
    common = Counter(word.lower() for title in titles for word in title if word.isalpha()).most_common(_COMMON_WORDS)
    queries = [*map(" ".join, titles[:: max(1, len(titles) // _TITLES)]), *(word for word, _ in common)]
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=str(root / "site"))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            return _fetched_for(queries, f"http://127.0.0.1:{server.server_port}/404.html")
        except BrowserError as problem:
            raise Unmeasured(f"Chromium showed no results: {problem.message}") from problem
        finally:
            server.shutdown()


def _fetched_for(queries: list[str], url: str) -> list[int]:
    sizes = []
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium()) as browser:
        for query in queries:
            with browser.new_context() as visitor:
                page = visitor.new_page()
                page.goto(url)
                page.evaluate("performance.clearResourceTimings()")
                page.keyboard.press("/")
                page.fill("dialog input", query)
                page.wait_for_selector("dialog:is([data-state=found], [data-state=empty])")
                sizes.append(page.evaluate(_FETCHED))
    return sizes


def share_rewritten(builder: builders.Builder, path: str) -> float:
    """Of the shards, when a word is put in after the first sentence of a note."""
    shards = builder.root / "site" / INDEX_FOLDER / "shards"
    before = set(shards.iterdir())
    builder.after_edit(path, vaults.insert_word)
    after = set(shards.iterdir())
    return len(after - before) / len(after)
