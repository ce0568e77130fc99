"""Requests a second, as wrk counts them."""

import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from tempfile import NamedTemporaryFile
from typing import NamedTuple

from benchmarks.processes import LOOPBACK, Unmeasured, free_port, output_of, running
from benchmarks.reader import answers, client_of

_CONNECTIONS, _SECONDS = 16, 3


class _Load(NamedTuple):
    answers: int
    rate: float


def rate(url: str, addresses: Sequence[str], runs: int, cookie: str = "") -> float:
    """The median of the runs, after one that does not count. Each starts at the first address."""
    _load(url, addresses, cookie)
    return median(_load(url, addresses, cookie).rate for _ in range(runs))


def rate_of_first_requests(url: str, addresses: Sequence[str], runs: int, cookie: str) -> float:
    """As `rate`, but no address is asked for twice."""
    loads = [_load(url, addresses[run::runs], cookie) for run in range(runs)]
    if any(load.answers + _CONNECTIONS > len(addresses) // runs for load in loads):
        raise Unmeasured("The notes have too few words for so many different queries.")
    return median(load.rate for load in loads)


def bare_rate(folder: Path, runs: int) -> float:
    folder.mkdir(exist_ok=True)
    port = free_port()
    command = [sys.executable, "-P", str(Path(__file__).with_name("bare.py")), str(port)]
    with running(command, folder) as process, client_of(port) as client:
        process.wait_until(lambda: answers(client, "/"))
        return rate(f"http://{LOOPBACK}:{port}", ["/"], runs)


def _load(url: str, addresses: Sequence[str], cookie: str) -> _Load:
    if (wrk := shutil.which("wrk")) is None:
        raise Unmeasured("Request rates need `wrk`. Install it.")
    with NamedTemporaryFile("w") as listed:
        print(*addresses, sep="\n", file=listed, flush=True)
        options = ["--threads=1", f"--connections={_CONNECTIONS}", f"--duration={_SECONDS}s", "--timeout=30s"]
        script = f"--script={Path(__file__).with_suffix('.lua')}"
        printed = output_of([wrk, *options, script, f"--header=Cookie: {cookie}", url, "--", listed.name])
    counts: dict[str, int] = json.loads(printed.splitlines()[-1])
    if counts["good"] != counts["answers"]:
        raise Unmeasured(f"Only {counts['good']} of {counts['answers']} answers were 200.")
    return _Load(counts["good"], counts["good"] / counts["microseconds"] * 1e6)
