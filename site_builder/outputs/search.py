"""Runs Pagefind in the background, on pages of its own, so that it need not wait for the site's."""

import os
import re
import shutil
import subprocess
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from site_builder.diagnostics import Refused, error
from site_builder.outputs import search_cache
from site_builder.outputs.folders import read_files, write_files
from site_builder.outputs.search_pages import search_pages
from site_builder.outputs.wording import base_language
from site_builder.snapshot.model import Snapshot

INDEX_FOLDER = "pagefind/"

_UNSPACED_SCRIPT = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_UNUSED_INTERFACE = re.compile(r"pagefind-(.*ui\..*|highlight\.js)")
_MEMORY_FOLDER = "/dev/shm"
_SPARE_BYTES, _SCRATCH_BYTES_PER_CHARACTER = 1 << 28, 32

_Wait = Callable[[], dict[str, bytes]]


@contextmanager
def indexing(snapshot: Snapshot, cache: Path | None) -> Iterator[_Wait]:
    """Gives a function that waits for the index's files, by their names in the site. Leaving stops Pagefind."""
    pages = search_pages(snapshot)
    if not pages:
        yield dict
        return
    executable = _executable()
    language = _language(pages.values(), snapshot.manifest.site.language)
    installed = executable.stat()
    key = search_cache.key_of(installed.st_size, installed.st_mtime_ns, language, pages)
    if cache and (known := search_cache.load(cache, key)):
        yield known.copy
        return
    with _pagefind(executable, pages, language) as wait:

        def wait_and_keep() -> dict[str, bytes]:
            index = wait()
            if cache:
                search_cache.save(cache, key, index)
            return index

        yield wait_and_keep


def _language(pages: Iterable[str], language: str) -> str:
    """Pagefind finds words in Chinese, and English among it, only in an index that it takes for Chinese.

    That costs the stemming of other languages, so a site without such text is indexed in its own language.
    """
    if any(map(_UNSPACED_SCRIPT.search, pages)):
        return "zh"
    return re.sub("[^a-z]", "", base_language(language)) or "en"


def _executable() -> Path:
    from pagefind.service import get_executable  # Brings asyncio, which nothing else in a build needs.

    executable = get_executable()
    if executable is None or not executable.is_file():
        raise Refused(error("search_failed", "Pagefind is not installed. Install Pressmark again."))
    return executable.absolute()


@contextmanager
def _pagefind(executable: Path, pages: Mapping[str, str], language: str) -> Iterator[_Wait]:
    command = [str(executable), "--site", "pages", "--output-path", "index", "--force-language", language, "--silent"]
    # Pagefind takes settings from its environment and its working folder, and the site must depend on neither.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
    with TemporaryDirectory(prefix="pressmark-search-", dir=_memory_for(pages), ignore_cleanup_errors=True) as scratch:
        write_files(Path(scratch, "pages"), ((name, page.encode()) for name, page in pages.items()))
        try:
            process = subprocess.Popen(
                command, cwd=scratch, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
            )
        except OSError as failure:
            raise _failed(str(failure)) from failure

        def wait() -> dict[str, bytes]:
            _, said = process.communicate()
            if process.returncode:
                raise _failed(said.decode(errors="replace").strip() or f"it ended with status {process.returncode}")
            files = read_files(Path(scratch, "index"))
            return {INDEX_FOLDER + name: content for name, content in files if not _UNUSED_INTERFACE.fullmatch(name)}

        with process:
            try:
                yield wait
            finally:
                process.kill()


def _memory_for(pages: Mapping[str, str]) -> str | None:
    """A folder in memory with room to spare, unless the user chose one. A disk takes seconds over the many files."""
    needed = _SPARE_BYTES + _SCRATCH_BYTES_PER_CHARACTER * sum(map(len, pages.values()))
    with suppress(OSError):
        is_usable = os.access(_MEMORY_FOLDER, os.W_OK) and shutil.disk_usage(_MEMORY_FOLDER).free > needed
        if is_usable and "TMPDIR" not in os.environ:
            return _MEMORY_FOLDER
    return None


def _failed(cause: str) -> Refused:
    message = f"Pagefind could not index the site: {cause}. Check the disk's space, then build again."
    return Refused(error("search_failed", message))
