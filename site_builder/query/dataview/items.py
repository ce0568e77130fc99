"""List items and tasks, with their implicit fields."""

import re
from collections.abc import Callable, Iterable

from site_builder.query.dataview.fields import linkable_heading
from site_builder.query.dataview.tags import exact_tags
from site_builder.query.reading import Field, Item
from site_builder.query.values import File, Link, Markup, Record, Value

TypeFields = Callable[[list[Field]], dict[str, Value]]

_EMOJI = {"➕": "created", "🛫": "start", "⏳": "scheduled", "⌛": "scheduled", "✅": "completion"}
_EMOJI |= dict.fromkeys("📅📆🗓", "due")
_EMOJI_DATE = re.compile(rf"([{''.join(_EMOJI)}])\ufe0f?\s*+([0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}})")
_TASK_DATES = {
    "created": ("created", "ctime", "cday"),
    "due": ("due", "duetime", "dueday"),
    "completion": ("completed", "completion", "comptime", "compday"),
    "start": ("start",),
    "scheduled": ("scheduled",),
}
"""The fields that each of a task's dates may come from."""


class ListItem(Record):
    """One of the facts, so all of an audience's queries share it."""

    __slots__ = ("_fields", "_index", "_typed", "children", "file", "is_done", "is_task", "item", "parent")

    def __init__(self, file: File, index: int, item: Item, parent: "ListItem | None", typed: TypeFields) -> None:
        self.file, self._index, self.item, self.parent, self._typed = file, index, item, parent, typed
        self.is_task = item.status is not None
        self.is_done = item.status in (None, "x", "X")
        """With all that is below it."""
        self.children: list[ListItem] = []
        self._fields: dict[str, Value] | None = None

    def __repr__(self) -> str:
        return repr(self.item)

    @property
    def key(self) -> tuple[str, int]:
        return self.file.path, self._index

    def get(self, name: str) -> Value:
        read = (OF_TASKS if self.is_task else _OF_ITEMS).get(name)
        return read(self) if read else self.fields.get(name)

    def has(self, name: str) -> bool:
        return name in (OF_TASKS if self.is_task else _OF_ITEMS) or name in self.fields

    def names(self) -> Iterable[str]:
        implicit = OF_TASKS if self.is_task else _OF_ITEMS
        return dict.fromkeys((*(name for name in implicit if name not in _OLD_NAMES), *self.fields))

    @property
    def fields(self) -> dict[str, Value]:
        if self._fields is None:
            self._fields = self._read_fields()
        return self._fields

    def _read_fields(self) -> dict[str, Value]:
        dates = {_EMOJI[emoji]: day for emoji, day in reversed(_EMOJI_DATE.findall(self.item.text))}
        typed = [*self.item.fields, *(Field(name, Markup(day)) for name, day in dates.items())]
        if not typed:
            return {}
        fields = self._typed(typed)
        for name, spellings in _TASK_DATES.items() if self.is_task else ():
            value = next((fields[spelling] for spelling in spellings if spelling in fields), None)
            if value and not isinstance(value, bool):
                fields[name] = value[0] if isinstance(value, list) else value
        return fields

    def section(self) -> Link:
        return self._link_to(linkable_heading(self.item.heading))

    def link(self) -> Link:
        return self._link_to(f"^{self.item.block_id}") if self.item.block_id else self.section()

    def _link_to(self, fragment: str) -> Link:
        name = f"{self.file.name} > {fragment.removeprefix('^')}" if fragment else self.file.name
        return Link(self.file.path, name, fragment=fragment)


def list_items(file: File, typed_items: Iterable[Item], typed: TypeFields) -> list[ListItem]:
    items: list[ListItem] = []
    for index, item in enumerate(typed_items):
        parent = None if item.parent is None else items[item.parent]
        items.append(ListItem(file, index, item, parent, typed))
        if parent:
            parent.children.append(items[-1])
    for each in reversed(items):
        if each.parent and not each.is_done:
            each.parent.is_done = False
    return items


_OF_ITEMS: dict[str, Callable[[ListItem], Value]] = {
    "symbol": lambda each: each.item.symbol,
    "link": ListItem.link,
    "section": ListItem.section,
    "text": lambda each: each.item.text,
    "visual": lambda each: each.fields.get("visual") or each.item.text,
    "tags": lambda each: exact_tags(tuple(each.item.tags)),
    "line": lambda each: each.item.line,
    "lineCount": lambda each: each.item.line_count,
    "outlinks": lambda each: each.item.links,
    "path": lambda each: each.file.path,
    "children": lambda each: each.children,
    "task": lambda each: each.is_task,
    "annotated": lambda each: bool(each.fields),
    "parent": lambda each: each.parent.item.line if each.parent else each.fields.get("parent"),
    "blockId": lambda each: each.item.block_id or None,
}
_OLD_NAMES = {"subtasks": "children", "real": "task", "header": "section"}
_OF_ITEMS |= {old: _OF_ITEMS[new] for old, new in _OLD_NAMES.items()}
OF_TASKS = _OF_ITEMS | {
    "status": lambda each: each.item.status,
    "checked": lambda each: each.item.status != " ",
    "completed": lambda each: each.item.status in ("x", "X"),
    "fullyCompleted": lambda each: each.is_done,
}
