"""Adds, renames and removes the entries and redirects of a valid manifest, in the layout that its author chose."""

import json
import re
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from reader_service.changes.splice import Replacement, spliced
from site_builder.source.encoding import decode
from site_builder.source.names import nfc

ListName = Literal["documents", "exclude", "attachments", "sources", "references"]

EMPTY = b'{\n  "version": 1\n}\n'

_STRING = r'"(?:\\.|[^"\\])*"'
_MEMBER = re.compile(
    rf"(?P<before>\s*)(?P<name>{_STRING})\s*:\s*(?:[\[{{](?P<items>(?:{_STRING}|[\s,:])*)[\]}}]|[\w.+-]+)"
)
_ITEM = re.compile(rf"(?P<before>\s*)(?P<entry>{_STRING})(?:\s*:\s*(?P<target>{_STRING}))?")


class _List(NamedTuple):
    member: re.Match[str]
    items: list[re.Match[str]]


def with_entry(data: bytes, name: ListName, entry: str) -> bytes:
    return with_entries(data, name, [entry])


def with_entries(data: bytes, name: ListName, entries: Collection[str]) -> bytes:
    return _appended(data, name, list(map(_quoted, entries)))


def with_entries_changed(data: bytes, name: ListName, changes: Mapping[str, str | None]) -> bytes:
    """Each entry is renamed in its place or, for None, removed."""
    return _changed(data, name, changes, "entry")


def with_redirects(data: bytes, changes: Mapping[str, str | None]) -> bytes:
    """Each former path leads to its new one or, for None, nowhere."""
    found = _find(decode(data).text, "redirects")
    present = set(map(_text, found.items)) if found else set()
    added = [f"{_quoted(old)}: {_quoted(new)}" for old, new in changes.items() if new and old not in present]
    return _changed(_appended(data, "redirects", added), "redirects", changes, "target")


def _appended(data: bytes, name: str, written: Sequence[str]) -> bytes:
    if not written:
        return data
    text = decode(data).text
    found = _find(text, name)
    if found is None:
        *_, last = _MEMBER.finditer(text)
        member = f',{last["before"] or " "}"{name}": {"{}" if name == "redirects" else "[]"}'
        return _appended(spliced(data, [Replacement(last.end(), last.end(), member)]), name, written)
    if found.items:
        last = found.items[-1]
        gap = _line_start(last["before"]) or (last["before"] if len(found.items) > 1 else " ")
        return spliced(data, [Replacement(last.end(), last.end(), "".join(f",{gap}{item}" for item in written))])
    outer = _line_start(found.member["before"])
    inner = outer + outer.lstrip("\n")
    items = inner + f",{inner or ' '}".join(written) + outer
    return spliced(data, [Replacement(*found.member.span("items"), items)])


def _changed(data: bytes, name: str, changes: Mapping[str, str | None], part: str) -> bytes:
    found = _find(decode(data).text, name) if changes else None
    if found is None:
        return data
    retyped = (
        Replacement(*item.span(part), _quoted(new))
        for item in found.items
        if (new := changes.get(_text(item))) and new != _text(item, part)
    )
    removed = {entry for entry, new in changes.items() if new is None}
    return spliced(data, [*retyped, *_removals(found.items, removed)])


def _removals(items: Sequence[re.Match[str]], removed: Container[str]) -> Iterator[Replacement]:
    """An item goes with the comma before it, or with the one after it if no earlier item stays."""
    first_kept = next((place for place, item in enumerate(items) if _text(item) not in removed), None)
    if first_kept is None:
        yield from [Replacement(items[0].start(), items[-1].end(), "")] if items else []
        return
    yield Replacement(items[0].start("entry"), items[first_kept].start("entry"), "")
    for before, item in zip(items[first_kept:], items[first_kept + 1 :], strict=False):
        if _text(item) in removed:
            yield Replacement(before.end(), item.end(), "")


def _find(text: str, name: str) -> _List | None:
    for member in _MEMBER.finditer(text):
        if json.loads(member["name"]) == name:
            return _List(member, list(_ITEM.finditer(text, *member.span("items"))))
    return None


def _text(item: re.Match[str], part: str = "entry") -> str:
    return nfc(json.loads(item[part]))


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _line_start(space: str) -> str:
    """The last line end in it with the indentation that follows, or nothing."""
    return space[space.rindex("\n") :] if "\n" in space else ""
