"""Runs Pagefind in the background, once for each set of pages. A run ends when this process does."""

import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from contextlib import contextmanager, suppress
from pathlib import Path

from site_builder.cores import usable_cores
from site_builder.diagnostics import Refused, error
from site_builder.outputs.search.parts import Pages
from site_builder.outputs.search.protocol import END, Files, index_in, requests_for

_MOST_AT_ONCE = 4
_ONE_THREAD = {"RAYON_NUM_THREADS": "1", "TOKIO_WORKER_THREADS": "1"}
"""Its own threads cost more than they gain."""
_READ_BYTES = 1 << 16


def executable() -> Path:
    from pagefind.service import get_executable  # Brings asyncio, which nothing else in a build needs.

    found = get_executable()
    if found is None or not found.is_file():
        raise Refused(error("search_failed", "Pagefind is not installed. Install Pressmark again."))
    return found.absolute()


def release() -> str:
    """Empty if it does not say."""
    with _start("--version") as process:
        return process.communicate()[0].decode(errors="replace").strip().rpartition(" ")[2]


@contextmanager
def running(sets: Mapping[int, Pages], language: str) -> Iterator[Iterator[tuple[int, Files]]]:
    """Gives each set's number with its index, as they end. Leaving stops Pagefind."""
    runs = _Runs()
    with ThreadPoolExecutor(min(usable_cores(), _MOST_AT_ONCE), "pagefind") as threads:
        try:
            numbers = {threads.submit(runs.answers, pages, language): number for number, pages in sets.items()}
            yield ((numbers.pop(run), _index_of(run)) for run in as_completed(numbers))
        finally:
            runs.stop()


class _Runs:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._stopped = False

    def answers(self, pages: Pages, language: str) -> list[bytes]:
        with self._lock:
            if self._stopped:
                return []
            process = _start("--service")
            self._processes.append(process)
        requests, said, ends = requests_for(pages, language), [], 0
        assert process.stdin and process.stdout
        # It reads on while its answers wait, and it ends as soon as its input does.
        with suppress(BrokenPipeError):
            process.stdin.write(b"".join(requests))
            process.stdin.flush()
        while ends < len(requests) and (more := os.read(process.stdout.fileno(), _READ_BYTES)):
            said.append(more)
            ends += more.count(END)
        complaint = process.communicate()[1].decode(errors="replace").strip()
        if ends < len(requests):
            raise _failed(complaint or f"it ended with status {process.returncode}")
        return b"".join(said).split(END)[:-1]

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            for process in self._processes:
                process.kill()


def _start(option: str) -> subprocess.Popen[bytes]:
    # Pagefind takes settings from its environment and its working folder, and the site must depend on neither.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PAGEFIND_")} | _ONE_THREAD
    pipe, folder = subprocess.PIPE, Path(__file__).parent
    try:
        return subprocess.Popen(
            [executable(), option], cwd=folder, env=environment, stdin=pipe, stdout=pipe, stderr=pipe
        )
    except OSError as failure:
        raise _failed(str(failure)) from failure


def _index_of(run: Future[list[bytes]]) -> Files:
    try:
        return index_in(run.result())
    except ValueError as failure:
        raise _failed(str(failure)) from failure


def _failed(cause: str) -> Refused:
    message = f"Pagefind could not index the site: {cause}. Check the machine's free memory, then build again."
    return Refused(error("search_failed", message))
