"""From saving a note until the preview shows it."""

import os
import re
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import httpx
from playwright.sync_api import Error as BrowserError
from playwright.sync_api import sync_playwright

from benchmarks import vaults
from benchmarks.builders import Document
from benchmarks.processes import LOOPBACK, Run, Unmeasured, free_port, pressmark, running
from benchmarks.reader import answers, client_of

WaitFor = Callable[[str], None]

# No name resolves, so what a note embeds from other hosts is not fetched.
OFFLINE_FLAGS = (f"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE {LOOPBACK}", "--no-proxy-server")
_SHOWN_WITHIN_SECONDS = 120
_PAUSE_SECONDS = 3
"""Before each save, as an author would."""


def chromium() -> str | None:
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return os.environ.get("PRESSMARK_CHROMIUM") or next(found, None)


def saves(root: Path, document: Document, runs: int) -> tuple[list[float], Run]:
    """The seconds that each save took to show, and the run of the preview itself."""
    port, address, seconds = free_port(), f"/{document.url}", []
    with running(pressmark("preview", "--port", str(port)), root) as process, client_of(port) as client:
        process.wait_until(lambda: answers(client, address))
        with (_in_browser if chromium() else _by_reload_channel)(client, address) as wait_for:
            for _ in range(runs):
                time.sleep(_PAUSE_SECONDS)
                started = time.perf_counter()
                wait_for(vaults.edit(root / vaults.CONTENT / document.path))
                seconds.append(time.perf_counter() - started)
        return seconds, process.stop()


@contextmanager
def _in_browser(client: httpx.Client, address: str) -> Iterator[WaitFor]:
    def wait_for(word: str) -> None:
        shown = "word => document.querySelector('article')?.textContent.includes(word)"
        page.wait_for_function(shown, arg=word, polling=10, timeout=_SHOWN_WITHIN_SECONDS * 1000)

    try:
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE_FLAGS)
            page = browser.new_page(bypass_csp=True)
            page.goto(str(client.base_url.join(address)))
            yield wait_for
    except BrowserError as problem:
        raise Unmeasured(f"Chromium did not show the save: {problem.message}") from problem


@contextmanager
def _by_reload_channel(client: httpx.Client, address: str) -> Iterator[WaitFor]:
    page = client.get(address).text

    def wait_for(word: str) -> None:
        nonlocal page
        deadline = time.monotonic() + _SHOWN_WITHIN_SECONDS
        while word not in page:
            version = re.findall(r'data-version="(\w+)"', page)[-1]
            with client.stream("GET", f"/.pressmark/changes?{version}") as changes:
                next(line for line in changes.iter_lines() if line.startswith("data:") or time.monotonic() > deadline)
            if time.monotonic() > deadline:
                raise Unmeasured("The preview did not show the save.")
            page = client.get(address).text

    yield wait_for
