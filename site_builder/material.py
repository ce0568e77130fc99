"""The one module that knows MkDocs and Material for MkDocs, so that they can be replaced."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_ICON_NAME = re.compile(r"[a-z0-9]+(?:/[a-z0-9][a-z0-9-]{0,80}){1,2}")


@cache
def _folder() -> Path:
    # Found without an import, which every worker that parses notes would pay for.
    spec = find_spec("material")
    assert spec and spec.origin
    return Path(spec.origin).with_name("templates")


def icon(name: str) -> str | None:
    """The SVG of an icon such as `material/library` or `fontawesome/brands/github`. None if there is none."""
    file = _folder() / ".icons" / f"{name}.svg"
    return _text(file) if _ICON_NAME.fullmatch(name) and file.is_file() else None


def icon_of_code(code: str) -> str | None:
    """As `icon`, by the short code between the colons of `:fontawesome-brands-github:`."""
    return icon(code.replace("-", "/", 2 if code.startswith("fontawesome-") else 1))


@cache
def _text(file: Path) -> str:
    return file.read_text("utf-8").strip()
