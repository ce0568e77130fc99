"""Properties as YAML. PyYAML writes them a character at a time, so it gets only those that need a quote or nesting."""

import re
import sys
from collections.abc import Mapping

_PLAIN = re.compile(r"[^\W\d_](?:[\w /.,;()'\"!?&+=%@*’“”«»–—、。，：；（）！？-]*+(?<! ))")
"""It starts with a letter, and holds no `:` or `#`."""
_OTHER_TYPES = frozenset(("yes", "no", "true", "false", "on", "off", "null"))
_LONGEST_KEY = 100


def as_yaml(values: Mapping[str, object], *, sort: bool) -> str:
    if values and (lines := _plain_lines(values, sort=sort)):
        return "".join(lines)
    import yaml  # It is slow to import, and a build that changes no note never needs it.

    return yaml.safe_dump(values, allow_unicode=True, sort_keys=sort, width=sys.maxsize)


def _plain_lines(values: Mapping[str, object], *, sort: bool) -> list[str] | None:
    lines = []
    for name in sorted(values) if sort else values:
        value = values[name]
        if not _is_plain(name) or len(name) > _LONGEST_KEY:
            return None
        if _is_plain(value):
            lines.append(f"{name}: {value}\n")
        elif type(value) is list and value and all(map(_is_plain, value)):
            lines += f"{name}:\n", *(f"- {item}\n" for item in value)
        else:
            return None
    return lines


def _is_plain(value: object) -> bool:
    return type(value) is str and _PLAIN.fullmatch(value) is not None and value.lower() not in _OTHER_TYPES
