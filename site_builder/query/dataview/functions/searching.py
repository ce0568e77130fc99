"""Functions that look for one value in another. An accent matches whether it was typed as one character or two."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any
from unicodedata import normalize

from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.dataview.semantics import sort_key, type_name
from site_builder.query.run import Run
from site_builder.query.values import Link, Record, Value

_UNSPACED = r"\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
"""Thai, Lao, Japanese and Chinese, where a word may start at any character."""
_WORD = re.compile(rf"([^\W{_UNSPACED}]+)")

_composed: Callable[[str], str] = partial(normalize, "NFC")


def _folded(text: str) -> str:
    return normalize("NFC", text.lower())


def _has_part(prepare: Callable[[str], str], container: Any, part: str) -> bool:
    """`part` is prepared already. Like Dataview, it looks into the texts of a list too."""
    if isinstance(container, str):
        return part in prepare(container)
    if type(container) is list:
        for item in container:
            if part in prepare(item) if isinstance(item, str) else _has_part(prepare, item, part):
                return True
        return False
    names = container if type(container) is dict else container.names() if isinstance(container, Record) else ()
    return part in map(prepare, names)


def _has_equal(items: list[Value], wanted: Value, *, is_deep: bool) -> bool:
    """Most items are told from `wanted` without working out their keys."""
    path, key = wanted.path if type(wanted) is Link else "", None
    for item in items:
        if is_deep and type(item) is list:
            if _has_equal(item, wanted, is_deep=True):
                return True
        elif path and type(item) is Link:
            if item.path == path and type(wanted) is Link and item.fragment == wanted.fragment:
                return True
        elif type_name(item) == type_name(wanted) and sort_key(item) == (key := key or sort_key(wanted)):
            return True
    return False


def _contains(prepare: Callable[[str], str]) -> Definition:
    def contains(_: Run, container: Value, wanted: Value) -> bool:
        if not isinstance(wanted, str):
            return _has_equal([container], wanted, is_deep=True)
        return container is not None and _has_part(prepare, container, prepare(wanted))

    return Definition(contains, "any any", (1,))


def _contains_exactly(_: Run, container: Value, wanted: Value) -> bool:
    if not isinstance(wanted, str):
        return _has_equal(container if isinstance(container, list) else [container], wanted, is_deep=False)
    if not isinstance(container, list):
        return _has_part(_composed, container, _composed(wanted))
    if wanted.isascii():
        return wanted in container
    return _composed(wanted) in [_composed(item) for item in container if isinstance(item, str)]


def _contains_word(run: Run, text: str, word: str) -> bool:
    run.spend((len(text) + len(word)) // 20)
    return _with_edges_marked(word) in _with_edges_marked(text)


def _with_edges_marked(text: str) -> str:
    """A search for a marked word takes linear time, which a pattern with `\\b` around it would not."""
    return "\0".join(_WORD.split(_folded(text)))


DEFINITIONS = {
    "contains": _contains(_composed),
    "icontains": _contains(_folded),
    "econtains": Definition(_contains_exactly, "any any", (1,)),
    "containsword": Definition(_contains_word, "string string", (0, 1)),
    "startswith": Definition(lambda _, text, s: _composed(text).startswith(_composed(s)), "string string", (0, 1)),
    "endswith": Definition(lambda _, text, s: _composed(text).endswith(_composed(s)), "string string", (0, 1)),
}
