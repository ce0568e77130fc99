"""What the figures were measured on."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.builders import MATERIAL, ZENSICAL
from site_builder.cores import usable_cores


def describe() -> dict[str, str]:
    gigabytes = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1e9
    own = [f"{name} {version(name)}" for name in ("pressmark", "litestar", "uvicorn")]
    peers = [pin.replace("==", " ") for pin in dict.fromkeys([*ZENSICAL.pins, *MATERIAL.pins])]
    return {
        "hardware": f"{_processor()}, {usable_cores()} cores, {gigabytes:.0f} GB, {platform.system()}",
        "load at the start": f"{os.getloadavg()[0]:.1f}",
        "versions": ", ".join([f"Python {platform.python_version()}", *own]),
        "peers": ", ".join(peers),
    }


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.+)", details.read_text()) if details.exists() else None
    return named[1] if named else platform.machine()
