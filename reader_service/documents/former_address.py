"""Where the address of a note leads once the note has been renamed."""

from reader_service.documents.library import Library
from reader_service.documents.moved import renamed_lately
from reader_service.documents.past import Past
from reader_service.documents.view import View
from site_builder.snapshot.model import Document


def page_now(library: Library, view: View, path: str) -> Document | None:
    """For a path that has no page: by a redirect, or else by a rename in git, which leaves none."""
    if moved := view.moved_to(path):
        return moved
    note = path if path.lower().endswith(".md") else f"{path}.md"
    if not view.served or not view.may_read(note) or view.is_excluded(note):
        return None
    found = view.whole.documents.get(renamed_lately(library, note) or "")
    # The area that closed the old name may have gone with it.
    return found if found and Past(library, view.scope).last_read(note) else None
