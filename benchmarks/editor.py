"""From a key press until the editor has painted it, in a long note, in Rich and in Source."""

from collections.abc import Iterator
from statistics import median

from playwright.sync_api import Error as BrowserError
from playwright.sync_api import Page, ViewportSize, sync_playwright

from benchmarks import preview, vaults
from benchmarks.measurements import Measurements
from benchmarks.processes import Unmeasured
from benchmarks.reader import served
from benchmarks.report import Result, Target

NOTE_BYTES = 200_000
_NOTE, _PLACE = "A long note.md", "The benchmark types here."
_KEYS = " the quick brown fox jumps over the lazy dog"
# Painting the preview, or waiting for the screen's refresh, would add the same to both views and hide the difference.
_WITHOUT_PREVIEW: ViewportSize = {"width": 900, "height": 800}
_UNTHROTTLED = ["--disable-frame-rate-limit", "--disable-gpu-vsync"]
_WATCH = """() => addEventListener("keydown", ({ timeStamp }) => {
  window.painted = new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      observer.disconnect();
      requestAnimationFrame(() => scheduler.postTask(() => resolve(performance.now() - timeStamp)));
    });
    observer.observe(document.querySelector(".cm-content"), { subtree: true, childList: true, characterData: true });
  });
}, { capture: true })"""
_SCROLL_ON = """(place) => {
  if (document.querySelector(".cm-content").textContent.includes(place)) return true;
  document.querySelector(".editor-writing").scrollBy(0, 1000);
}"""


def long_note(files: vaults.Files) -> bytes:
    """The vault's own notes, one after another, with a paragraph to type in half way."""
    bodies = [vaults.body_of(data) for name, data in files if name.endswith(".md")]
    bodies = [body for body in bodies if 0 < len(body) < NOTE_BYTES // 25]
    if not bodies:
        raise Unmeasured("The vault has no note to make a long one of.")
    half, taken = b"", 0
    while len(half) < NOTE_BYTES // 2:
        half, taken = half + bodies[taken % len(bodies)] + b"\n\n", taken + 1
    return b"# A long note\n\n" + half + _PLACE.encode() + b"\n\n" + half


def row(measured: Measurements) -> Iterator[Result]:
    measured.stop_service()
    root, note = measured.new_workspace("long note", ""), long_note(vaults.files_of(measured.source))
    vaults.commit(root, {f"{vaults.CONTENT}/{_NOTE}": note.decode()})
    try:
        with served(root) as reader, sync_playwright() as playwright:
            flags = [*preview.OFFLINE_FLAGS, *_UNTHROTTLED]
            browser = playwright.chromium.launch(executable_path=preview.chromium(), args=flags)
            page = browser.new_page(viewport=_WITHOUT_PREVIEW)
            cookies = (pair.split("=", 1) for pair in reader.cookie.split("; "))
            page.context.add_cookies([{"name": name, "value": value, "url": reader.url} for name, value in cookies])
            page.goto(f"{reader.url}/workspace/edit/{_NOTE}")
            page.wait_for_selector(".editor-preview article > *", state="attached")
            page.evaluate(_WATCH)
            page.wait_for_function(_SCROLL_ON, arg=_PLACE, polling=50)
            page.locator(".cm-content").get_by_text(_PLACE).click()
            turns = [[_typing(page, view) for view in ("rich", "source")] for _ in range(measured.runs)]
    except BrowserError as problem:
        raise Unmeasured(f"Chromium did not show the typing: {problem.message}") from problem
    rich, source = (median(view) for view in zip(*turns, strict=True))
    yield Result(
        f"A key press in a {len(note) / 1e3:.0f} kB note", rich, "ms", Target("at most", 2), source, "in Source"
    )


def _typing(page: Page, view: str) -> float:
    """The median milliseconds for a key."""
    page.click(f"[data-view={view}]")
    page.focus(".cm-content")
    page.keyboard.press("End")
    times: list[float] = []
    for key in _KEYS:
        page.keyboard.type(key)
        times.append(page.evaluate("painted"))
    return median(times)
