"""The [navigation] table of pressmark.toml."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import Struct

from site_builder.source.schema import Problem
from site_builder.source.theme_settings import OUTSIDE_LINK, vault_path

_DEEPEST = 12
_MOST_ENTRIES = 50_000
_LONGEST_LABEL = 300
_FORMS = '"note.md", { Label = "note.md" }, { Label = "https://…" } or { Section = [ … ] }'


class Navigation(Struct, frozen=True):
    pages: tuple[Any, ...] = ()
    unlisted: tuple[str, ...] = ()
    internal: tuple[str, ...] = ()


class Written(Struct, frozen=True):
    """An entry of `pages`."""

    label: str
    typed: str = ""
    """A note, a folder, a glob or an outside address. Empty for a section."""
    children: tuple["Written", ...] = ()

    @property
    def is_link(self) -> bool:
        return OUTSIDE_LINK.fullmatch(self.typed) is not None

    @property
    def path(self) -> str:
        return vault_path(self.typed)

    def walk(self) -> Iterator["Written"]:
        yield self
        for child in self.children:
            yield from child.walk()


class _Wrong(Exception):
    pass


def written_entries(pages: Sequence[Any], depth: int = 1) -> tuple[Written, ...]:
    """Of a loaded config, whose entries are all well formed."""
    if depth > _DEEPEST:
        raise _Wrong(f"Sections can be {_DEEPEST} deep. Flatten them.")
    return tuple(_entry(each, depth) for each in pages)


def navigation_problems(navigation: Navigation) -> Iterator[Problem]:
    try:
        entries = written_entries(navigation.pages)
    except _Wrong as wrong:
        yield Problem(("navigation", "pages"), str(wrong))
        return
    count = sum(1 for entry in entries for _ in entry.walk()) + len(navigation.unlisted) + len(navigation.internal)
    if count > _MOST_ENTRIES:
        yield Problem(("navigation",), f"[navigation] can hold {_MOST_ENTRIES:,} entries. Name folders instead.")


def _entry(value: Any, depth: int) -> Written:
    label, target = next(iter(value.items())) if isinstance(value, dict) and len(value) == 1 else ("", value)
    if len(label) > _LONGEST_LABEL:
        raise _Wrong(f'A label can hold {_LONGEST_LABEL} characters, and "{label[:40]}…" is longer.')
    if isinstance(target, list) and label.strip():
        return Written(label, children=written_entries(target, depth + 1))
    if not isinstance(target, str) or not target.strip():
        shown = json.dumps(value, ensure_ascii=False, default=str)[:200]
        raise _Wrong(f'Each entry of "navigation.pages" must be {_FORMS}, not {shown}.')
    entry = Written(label.strip(), target)
    if entry.is_link and not entry.label:
        raise _Wrong(f'A link in "navigation.pages" needs a label. Write {{ Label = "{target}" }}.')
    return entry
