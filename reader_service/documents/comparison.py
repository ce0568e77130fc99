"""What changed in one document between two snapshots."""

from typing import NamedTuple

from msgspec import UNSET

from reader_service.documents.differences import Hunk, differences
from reader_service.documents.raw import raw
from reader_service.documents.view import View
from site_builder.neutral import Target, relink_markdown
from site_builder.outputs.property_values import property_list
from site_builder.snapshot.model import Document


class Comparison(NamedTuple):
    source: list[Hunk]
    shown: list[Hunk]
    """Only if the source is the same: a query, an embed or a link can still make the page another."""


def compare_document(old: View, new: View, path: str) -> Comparison:
    """`path` may be the document's in either snapshot, if it was renamed in between."""
    moved = None if new.whole.find(path) else new.moved_to(path)
    after = new.document(moved.path if moved else path)
    before = old.document(next(filter(old.whole.find, (path, after.path, *new.former_paths(after.path))), path))
    if source := differences(raw(old, before).text, raw(new, after).text):
        return Comparison(source, [])
    with_panel = panels_differ(before, after)
    return Comparison([], differences(_shown(old, before, with_panel), _shown(new, after, with_panel)))


def panels_differ(old: Document, new: Document) -> bool:
    """One source gives another panel if a link's target or a type changes. An upgrade that adds one is no change."""
    return UNSET not in (old.panel, new.panel) and old.panel != new.panel


def _shown(view: View, document: Document, with_panel: bool) -> str:
    text = relink_markdown(view.markdown(document), _name_of)
    return f"{property_list(document.panel, _name_of)}\n\n{text}" if with_panel and document.panel else text


def _name_of(target: Target) -> str:
    return target.path + target.hash
