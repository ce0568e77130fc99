"""Takes the manual's screenshots, of a copy of the manual itself. Usage: .venv/bin/python scripts/screenshots.py"""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

ROOT = Path(__file__).parent.parent
PRESSMARK = [sys.executable, "-m", "site_builder.cli"]
NOTE = "guide/Deploying.md"
LOGIN = {"username": "demo", "password": "for screenshots only"}


def copy_manual(folder: Path) -> None:
    for name in ("content", "manifests"):
        shutil.copytree(ROOT / name, folder / name)
    shutil.copy(ROOT / "pressmark.toml", folder)
    author = ["-c", "user.name=Pressmark", "-c", "user.email=pressmark@localhost"]
    for arguments in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Add the manual"]):
        subprocess.run(["git", *arguments], cwd=folder, check=True)
    add_user = [*PRESSMARK, "user", "add", LOGIN["username"], "--grant", "read,write,publish", "--password-stdin"]
    subprocess.run(add_user, cwd=folder, input=LOGIN["password"], text=True, check=True)


@contextmanager
def running(command: str, folder: Path) -> Iterator[str]:
    """Gives the URL that the command prints."""
    with subprocess.Popen([*PRESSMARK, command, "--port", "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            assert server.stdout
            yield re.findall(r"http://\S+", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def take(page: Page, name: str, url: str, shown: str) -> None:
    """Waits for the selector `shown`."""
    page.goto(url)
    page.locator(shown).first.wait_for()
    page.screenshot(path=ROOT / f"content/attachments/{name}.png")


def main(folder: Path) -> None:
    copy_manual(folder)
    with running("preview", folder) as site, running("serve", folder) as service, sync_playwright() as playwright:
        path = os.environ.get("PRESSMARK_CHROMIUM") or shutil.which("chromium")
        with playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"]) as browser:
            page = browser.new_page(viewport={"width": 1280, "height": 720}, locale="en")
            page.request.post(f"{service}api/identity/login", data=LOGIN)
            take(page, "site", f"{site}{NOTE.removesuffix('.md').lower()}/", "article")
            take(page, "reader", f"{service}workspace/docs/{NOTE}", "article")
            take(page, "editor", f"{service}workspace/edit/{NOTE}", ".note-body h2")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
