"""Merges manifests by their entries. By lines, two that were both appended to would clash, or lose a comma."""

import json
from collections.abc import Collection
from typing import Any, get_args

from reader_service.changes import manifest_text
from reader_service.merging.json_values import dumped_like
from reader_service.merging.order import merged_order
from site_builder.diagnostics import Refused
from site_builder.source.encoding import decode, encode_like
from site_builder.source.manifest import parse_manifest, read_json
from site_builder.source.names import nfc

_Table = dict[str, Any]
_LISTS: tuple[manifest_text.ListName, ...] = get_args(manifest_text.ListName)


def is_valid(manifest: bytes) -> bool:
    try:
        parse_manifest(manifest, "internal")
    except Refused:
        return False
    return True


def merged_manifest(base: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    """None if one is invalid. Where both redirect a path, ours counts: the clash is then between the two notes."""
    sides = (base or manifest_text.EMPTY, ours, theirs)
    if not all(map(is_valid, sides)):
        return None
    old, our, their = map(_table, sides)
    wanted = {name: _merged_list(*(side.get(name, []) for side in (old, our, their))) for name in _LISTS}
    was, mine, other = (side.get("redirects", {}) for side in (old, our, their))
    led = {path: (other if mine.get(path) == was.get(path) else mine).get(path) for path in mine | other}
    return _rewritten(ours, wanted | {"redirects": {path: new for path, new in led.items() if new}})


def merged_access_file(base: bytes | None, ours: bytes, theirs: bytes) -> bytes | None:
    """None if both changed one area, since a mix of the two could let in people whom neither meant to."""
    try:
        tables = [_table(side) for side in (base or manifest_text.EMPTY, ours, theirs)]
        lists = [table.pop("areas", []) for table in tables]
        old, our, their = ({area["name"]: area for area in areas} for areas in lists)
    except (Refused, KeyError, TypeError):
        return None
    if tables[1] != tables[2] or list(map(len, lists)) != list(map(len, (old, our, their))):
        return None
    areas = []
    for name in our | their:
        was, mine, other = old.get(name), our.get(name), their.get(name)
        if was != mine != other != was:
            return None
        areas.append(other if mine == was else mine)
    return _dumped(tables[1] | {"areas": list(filter(None, areas))}, ours)


def as_before_for(base: bytes, theirs: bytes, held: Collection[str], gone: Collection[str]) -> bytes:
    """`theirs` without what it newly says of the `held` paths, and with the entries back of those that are `gone`.

    An exclusion and the removal of an entry whose file stays are left, since a withdrawal must not wait.
    """
    if not (is_valid(base) and is_valid(theirs)):
        return theirs
    old, their = _table(base), _table(theirs)
    wanted = {"exclude": their.get("exclude", [])}
    for name in (name for name in _LISTS if name != "exclude"):
        before = old.get(name, [])
        stays = [entry for entry in their.get(name, []) if entry in before or entry not in held]
        wanted[name] = _merged_list([entry for entry in before if entry in stays or entry not in gone], stays, before)
    led = {path: new for path, new in their.get("redirects", {}).items() if path not in held and new not in held}
    back = {path: new for path, new in old.get("redirects", {}).items() if path in held or new in held}
    return _rewritten(theirs, wanted | {"redirects": led | back})


def _merged_list(base: list[str], ours: list[str], theirs: list[str]) -> list[str]:
    """The order matters, since an entry's place is its note's in the navigation."""
    old, our, their = set(base), set(ours), set(theirs)
    return merged_order(base, ours, theirs, (our & their) | ((our | their) - old))


def _table(data: bytes) -> _Table:
    table: _Table = json.loads(nfc(json.dumps(read_json(data, "", "manifest_invalid", "")[1], ensure_ascii=False)))
    return table


def _rewritten(data: bytes, wanted: _Table) -> bytes:
    """In its own layout where entries only go or are appended. Else it is written anew, with its indentation."""
    table, edited = _table(data), data
    for name in _LISTS:
        has, needs = set(table.get(name, [])), set(wanted[name])
        edited = manifest_text.with_entries(edited, name, [entry for entry in wanted[name] if entry not in has])
        edited = manifest_text.with_entries_changed(edited, name, dict.fromkeys(has - needs))
    edited = manifest_text.with_redirects(edited, dict.fromkeys(table.get("redirects", {})) | wanted["redirects"])
    table |= {name: value for name, value in wanted.items() if value or name in table}
    return edited if _table(edited) == table else _dumped(table, data)


def _dumped(table: _Table, like: bytes) -> bytes:
    return encode_like(dumped_like(table, decode(like).text), like)
