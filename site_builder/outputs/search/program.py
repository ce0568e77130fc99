"""Runs Pagefind in the background, once for each set of pages."""

import os
import re
import shutil
import subprocess
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

from site_builder.cores import usable_cores
from site_builder.diagnostics import Refused, error
from site_builder.outputs.folders import NewFolder, read_files
from site_builder.outputs.search.parts import Pages

Files = dict[str, bytes]

_MOST_AT_ONCE = 4
_ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKIO_WORKER_THREADS": "1"}
"""Its own threads cost more than they gain."""
_UNUSED_INTERFACE = re.compile(r"pagefind-(.*ui\..*|highlight\.js)")
_MEMORY_FOLDER = "/dev/shm"
_SPARE_BYTES, _SCRATCH_BYTES_PER_CHARACTER = 1 << 28, 32


def executable() -> Path:
    from pagefind.service import get_executable  # Brings asyncio, which nothing else in a build needs.

    found = get_executable()
    if found is None or not found.is_file():
        raise Refused(error("search_failed", "Pagefind is not installed. Install Pressmark again."))
    return found.absolute()


class Runs:
    """Each reads the folder `pages` inside its own folder, and writes `index` there."""

    def __init__(self, language: str) -> None:
        options = ["--site", "pages", "--output-path", "index", "--force-language", language, "--silent"]
        self._command = [str(executable()), *options]
        self._waiting: deque[tuple[int, Path]] = deque()
        self._ended: SimpleQueue[tuple[int, Path, str | None]] = SimpleQueue()
        self._count = 0
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._threads: list[threading.Thread] = []

    def start(self, folders: Mapping[int, Path]) -> None:
        self._waiting.extend(folders.items())
        self._count = len(folders)
        for _ in range(min(self._count, usable_cores(), _MOST_AT_ONCE)):
            thread = threading.Thread(target=self._run_each, name="pagefind")
            thread.start()
            self._threads.append(thread)

    def results(self) -> Iterator[tuple[int, Files]]:
        """As they end."""
        for _ in range(self._count):
            number, folder, fault = self._ended.get()
            if fault:
                message = f"Pagefind could not index the site: {fault}. Check the disk's space, then build again."
                raise Refused(error("search_failed", message))
            files = read_files(folder / "index")
            yield number, {name: content for name, content in files if not _UNUSED_INTERFACE.fullmatch(name)}

    def stop(self) -> None:
        with self._lock:
            self._waiting.clear()
            for process in self._processes:
                process.kill()
        for thread in self._threads:
            thread.join()

    def _run_each(self) -> None:
        # Pagefind takes settings from its environment and its working folder, and the site must depend on neither.
        environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")}
        environment |= _ONE_THREAD
        while True:
            with self._lock:
                if not self._waiting:
                    return
                number, folder = self._waiting.popleft()
                try:
                    process = subprocess.Popen(
                        self._command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
                    )
                except OSError as failure:
                    self._ended.put((number, folder, str(failure)))
                    continue
                self._processes.append(process)
            said = process.communicate()[1].decode(errors="replace").strip()
            fault = (said or f"it ended with status {process.returncode}") if process.returncode else None
            self._ended.put((number, folder, fault))


@contextmanager
def running(sets: Mapping[int, Pages], language: str) -> Iterator[Iterator[tuple[int, Files]]]:
    """Gives each set's number with its index. Leaving stops Pagefind."""
    runs = Runs(language)
    place = _memory_for(sets.values())
    with TemporaryDirectory(prefix="pressmark-search-", dir=place, ignore_cleanup_errors=True) as scratch:
        folders = {number: Path(scratch, str(number)) for number in sets}
        for number, pages in sets.items():
            NewFolder(folders[number] / "pages").write_all((name, page.encode()) for name, page in pages.items())
        try:
            runs.start(folders)
            yield runs.results()
        finally:
            runs.stop()


def _memory_for(sets: Iterable[Pages]) -> str | None:
    """A folder in memory with room to spare, unless the user chose one. A disk takes seconds over the many files."""
    needed = _SPARE_BYTES + _SCRATCH_BYTES_PER_CHARACTER * sum(len(page) for pages in sets for page in pages.values())
    with suppress(OSError):
        is_usable = os.access(_MEMORY_FOLDER, os.W_OK) and shutil.disk_usage(_MEMORY_FOLDER).free > needed
        if is_usable and "TMPDIR" not in os.environ:
            return _MEMORY_FOLDER
    return None
