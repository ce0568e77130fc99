"""Tells which of a later snapshot's documents an earlier one became: by a redirect, or else by its text."""

import posixpath
from collections.abc import Callable, Sequence
from functools import cached_property

from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from reader_service.documents.view import View
from site_builder.snapshot.model import Document


class Renames:
    def __init__(self, old: View, new: View, between: Sequence[Callable[[], View]] = ()) -> None:
        """`between` opens the snapshots that came between the two, oldest first."""
        self._old, self._new, self._between = old, new, between
        self._found: dict[str, Document | None] = {}

    def follow(self, path: str) -> Document | None:
        """The document at this path in the old snapshot, as it is in the new."""
        if path in self._new.documents or path not in self._old.documents:
            return self._new.documents.get(path)
        if path not in self._found:
            found = self._redirected(path) or self._step_by_step(path)
            self._found[path] = found or self._search(self._old.documents[path])
        return self._found[path]

    def _redirected(self, path: str) -> Document | None:
        """A redirect to a note that was there already only says what to read in place of a deleted one."""
        moved = self._new.moved_to(path)
        return moved if moved and moved.path not in self._old.documents else None

    def _step_by_step(self, path: str) -> Document | None:
        """Bisects the snapshots in between, since a rename is easiest to recognise before later edits pile up."""
        if not self._between:
            return None
        half = len(self._between) // 2
        middle = self._between[half]()
        found = Renames(self._old, middle, self._between[:half]).follow(path)
        return Renames(middle, self._new, self._between[half + 1 :]).follow(found.path) if found else None

    @cached_property
    def _added(self) -> list[Document]:
        old = self._old
        return [d for path, d in self._new.documents.items() if not (path in old.documents or old.is_withdrawn(path))]

    @cached_property
    def _added_words(self) -> list[frozenset[tuple[str, str]]]:
        return [pairs_of_words(self._new.markdown(document)) for document in self._added]

    def _search(self, lost: Document) -> Document | None:
        def keeps_its_name(document: Document) -> bool:
            return posixpath.basename(document.path) == posixpath.basename(lost.path)

        if lost.source_sha256 and (same := [d for d in self._added if d.source_sha256 == lost.source_sha256]):
            return max(same, key=keeps_its_name)
        text = self._old.markdown(lost)
        # A move rewrites relative links in the source but not in the Markdown object, so compare that too.
        if text.strip() and (same := [d for d in self._added if self._new.reads_as(d, self._old, lost)]):
            return max(same, key=keeps_its_name)
        words = pairs_of_words(text)
        scores = {d.path: likeness(words, own) for d, own in zip(self._added, self._added_words, strict=True)}
        alike = [document for document in self._added if scores[document.path] >= ALIKE]
        return max(alike, key=lambda document: (scores[document.path], keeps_its_name(document)), default=None)
