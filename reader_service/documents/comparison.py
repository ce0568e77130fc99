"""What changed in one document between two snapshots."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from msgspec import UNSET

from reader_service.documents.differences import Hunk, differences
from reader_service.documents.raw import raw
from reader_service.documents.renames import Renames
from reader_service.documents.view import View
from site_builder.neutral import Target, relink_markdown
from site_builder.outputs.property_values import property_list
from site_builder.snapshot.model import Document


class Comparison(NamedTuple):
    source: list[Hunk]
    shown: list[Hunk]
    """Only if the source is the same: a query, an embed or a link can still make the page another."""
    former_path: str = ""
    """If the document was renamed in between."""


def compare_document(old: View, new: View, path: str, between: Sequence[Callable[[], View]] = ()) -> Comparison:
    """`path` may be the document's in either snapshot, if it was renamed in between. `between` is as for Renames."""
    moved = None if new.whole.find(path) else new.moved_to(path)
    after = new.document(moved.path if moved else path)
    then = next(filter(old.whole.find, (path, after.path, *new.former_paths(after.path))), None)
    # A rename in git leaves no redirect.
    if then is None and (found := Renames(new, old, between[::-1]).follow(after.path)):
        then = found.path
    before = old.document(then or path)
    former_path = "" if before.path == after.path else before.path
    if source := differences(raw(old, before).text, raw(new, after).text):
        return Comparison(source, [], former_path)
    with_panel = panels_differ(before, after)
    shown = differences(_shown(old, before, with_panel), _shown(new, after, with_panel))
    return Comparison([], shown, former_path)


def panels_differ(old: Document, new: Document) -> bool:
    """One source gives another panel if a link's target or a type changes. An upgrade that adds one is no change."""
    return UNSET not in (old.panel, new.panel) and old.panel != new.panel


def _shown(view: View, document: Document, with_panel: bool) -> str:
    text = relink_markdown(view.markdown(document), _name_of)
    return f"{property_list(document.panel, _name_of)}\n\n{text}" if with_panel and document.panel else text


def _name_of(target: Target) -> str:
    return target.path + target.hash
