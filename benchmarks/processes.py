"""Runs a program, and tells how long it took and how much memory it needed."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from benchmarks.largest import Largest

Command = Sequence[str | Path]

LOOPBACK = "127.0.0.1"
PATIENCE_SECONDS = 600
_RSS_UNIT = 1 if sys.platform == "darwin" else 1024
_LOG_TAIL = 1500


class Unmeasured(Exception):
    """Says why there is no figure."""


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int
    """Of the process, or of the largest child that it waited for."""
    largest: str
    """The executable that needed it, if known."""


class Process:
    def __init__(self, command: Command, folder: Path) -> None:
        """Its output goes to a log beside the folder."""
        self._name, self._log = " ".join(map(str, command)), folder.with_suffix(".log")
        self._started = time.perf_counter()
        with self._log.open("wb") as log:
            self._child = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )
        self._largest = Largest(self._child.pid)
        self._run: Run | None = None

    def finish(self) -> Run:
        if self._run is None:
            _, status, usage = os.wait4(self._child.pid, 0)
            self._child.returncode = os.waitstatus_to_exitcode(status)
            self._run = Run(time.perf_counter() - self._started, usage.ru_maxrss * _RSS_UNIT, self._largest.stop())
        return self._run

    def stop(self) -> Run:
        if self._run is None:
            with suppress(ProcessLookupError):
                os.killpg(self._child.pid, signal.SIGTERM)
        return self.finish()

    def wait_until(self, is_ready: Callable[[], bool]) -> None:
        while not is_ready():
            if os.waitid(os.P_PID, self._child.pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                raise self.failure("ended early")
            if time.perf_counter() - self._started > PATIENCE_SECONDS:
                raise self.failure("did not get ready")
            time.sleep(0.1)

    @property
    def succeeded(self) -> bool:
        return self._child.returncode == 0

    def age(self) -> float:
        return time.perf_counter() - self._started

    def output(self) -> str:
        return self._log.read_text(errors="replace")

    def failure(self, what: str) -> Unmeasured:
        return Unmeasured(f"`{self._name}` {what}: {self.output()[-_LOG_TAIL:]}")


@contextmanager
def running(command: Command, folder: Path) -> Iterator[Process]:
    process = Process(command, folder)
    try:
        yield process
    finally:
        process.stop()


def timed(command: Command, folder: Path) -> Run:
    os.sync()  # Or it would pay for the writes of whatever ran before.
    with running(command, folder) as process:
        run = process.finish()
    if not process.succeeded:
        raise process.failure("failed")
    return run


def output_of(command: Command, typed: str = "") -> str:
    done = subprocess.run(command, input=typed, capture_output=True, text=True, check=False)
    if done.returncode:
        raise Unmeasured(f"`{' '.join(map(str, command))}` failed: {(done.stderr or done.stdout)[-_LOG_TAIL:]}")
    return done.stdout


def pressmark(*arguments: str | Path) -> Command:
    return [Path(sys.executable).with_name("pressmark"), *arguments]


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as listener:
        return int(listener.getsockname()[1])
