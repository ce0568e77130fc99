"""Runs Pagefind over the written pages."""

import os
import re
import subprocess
from pathlib import Path

from site_builder.diagnostics import Refused, error
from site_builder.outputs.wording import base_language

_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_UNUSED_INTERFACES = ("pagefind-*ui.*", "pagefind-highlight.js")


def needs_segmenting(text: str) -> bool:
    return _UNSPACED_SCRIPT.search(text) is not None


def index_pages(folder: Path, language: str, *, segment: bool) -> None:
    """Pagefind finds words in Chinese, and English among it, only in an index that it takes for Chinese.

    That costs the stemming of other languages, so a site without such text is indexed in its own language.
    """
    from pagefind.service import get_executable  # Brings asyncio, which nothing else in a build needs.

    executable = get_executable()
    if executable is None:
        raise Refused(error("search_failed", "Pagefind is not installed. Install Pressmark again."))
    code = "zh" if segment else re.sub("[^a-z]", "", base_language(language)) or "en"
    command = [str(executable), "--site", str(folder.resolve()), "--force-language", code, "--silent"]
    # Pagefind takes settings from its environment and its working folder, and the site must depend on neither.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    try:
        subprocess.run(command, cwd=folder / "assets", env=environment, check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError) as failure:
        said = (
            failure.stderr.decode(errors="replace").strip() if isinstance(failure, subprocess.SubprocessError) else ""
        )
        message = f"Pagefind could not index the site: {said or failure}. Check the disk's space, then build again."
        raise Refused(error("search_failed", message)) from failure
    for pattern in _UNUSED_INTERFACES:
        for file in (folder / "pagefind").glob(pattern):
            file.unlink()
