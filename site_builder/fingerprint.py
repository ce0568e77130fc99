import hashlib
import sys
from functools import cache
from importlib.metadata import version
from pathlib import Path

_LIBRARIES = (
    *("markdown-it-py", "Pygments", "math-core", "bleach", "nh3", "msgspec", "PyYAML", "python-frontmatter"),
    *("Jinja2", "MarkupSafe", "mkdocs", "mkdocs-material", "pymdown-extensions"),
)


@cache
def code_fingerprint() -> bytes:
    """Of all that shapes a result besides its input. It is in the key of whatever is cached."""
    digest = hashlib.sha256(repr([sys.version_info[:2], *map(version, _LIBRARIES)]).encode())
    for file in sorted(Path(__file__).parent.rglob("*")):
        if file.suffix in (".py", ".html"):
            digest.update(file.read_bytes())
    return digest.digest()
