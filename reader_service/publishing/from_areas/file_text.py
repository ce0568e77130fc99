"""Writes one area into a valid access file. Every byte outside that area stays as its author wrote it."""

import json
import re
from collections.abc import Callable
from typing import Any

from reader_service.changes.splice import Replacement, spliced
from reader_service.publishing.from_areas.change import Rules
from site_builder.areas import Area, group_key
from site_builder.source.encoding import decode
from site_builder.source.key_lines import json_places
from site_builder.source.names import nfc

_EMPTY = b'{\n  "version": 1,\n  "areas": []\n}\n'


def with_change(data: bytes | None, rules: Rules) -> bytes:
    """`data` is None if there is no file yet."""
    data = data or _EMPTY
    text = decode(data).text
    starts = {key: offset for key, _, offset in json_places(text) if key[0] == "areas" and len(key) <= 2}
    spans = [(start, json.JSONDecoder().raw_decode(text, start)[1]) for key, start in starts.items() if len(key) == 2]
    opening = text.index("[", starts["areas",]) + 1
    if not spans:
        assert rules.new
        written = _laid_out(_members({}, None, rules.new), "\n    ", "\n      ")
        return spliced(data, [Replacement(opening, text.index("]", opening), f"\n    {written}\n  ")])
    start, end = spans[min(rules.place, len(spans) - 1)]
    if rules.new is None:
        if rules.place:
            start = spans[rules.place - 1][1]
        else:
            start, end = (start, spans[1][0]) if len(spans) > 1 else (opening, text.index("]", end))
        return spliced(data, [Replacement(start, end, "")])
    # A new area is laid out like the last one.
    before = text[len(text[:start].rstrip()) : start]
    inner = re.match(r"\{[ \t]*(?:\n\s*)?", text[start:end])
    gap = inner[0][inner[0].rindex("\n") :] if inner and "\n" in inner[0] else ""
    closing = text[len(text[: end - 1].rstrip()) : end - 1]
    if rules.old is None:
        written = _laid_out(_members({}, None, rules.new), closing, gap)
        return spliced(data, [Replacement(end, end, f",{before or ' '}{written}")])
    written = _laid_out(_members(json.loads(text[start:end]), rules.old, rules.new), closing, gap)
    return spliced(data, [Replacement(start, end, written)])


def _members(written: dict[str, Any], old: Area | None, new: Area) -> dict[str, Any]:
    """In the written order. What stays keeps its spelling."""
    wanted = {
        "name": new.name,
        "documents": _spelled(new.documents, written.get("documents", []), nfc),
        "read": _spelled(new.read, written.get("read", []), group_key),
        "write": None if new.write is None else _spelled(new.write, written.get("write", []), group_key),
        "guests": new.guests or None,
    }
    changed = {key: value for key, value in wanted.items() if old is None or getattr(old, key) != getattr(new, key)}
    return {key: value for key, value in (written | changed).items() if value is not None}


def _spelled(values: tuple[str, ...], written: list[str], key: Callable[[str], str]) -> list[str]:
    spellings = {key(text): text for text in written}
    return [spellings.get(value, value) for value in values]


def _laid_out(members: dict[str, Any], closing: str, gap: str) -> str:
    """With a `gap`, which starts a line, each member has its own line."""
    pairs = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in members.items()]
    return "{" + gap + f",{gap or ' '}".join(pairs) + (closing if gap else "") + "}"
