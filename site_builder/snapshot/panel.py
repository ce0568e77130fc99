"""A document's properties as rows, whichever release stored it, and the text that they are found by."""

from collections.abc import Container, Iterator

from msgspec import UNSET

from site_builder.snapshot.model import Document, Property, Span

_SETTINGS = frozenset({"publish", "draft", "visibility", "permalink", "cssclass", "cssclasses"})


def panel_of(document: Document) -> tuple[Property, ...]:
    """A snapshot from before the panel has only the properties' texts, in no order of the author's."""
    if document.panel is not UNSET:
        return document.panel
    return tuple(_row(name, value) for name, value in sorted(document.properties.items()))


def is_bookkeeping(name: str) -> bool:
    """Whether a property tells a program what to do with the note, and says nothing of its subject."""
    return name.lower() in _SETTINGS or name.lower().endswith("-plugin")


def text_of(value: tuple[Span, ...]) -> str:
    return "".join(span.text for span in value)


def searched_lines(document: Document, indexed: Container[str]) -> Iterator[str]:
    """`name: values` for each row with words of its own. `indexed` are the names that the index has in another way."""
    for row in panel_of(document):
        is_searched = row.type != "checkbox" and not is_bookkeeping(row.name) and row.name.lower() not in indexed
        if is_searched and (text := ", ".join(map(text_of, row.values))):
            yield f"{row.name}: {text}"


def _row(name: str, value: object) -> Property:
    items = value if isinstance(value, list | tuple) else [value]
    values = tuple((Span(text),) for text in map(_as_text, items) if text)
    if items is value:
        return Property(name, "list", values)
    return Property(name, "checkbox" if value in ("true", "false") else "text", values)


def _as_text(value: object) -> str:
    if isinstance(value, dict):
        return "; ".join(f"{name}: {_as_text(inner)}" for name, inner in sorted(value.items()))
    if isinstance(value, list | tuple):
        return ", ".join(map(_as_text, value))
    return "" if value is None else str(value)
