"""What became of a cited place, in the detail that a person is told."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reader_service.documents.citations import Trace, in_force, trace
from reader_service.documents.differences import Hunk, differences
from reader_service.documents.library import Library
from reader_service.documents.lookup import anchor_named
from reader_service.documents.passages import section_at
from reader_service.documents.renames import Renames
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from site_builder.snapshot.model import Document

Fate = Literal["unchanged", "edited", "renamed", "renamed_edited", "deleted", "note_deleted", "superseded"]


@dataclass(frozen=True)
class Standing:
    """Of a note, a section or a block of an old snapshot, in the one that is served."""

    served: View
    """In history mode."""
    found: Trace
    is_ahead: bool
    """Readers were rolled back to before the cited snapshot, so nothing has happened to it since."""

    @classmethod
    def of(cls, library: Library, view: View, document: Document, anchor: str = "") -> "Standing":
        """An anchor that names no section or block, as that of a footnote, stands for the whole note."""
        old, new = (library.view(view.scope, named, history=True) for named in (view.snapshot_id, None))
        try:
            anchor = anchor_named(document, anchor)
        except ServiceError:
            anchor = ""
        found = trace(old, new, Renames(old, new, library.between(old, new)), document, anchor)
        return cls(new, found, library.is_ahead(view))

    @property
    def unit(self) -> Literal["page", "section", "block"]:
        before = self.found.before
        return "section" if section_at(before.document, before.anchor) else "block" if before.anchor else "page"

    @cached_property
    def fate(self) -> Fate:
        found = self.found
        if found.after is None:
            return "deleted" if found.note else "note_deleted"
        if found.after.document.superseded and not found.before.document.superseded:
            return "superseded"
        if found.is_retitled:
            return "renamed_edited" if found.is_edited else "renamed"
        return "edited" if found.is_edited else "unchanged"

    @property
    def document(self) -> Document | None:
        """The note that has the place now or, if the place is gone, what became of its note."""
        return self.found.after.document if self.found.after else self.found.note

    @property
    def anchor(self) -> str:
        return self.found.after.anchor if self.found.after else ""

    @property
    def heading(self) -> str:
        section = section_at(self.document, self.anchor) if self.document else None
        return section.title if section else ""

    @property
    def has_changed_note(self) -> bool:
        """The section or block was taken to another note."""
        return self.document is not None and self.document is not self.found.note

    @property
    def has_note_moved(self) -> bool:
        return self.document is not None and self.document.path != self.found.before.document.path

    @property
    def instead(self) -> list[Document]:
        """What to read for a note that is superseded or deleted."""
        if self.document is None:
            return list(filter(None, [self.served.moved_to(self.found.before.document.path)]))
        return in_force(self.served, self.document) if self.fate == "superseded" else []

    @property
    def has_differences(self) -> bool:
        return self.fate in ("edited", "renamed", "renamed_edited", "deleted")

    def differences(self) -> list[Hunk]:
        return differences(self.found.before.text, self.found.after.text if self.found.after else "")
