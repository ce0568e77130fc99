"""Merges JSON by its values. By lines, two new entries at the end of a list would lack the comma between them."""

import json
import re
from contextlib import suppress
from typing import Any

from reader_service.merging.order import is_reordered, merged_order

_ABSENT: Any = object()
_INDENT = re.compile(r"^[ \t]+", re.MULTILINE)


def merged_json(base: str, ours: str, theirs: str, by_lines: tuple[str, str]) -> tuple[str, str]:
    """With ours taken at each conflict, and with theirs. Raises ValueError if one of the three is not JSON.

    A merge by lines that means the same is preferred, since it keeps the file's layout.
    """
    old, our, their = map(_load, (base, ours, theirs))
    values = _merged(old, our, their), _merged(old, their, our)
    if values[0] == values[1]:
        text = _written(min(values, key=json.dumps), sorted([*by_lines, ours, theirs]), base)
        return text, text
    return _written(values[0], [by_lines[0], ours], base), _written(values[1], [by_lines[1], theirs], base)


def _load(text: str) -> Any:
    return json.loads(text, object_pairs_hook=_without_twins)


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError("A key is there twice.")
    return found


def _written(value: Any, candidates: list[str], like: str) -> str:
    for text in candidates:
        with suppress(ValueError):
            if _load(text) == value:
                return text
    return dumped_like(value, like)


def dumped_like(value: Any, like: str) -> str:
    """With the indentation and the last line end of `like`."""
    indent = _INDENT.search(like)
    text = json.dumps(value, indent=indent and indent[0], ensure_ascii=False)
    # Half of a surrogate pair can be saved only as an escape.
    return text.encode(errors="backslashreplace").decode() + "\n" * like.endswith("\n")


def _merged(base: Any, winner: Any, other: Any) -> Any:
    if winner == base:
        return other
    if other in (base, winner):
        return winner
    for kind, merge in ((dict, _objects), (list, _lists)):
        old = kind() if base is _ABSENT else base
        if all(isinstance(value, kind) for value in (old, winner, other)):
            return merge(old, winner, other)
    return winner


def _objects(base: Any, winner: Any, other: Any) -> Any:
    keys = {**base, **winner, **other}
    values = {key: _merged(*(side.get(key, _ABSENT) for side in (base, winner, other))) for key in keys}
    return {key: value for key, value in values.items() if value is not _ABSENT}


def _lists(base: Any, winner: Any, other: Any) -> Any:
    """The winner's whole, where the two cannot be matched up."""
    sides = [{_identity(item): item for item in side} for side in (base, winner, other)]
    if [len(side) for side in sides] != [len(base), len(winner), len(other)]:
        return winner
    old, first, second = sides[0], *sorted(sides[1:], key=list)
    added = [side.keys() - old.keys() for side in (first, second)]
    # An entry that both took out, each for another, is one entry with two new values.
    if old.keys() - first.keys() - second.keys() and all(added) and added[0] != added[1]:
        return winner
    if is_reordered(old, first) and is_reordered(old, second):
        return winner
    items = _objects(*sides)
    return [items[key] for key in merged_order(old, first, second, items)]


def _identity(item: Any) -> str:
    """A canvas's cards have ids, and areas have names."""
    names = [(key, item[key]) for key in ("id", "name") if isinstance(item, dict) and key in item]
    return json.dumps(names[0] if names else item, sort_keys=True)
