"""What is worked out from a shelf, kept as long as the library keeps that shelf. A withdrawal makes a new shelf."""

import threading
import weakref
from collections import Counter, OrderedDict
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property

from reader_service.documents.view import Shelf
from reader_service.web.folders import Folders
from reader_service.web.rendering import Page
from site_builder.outputs.tags import tag_names, tagged
from site_builder.snapshot.model import Document

_KEPT_CHARACTERS = 8_000_000
_CHOICES = 200


class Memory:
    def __init__(self, documents: Mapping[str, Document], room: int = _KEPT_CHARACTERS) -> None:
        self._documents, self._room = documents, room
        self._pages: OrderedDict[Hashable, Page] = OrderedDict()
        self._lock = threading.Lock()

    @cached_property
    def folders(self) -> Folders:
        return Folders(self._documents.values())

    @cached_property
    def choices(self) -> dict[str, list[str]]:
        """For each filter of the catalogue, its commonest values."""
        documents = self._documents.values()
        names = tag_names(documents)
        counts = {
            "type": Counter(document.type for document in documents if document.type),
            "status": Counter(document.status for document in documents if document.status),
            "tag": Counter({names[key]: len(members) for key, members in tagged(documents).items()}),
        }
        return {name: sorted(dict(count.most_common(_CHOICES)), key=str.casefold) for name, count in counts.items()}

    def page(self, key: Hashable, render: Callable[[], Page]) -> Page:
        """When the room is used up, the pages that were read longest ago go."""
        with self._lock:
            if key in self._pages:
                self._pages.move_to_end(key)
                return self._pages[key]
        page = render()
        with self._lock:
            if key not in self._pages:
                self._pages[key] = page
                self._room -= page.size
            while self._room < 0:
                self._room += self._pages.popitem(last=False)[1].size
        return page


class Memories:
    def __init__(self) -> None:
        self._by_shelf: dict[int, Memory] = {}

    def of(self, shelf: Shelf) -> Memory:
        # By identity, since comparing two shelves would cost as much as the vault is large.
        if id(shelf) not in self._by_shelf:
            weakref.finalize(shelf, self._by_shelf.pop, id(shelf), None)
            self._by_shelf.setdefault(id(shelf), Memory(shelf.documents))
        return self._by_shelf[id(shelf)]
