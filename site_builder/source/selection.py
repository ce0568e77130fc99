"""Decides what an audience may see."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from site_builder.diagnostics import Diagnostic, error
from site_builder.media import extension
from site_builder.source.config import Site
from site_builder.source.files import VaultFiles
from site_builder.source.listing import Listing
from site_builder.source.manifest import Manifest
from site_builder.source.model import Audience, Note, Rules, Selection
from site_builder.source.names import fold, natural_key
from site_builder.source.notes import ReadNotes
from site_builder.source.properties import may_show
from site_builder.source.redirects import followed

READS: dict[Audience, tuple[Audience, ...]] = {"public": ("public",), "internal": ("internal", "public")}
"""The manifests that each audience reads, its own first."""


@dataclass(frozen=True)
class NamedFiles:
    """Tells whether some notes spell a file's name. Links are not parsed yet, so this is the nearest to "use"."""

    notes: Callable[[], Iterable[Note]]
    """Called only if a name is asked about."""
    audience: Audience
    site: Site

    def __contains__(self, path: str) -> bool:
        return fold(path.rpartition("/")[2]) in self._text

    @cached_property
    def _text(self) -> str:
        notes = list(self.notes())
        files = [file for note in notes for file in (note.file, note.pointed) if file]
        bodies = (*(file.body for file in files), *{snippet.text for file in files for snippet in file.snippets})
        properties = (item for note in notes for item in note.properties.nodes.items())
        shown = (node.text() for name, node in properties if may_show(name, self.audience, self.site))
        text = "\n".join((*bodies, *shown))
        return fold(f"{text}\n{unquote(text)}")


@dataclass(frozen=True)
class ManifestRules:
    files: VaultFiles
    own: Listing
    borrowed: tuple[tuple[Listing, NamedFiles], ...]
    """Another manifest vouches only for what its own notes name, or its silence would undo this one's exclude."""
    _vouched: dict[str, bool] = field(default_factory=dict, compare=False)
    """The only answers so far that depend on the text of notes."""

    def agrees_with(self, other: Rules) -> bool:
        if not isinstance(other, ManifestRules) or self.own is not other.own:
            return False
        return all(self._is_vouched_for(path) == answer for path, answer in other._vouched.copy().items())

    def attachment_refusal(self, path: str) -> str | None:
        files, config = self.files, self.files.config
        if path not in files.paths:
            return "it is not in the vault"
        real = files.real(path)
        if real is None:
            return "it is a symbolic link that leads to no file in the vault"
        if reason := files.bar(path):
            return reason
        # A note enters as a document or not at all: as an attachment it would bring its comments and skip its vetoes.
        if any(extension(name) == "md" or extension(name) not in config.attachments.types for name in (path, real)):
            return "its type is not in [attachments] types"
        reason = self.own.attachment_refusal(path)
        return None if reason and self._is_vouched_for(path) else reason

    def _is_vouched_for(self, path: str) -> bool:
        answer = any(not other.attachment_refusal(path) and path in named for other, named in self.borrowed)
        self._vouched[path] = answer
        return answer

    def reference(self, path: str) -> str | None:
        located = self.files.tree.locate(path)
        listings = (self.own, *(listing for listing, _ in self.borrowed))
        return located if any(located in listing.references for listing in listings) else None

    def references(self) -> frozenset[str]:
        return frozenset(self.own.references).union(*(listing.references for listing, _ in self.borrowed))

    def lists(self, path: str) -> bool:
        return self.own.lists(path) or any(listing.lists(path) for listing, _ in self.borrowed)

    def excludes(self, path: str) -> bool:
        return self.own.excludes(path)

    def admits(self, path: str) -> bool:
        return self.own.attachment_refusal(path) is None


def reasons_for(audience: Audience, listings: Mapping[Audience, Listing], read: ReadNotes) -> dict[str, str]:
    """The entry that selects each of its notes, in navigation order."""
    own, *others = (listings[name] for name in READS[audience])
    entries = {path: entry.text for listing in (*others, own) for path, entry in listing.notes.items()}
    exact = [path for listing in (own, *others) for path in listing.exact]
    return {path: entries[path] for path in _admitted([*exact, *sorted(entries, key=natural_key)], audience, read)}


def _admitted(paths: Iterable[str], audience: Audience, read: ReadNotes) -> Iterator[str]:
    return (path for path in paths if path in read.notes and (audience, path) not in read.vetoes)


def select(
    audience: Audience,
    files: VaultFiles,
    listings: Mapping[Audience, Listing],
    read: ReadNotes,
    reasons: Mapping[str, str],
) -> Selection:
    def named_by(listing: Listing) -> NamedFiles:
        def notes() -> Iterator[Note]:
            return (read.notes[path] for path in _admitted(listing.notes, audience, read))

        return NamedFiles(notes, listing.manifest.audience, files.config.site)

    own, *others = (listings[name] for name in READS[audience])
    return Selection(
        audience=audience,
        notes=tuple(map(read.notes.__getitem__, reasons)),
        reasons=reasons,
        exclude=tuple(entry.text for entry in own.manifest.exclude),
        rules=ManifestRules(files, own, tuple((other, named_by(other)) for other in others)),
        redirects=followed(_manifests(audience, listings), reasons),
    )


def _manifests(audience: Audience, listings: Mapping[Audience, Listing]) -> list[Manifest]:
    return [listings[name].manifest for name in READS[audience]]


def vetoed_entries(listing: Listing, read: ReadNotes) -> Iterator[Diagnostic]:
    for path, entry in listing.exact.items():
        if cause := read.vetoes.get((listing.manifest.audience, path)):
            message = f'"{path}" is listed, but {cause} vetoes it. Remove the entry, or change the property.'
            yield error("entry_vetoed", message, listing.manifest.path, entry.line)
