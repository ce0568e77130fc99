import hashlib
import os
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path


@cache
def code_fingerprint() -> bytes:
    """Of all that shapes a result besides its input. It is in the key of whatever is cached."""
    digest = hashlib.sha256(repr([sys.version_info[:2], *sorted(_installed())]).encode())
    for folder, _, names in sorted(os.walk(Path(__file__).parent)):
        for name in sorted(names):
            if name.endswith((".py", ".html")):
                digest.update(Path(folder, name).read_bytes())
    return digest.digest()


def _installed() -> set[str]:
    """Each library's name and version. To ask importlib.metadata would take a twentieth of a warm build."""
    found = set()
    for place in sys.path:
        with suppress(OSError):
            found |= {each.name for each in Path(place).iterdir() if each.name.endswith((".dist-info", ".egg-info"))}
    return found
