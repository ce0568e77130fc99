"""Which of a program's processes needs the most memory. The system tells how much only once they have all ended."""

import re
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_SECONDS_BETWEEN_LOOKS = 0.25


class Largest:
    """Watches a process and its descendants, until stopped."""

    def __init__(self, pid: int) -> None:
        self._pid, self._seen = pid, (0, "")
        self._stopped = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def stop(self) -> str:
        """The name of its executable. Empty on a system without /proc."""
        self._stopped.set()
        return self._seen[1]

    def _watch(self) -> None:
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            self._seen = max([self._seen, *_peaks(str(self._pid))])


def _peaks(pid: str) -> Iterator[tuple[int, str]]:
    folder = Path("/proc", pid)
    with suppress(OSError):  # It may end at any moment.
        if peak := re.search(rb"VmHWM:\s*(\d+)", (folder / "status").read_bytes()):
            yield int(peak[1]), (folder / "exe").readlink().name
        for children in folder.glob("task/*/children"):
            for child in children.read_text().split():
                yield from _peaks(child)
