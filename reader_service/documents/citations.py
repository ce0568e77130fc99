"""Whether what a citation names still holds."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from msgspec import Struct

from reader_service.documents.addresses import PAGES, citation
from reader_service.documents.differences import Hunk, differences
from reader_service.documents.likeness import ALIKE, likeness, pairs_of_words
from reader_service.documents.lookup import anchor_named, document_named
from reader_service.documents.passages import Passages, anchors, section_at
from reader_service.documents.renames import Renames
from reader_service.documents.schemas import Item, item
from reader_service.documents.view import View
from reader_service.errors import ServiceError
from site_builder.neutral import Target, relink_markdown
from site_builder.snapshot.model import Document
from site_builder.snapshot.names import short

State = Literal["current", "changed", "moved", "superseded", "gone"]


class Cited(Struct, frozen=True):
    snapshot_id: str
    path: str
    anchor: str

    @classmethod
    def parse(cls, url: str) -> "Cited":
        """The URL's host is never contacted, so it may be any or missing."""
        try:
            parts = urlsplit(url.strip().replace("&amp;", "&"))
        except ValueError:
            parts = urlsplit("")
        _, _, path = parts.path.partition(f"{PAGES}/")
        snapshots = parse_qs(parts.query).get("snapshot", [])
        if not path or len(snapshots) != 1:
            raise ServiceError("invalid", f"This is not a citation, which reads {PAGES}/PATH?snapshot=ID#ANCHOR.")
        # Commands accept names such as `published` for a snapshot. A citation with such a name would never go stale.
        if not re.fullmatch("[0-9a-f]{64}", snapshots[0]):
            raise ServiceError("not_found", "No snapshot has this id. A citation needs all 64 hex digits of one.")
        return cls(snapshots[0], unquote(path), unquote(parts.fragment))


class Verdict(Struct, kw_only=True):
    state: State
    cited: Cited
    snapshot_id: str
    """The snapshot that it was checked against. The fields below say where the text is in that snapshot."""
    working_draft: bool
    path: str | None = None
    anchor: str | None = None
    status: str | None = None
    citation: str | None = None
    differences: list[Hunk] = []
    successors: list[Item] = []
    """The documents in force that supersede it, directly or through others."""

    @property
    def holds(self) -> bool:
        return self.state in ("current", "moved")


class _Place(NamedTuple):
    document: Document
    anchor: str
    text: str


class Trace(NamedTuple):
    before: _Place
    after: _Place | None
    note: Document | None
    """What the cited note became. `after` may be in another."""

    @property
    def is_edited(self) -> bool:
        """Apart from its heading."""
        return self.after is not None and _without_heading(self.after) != _without_heading(self.before)

    @property
    def is_retitled(self) -> bool:
        return self.after is not None and _is_retitled(self.before, self.after)


def trace(old: View, new: View, renames: Renames, document: Document, anchor: str) -> Trace:
    """Both views are in history mode, and the anchor is one of the document's, or empty."""
    search = _Search(old, new, renames, document, anchor)
    before, later = search.cited(), renames.follow(document.path)
    if later and later.superseded and not document.superseded:
        return Trace(before, _Place(later, "", ""), later)
    return Trace(before, search.find(before, later), later)


def check(cited: Cited, old: View, new: View, renames: Renames) -> Verdict:
    """Both views are in history mode."""
    verdict = Verdict(state="gone", cited=cited, snapshot_id=new.snapshot_id, working_draft=new.working_draft)
    if old.is_withdrawn(cited.path):
        return verdict  # Saying more would reveal something of a withdrawn note.
    document = document_named(old, cited.path)
    found = trace(old, new, renames, document, anchor_named(document, cited.anchor))
    before, place = found.before, _Place(found.note, "", "") if found.note and found.note.superseded else found.after
    if place is None:
        return verdict
    if place.document.superseded:
        verdict.state = "superseded"
        verdict.successors = [item(new, each) for each in in_force(new, place.document)]
    elif found.is_edited or found.is_retitled:
        verdict.state, verdict.differences = "changed", differences(before.text, place.text)
    else:
        verdict.state = "current" if (place.document.path, place.anchor) == (document.path, before.anchor) else "moved"
    verdict.path, verdict.anchor, verdict.status = place.document.path, place.anchor, place.document.status
    verdict.citation = citation(new, place.document.path, place.anchor)
    return verdict


@dataclass(frozen=True)
class _Search:
    old: View
    new: View
    renames: Renames
    document: Document
    anchor: str

    def cited(self) -> _Place:
        return next(self._places(self.old, self.document, [self.anchor]))

    def find(self, before: _Place, later: Document | None) -> _Place | None:
        """Where the same text is now or, failing that, the section that it was edited into."""
        if not self.anchor:
            return next(self._places(self.new, later, [""])) if later else None
        places = list(self._places(self.new, later, anchors(later))) if later else []
        same_anchor = next((place for place in places if place.anchor == self.anchor), None)
        if same_anchor and same_anchor.text == before.text:
            return same_anchor
        # Ignore text that another section already had: matching it would report an edit as a move.
        others = [name for name in anchors(self.document) if name != self.anchor]
        known = {place.text for place in self._places(self.old, self.document, others)}
        fresh = [place for place in places if place.text not in known]
        if same_anchor and same_anchor.text in known and [p.text for p in places].count(same_anchor.text) == 1:
            same_anchor = None  # A later section of the same name has inherited the anchor.
        found = next((place for place in fresh if place.text == before.text), None) or same_anchor
        if found := found or next((place for place in self._elsewhere(later) if place.text == before.text), None):
            return found
        body = _without_heading(before)
        words = pairs_of_words(body)

        def score(place: _Place) -> float:
            """A text of one word has no pairs."""
            other = _without_heading(place)
            return 1 if other == body and body.strip() else likeness(words, pairs_of_words(other))

        scores = [(score(place), place) for place in fresh]
        renamed = [
            (alike, place)
            for alike, place in scores
            if alike >= ALIKE and (place.anchor not in others or _are_namesakes(before, place))
        ]
        return max(renamed, key=lambda scored: scored[0])[1] if renamed else None

    def _elsewhere(self, but: Document | None) -> Iterator[_Place]:
        """The places in other documents that have this anchor now and did not before."""
        for path, document in self.new.documents.items():
            before = self.old.documents.get(path)
            had_it = before is not None and self.anchor in anchors(before)
            if document is not but and self.anchor in anchors(document) and not had_it:
                yield from self._places(self.new, document, [self.anchor])

    def _places(self, view: View, document: Document, names: list[str]) -> Iterator[_Place]:
        def name_of(target: Target) -> str:
            """A link stays the same when its note is renamed; a picture does not when its bytes change."""
            if target.kind == "attachment":
                return short(view.attachment_id(target.path)) + target.hash
            followed = self.renames.follow(target.path) if view is self.old and target.kind == "document" else None
            return (followed.path if followed else target.path) + target.hash

        passages = Passages(view, document)
        for name in names:
            lines = relink_markdown(passages.text(name), name_of).strip().split("\n")
            yield _Place(document, name, "".join(f"{line.rstrip()}\n" for line in lines))


def _without_heading(place: _Place) -> str:
    return place.text.partition("\n")[2] if section_at(place.document, place.anchor) else place.text


def _is_retitled(before: _Place, after: _Place) -> bool:
    """A changed heading counts as a change: "Allowed" may have become "Forbidden"."""
    first, second = (section_at(place.document, place.anchor) for place in (before, after))
    return (first and first.title) != (second and second.title)


def _are_namesakes(first: _Place, second: _Place) -> bool:
    return section_at(first.document, first.anchor) is not None and not _is_retitled(first, second)


def in_force(view: View, superseded: Document) -> list[Document]:
    """The successors that are in force or, if there are none, the direct successors."""
    trail = [superseded]
    for document in trail:  # The loop also visits the successors that it appends.
        trail += [d for d in view.among(view.successors_if_superseded(document)) if d not in trail]
    return [d for d in trail if not d.superseded] or view.among(view.successors(superseded))
