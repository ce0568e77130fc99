"""Writes a config as TOML that a person would be glad to edit: only what differs from the defaults."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

from site_builder.source.config import Config

_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_WIDTH = 100
_INDENT = "  "


def config_text(config: Config, comments: Mapping[str, str]) -> bytes:
    """`comments` has a last line for some tables, by the table's name."""
    changed = _changed(config)
    tables = {name: changed.pop(name, {}) for name, value in asdict(config).items() if isinstance(value, Struct)}
    blocks = [list(_pairs(changed))]
    for name, table in tables.items():
        if lines := [*_pairs(table), *([f"# {comments[name]}"] if name in comments else [])]:
            blocks.append([f"[{name}]", *lines])
    return ("\n\n".join("\n".join(block) for block in blocks if block) + "\n").encode(errors="replace")


def toml_value(value: Any, indent: str | None = None) -> str:
    """On one line, unless an `indent` is given and an array is long or holds tables."""
    if isinstance(value, Struct):
        value = _changed(value)
    if isinstance(value, dict):
        return f"{{ {', '.join(_pairs(value, indent))} }}"
    if not isinstance(value, list | tuple):
        # JSON's strings and truth values are TOML's too, but for DEL.
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    if all(isinstance(item, str) for item in value) or indent is None:
        line = f"[{', '.join(map(toml_value, value))}]"
        if indent is None or (not indent and len(line) <= _WIDTH):
            return line
    inner = indent + _INDENT
    return "".join(["[\n", *(f"{inner}{toml_value(item, inner)},\n" for item in value), indent, "]"])


def _pairs(table: Mapping[str, Any], indent: str | None = "") -> Iterator[str]:
    for name, value in table.items():
        yield f"{name if _BARE_KEY.fullmatch(name) else toml_value(name)} = {toml_value(value, indent)}"


def _changed(table: Struct) -> dict[str, Any]:
    defaults = asdict(type(table)())
    changed = {name: value for name, value in asdict(table).items() if value != defaults[name]}
    return {name: _changed(value) if isinstance(value, Struct) else value for name, value in changed.items()}
