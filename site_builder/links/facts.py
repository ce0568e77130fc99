"""The table that one circle's queries are handed. It holds nothing that its readers may not see."""

from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime
from functools import cache, cached_property
from itertools import accumulate
from typing import Any

from site_builder.links.locator import Locator
from site_builder.links.names import Found
from site_builder.links.note_facts import NoteFacts
from site_builder.links.note_links import Lookups, Resolve
from site_builder.links.outline import Outline, Text
from site_builder.links.properties import Typing
from site_builder.links.resolver import Destination, base_named, if_open
from site_builder.markdown.model import Reference
from site_builder.query.dates import start_of_day
from site_builder.query.reading import Column, Question
from site_builder.query.values import File, Link
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault
from site_builder.source.names import fold, is_within, natural_key, nfc


class _Cells(dict[File, Any]):
    def __init__(self, compute: Callable[[File], Any]) -> None:
        self._compute = compute

    def __missing__(self, file: File) -> Any:
        value = self[file] = self._compute(file)
        return value


class AudienceFacts:
    """Nothing is worked out until a query asks, so a vault without one pays nothing."""

    def __init__(
        self,
        vault: Vault,
        selection: Selection,
        circle: Circle,
        outlines: Mapping[str, Outline],
        locator: Locator,
        resolve: Resolve,
        attachment_size: Callable[[str], int],
        public: "AudienceFacts | None" = None,
    ) -> None:
        """`public` are those of the same build, from which the internal audience takes what is the same."""
        self._public = public
        self._vault, self._whole, self._circle, self._outlines = vault, selection, circle, outlines
        self._locator, self._attachment_size = locator, attachment_size
        self._resolve_any = resolve
        self._typing = Typing.of(vault, circle.properties if selection.audience == "internal" else "public")
        self.zone = self._typing.zone
        self._columns: dict[Column, _Cells] = {}
        self._answers: dict[Question, Any] = {}
        self._notes = _Cells(self._note)
        self._root_path = cache(self._path_from_root)

    def column(self, column: Column) -> Mapping[File, Any]:
        if column not in self._columns:
            self._columns[column] = _Cells(self._cell(column))
        return self._columns[column]

    def answer(self, question: Question) -> Any:
        if question not in self._answers:
            self._answers[question] = self._answer(question)
        return self._answers[question]

    def file(self, path: str) -> File | None:
        if path in self.documents or not path:
            return self.documents.get(path)
        # Which attachments there are is known only from every note, so a note's path must not ask.
        return None if path.lower().endswith(".md") else self.files.get(path)

    def unlisted(self, name: str) -> str | None:
        """The name as typed of a property that some document has and no query may see. It is for a warning alone."""
        return self._unlisted.get(_loosely(name))

    @cached_property
    def _selection(self) -> Selection:
        return self._circle.within(self._whole)

    @cached_property
    def documents(self) -> dict[str, File]:
        return {path: self._file_at(path) for path in sorted(self._selection.reasons, key=natural_key)}

    @cached_property
    def files(self) -> dict[str, File]:
        """With the attachments that the documents bring into the snapshot."""
        paths = {path for file in self.documents.values() for path in self._notes[file].attachments}
        ordered = sorted(paths.union(self.documents), key=natural_key)
        return {path: self.documents.get(path) or File(path) for path in ordered}

    @cached_property
    def bases(self) -> frozenset[str]:
        """The vault paths of those that the audience's documents embed, in any circle."""
        embeds = (embed for path in self._whole.reasons for embed in self._outlines[path].extent.embeds)
        return frozenset(filter(None, (base_named(self._resolve_any(*embed)) for embed in embeds)))

    def _resolve(self, text: Text, reference: Reference) -> Destination:
        return if_open(self._resolve_any(text, reference))

    def _note(self, file: File) -> NoteFacts:
        note = NoteFacts(file, self._outlines[file.path], self._typing, Lookups(self._resolve, self._root_path))
        if self._public and file in self._public._notes:
            note.adopt(self._public._notes[file])
        return note

    def _file_at(self, path: str) -> File:
        """One for both audiences, since the items that they share know their file."""
        return (self._public and self._public.documents.get(path)) or File(path)

    def _cell(self, column: Column) -> Callable[[File], Any]:
        (name, key), notes, documents = column, self._notes, self.documents
        match name:
            case "property":
                key = fold(key)
                return lambda file: notes[file].by_folded_name.get(key) if file.path in documents else None
            case "field":
                return lambda file: notes[file].fields.get(key) if file.path in documents else None
            case "backlinks":
                return lambda file: self._backlinks.get(file.path, [])
            case "size":
                return lambda file: notes[file].size if file.path in documents else self._attachment_size(file.path)
            case "ctime" | "mtime":
                return lambda file: self._times(file.path)[name == "mtime"]
        empty = dict if name in ("properties", "fields") else list
        return lambda file: getattr(notes[file], name) if file.path in documents else empty()

    def _answer(self, question: Question) -> Any:
        kind, first, second = question
        match kind:
            case "files":
                return list(self.files.values())
            case "documents":
                return self._markdown_notes
            case "folder":
                folder = nfc(first).strip("/")
                return [file for file in self._markdown_notes if is_within(file.folder, folder)]
            case "tag":
                return self._tagged.get(fold(first).strip("/"), [])
            case "file":
                return self.file(first)
            case "name":
                return self.file(self._located(first, second))
            case "anchor" if first in self.documents:
                place = self._outlines[first].place(second) if second else None
                return place.anchor if place else ""
            case "now":
                return self._now
            case "today":
                return start_of_day(self._now)
        return None

    def _located(self, name: str, folder: str) -> str:
        origin = self._vault.workspace_path(f"{folder}/-" if folder else "-")
        found = self._locator.locate(origin, Reference("wiki", name, "", 1, (0, 0)))
        return found.path if isinstance(found, Found) else ""

    def _path_from_root(self, name: str) -> str:
        """It cannot ask `files`, which is made of the texts that ask this."""
        path = self._located(name, "")
        is_ours = path in self.documents or (path and self._selection.rules.attachment_refusal(path) is None)
        return path if is_ours else ""

    @cached_property
    def _markdown_notes(self) -> list[File]:
        return [file for file in self.documents.values() if file.extension == "md"]

    @cached_property
    def _tagged(self) -> dict[str, list[File]]:
        tagged: dict[str, list[File]] = {}
        for file in self._markdown_notes:
            for tag in dict.fromkeys(_with_parents(self._notes[file].tags)):
                tagged.setdefault(tag, []).append(file)
        return tagged

    @cached_property
    def _backlinks(self) -> dict[str, list[Link]]:
        backlinks: dict[str, list[Link]] = {}
        for file in self.documents.values():
            for link in self._notes[file].links:
                backlinks.setdefault(link.path, []).append(file.link())
        return backlinks

    @cached_property
    def _unlisted(self) -> dict[str, str]:
        return {
            _loosely(name): name
            for note in self._selection.notes
            for name in sorted(note.properties.nodes.keys() - self._typing.visible(note.properties))
        }

    @cached_property
    def _clock(self) -> datetime:
        """To the minute, so that the builds of a working draft can share results."""
        return datetime.now(UTC).replace(second=0, microsecond=0).astimezone(self.zone)

    @cached_property
    def _now(self) -> datetime:
        version = self._vault.version(self._whole, self.bases.union(self.files.keys() - self.documents))
        if version.working_draft or version.revision is None:
            return self._clock
        return self._vault.history.commit_time(version.revision).astimezone(self.zone)

    def _times(self, path: str) -> tuple[datetime, datetime]:
        history = self._vault.history
        first, last = history.times(path) or (self._clock, self._clock)
        return first.astimezone(self.zone), self._clock if history.is_changed(path) else last.astimezone(self.zone)


def _with_parents(tags: Iterable[str]) -> Iterable[str]:
    return (each for tag in tags for each in accumulate(fold(tag).split("/"), lambda above, name: f"{above}/{name}"))


def _loosely(name: str) -> str:
    """Dataview also calls `Due Date` `due-date`."""
    return "-".join(fold(name).split())
