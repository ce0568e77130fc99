"""Keeps a tool's result under the 50,000 characters at which MCP clients stop showing one."""

import json
from itertools import islice
from typing import Any

import msgspec

from reader_service.documents.paging import largest
from reader_service.errors import ServiceError

_ROOM = 49_000
"""The rest is for the protocol's envelope."""
_EXACT = frozenset({"markdown", "path", "previous_path", "anchor", "citation", "next_cursor", "notice"})
"""An agent sends these back or quotes them, so they are never cut."""
_SHORTEST_TEXT, _CHARACTERS_PER_ENTRY, _MOST_ENTRIES = 200, 20, 2500
_NOTICE = "To fit the size limit, each list here but `items` stops at {} entries, and long texts end in an ellipsis."


def fits(answer: object) -> bool:
    """A client may count both copies: the text as it is sent, and the structure as JSON with non-ASCII escaped."""
    text = msgspec.json.encode(answer)
    if len(text) > _ROOM:
        return False
    return len(msgspec.json.encode(text.decode())) + len(json.dumps(msgspec.json.decode(text))) <= _ROOM


def fitted(answer: object) -> object:
    """For what no page can end: a long outline, summary or list of differences, or an error's list of anchors."""
    if fits(answer):
        return answer
    whole = msgspec.to_builtins(answer)
    short = largest(lambda size: _cut(whole, size) | {"shortened": _NOTICE.format(size)}, _MOST_ENTRIES, fits, least=0)
    if not fits(short):
        raise ServiceError("too_large", "A path or an anchor in this answer is too long for a tool's result.")
    return short


def _cut(value: Any, entries: int, key: str = "") -> Any:
    if isinstance(value, dict) and key == "properties":
        # An author chose these names, so there may be any number, and none means what it does in an answer.
        return {name: _cut(inner, entries, key) for name, inner in islice(value.items(), entries)}
    if isinstance(value, dict):
        return {name: _cut(inner, entries, name) for name, inner in value.items()}
    if isinstance(value, list | tuple):
        return [_cut(inner, entries) for inner in (value if key == "items" else value[:entries])]
    length = _SHORTEST_TEXT + entries * _CHARACTERS_PER_ENTRY
    return f"{value[:length]}…" if isinstance(value, str) and key not in _EXACT and len(value) > length else value
