"""The list of notes in the home note."""

import posixpath
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from site_builder.authoring.index_markers import find_markers, with_list
from site_builder.building.validate import require_sound, tolerating_broken_links
from site_builder.diagnostics import Refused, error
from site_builder.outputs.urls import home_note
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Document
from site_builder.source.circles import Circle
from site_builder.source.encoding import decode
from site_builder.source.model import Note, Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace

_SYNTAX_IN_LABEL = re.compile(r"[\\`*_\[\]<>&#%$~=^|]")
_UNSAFE_IN_URL = re.compile(r"[^\w./-]")


@dataclass(frozen=True)
class HomeIndex:
    path: str
    """The home note's workspace path."""
    line: int
    file: Path
    before: bytes
    after: bytes
    entries: int


def plan_index(workspace: Workspace, progress: Progress = silent) -> HomeIndex:
    vault = read_vault(workspace.root, memory=workspace.memory)
    require_sound(vault.diagnostics)
    home = _home(vault)
    file = _on_disk(workspace.root, home.file.path)
    # Not the vault's copy: that is what git holds, which may have other line ends.
    before = file.read_bytes()
    encoding = decode(before, home.file.path).encoding
    text = before.decode(encoding)
    start, end = _markers(text, home)

    # The old list is about to go, so nothing in it may stand in the way.
    emptied = read_vault(
        workspace.root, overlay={home.file.path: with_list(start, end, []).encode(encoding)}, memory=workspace.memory
    )
    made = make_snapshots(tolerating_broken_links(emptied), workspace.cache_folder(), progress)
    require_sound(made.diagnostics)
    public_files = {file.path for note in vault.public.notes for file in (note.file, note.pointed) if file}
    documents = (made.public if home.file.path in public_files else made.internal).manifest.documents
    is_closed = Circle(vault, vault.areas_at(home.path)).is_closed
    listed = (document for document in documents if not is_closed(document.path))
    items = [_item(document, home) for document in listed if document.path != home.path and not document.superseded]
    after = with_list(start, end, items).encode(encoding)
    return HomeIndex(home.file.path, text.count("\n", 0, start.start()) + 1, file, before, after, len(items))


def _home(vault: Vault) -> Note:
    """The public's, else the team's; but one that has markers before one that has none."""
    homes: list[Note] = []
    for selection in (vault.public, vault.internal):
        path = home_note({note.path: note.properties.permalink for note in selection.notes})
        homes += [note for note in selection.notes if note.path == path]
    if not homes:
        message = "There is no home note. Add index.md at the vault's root, and list it in a manifest."
        raise Refused(error("no_home_note", message))
    return next((home for home in homes if find_markers(home.file.body, 1)), homes[0])


def _on_disk(root: Path, path: str) -> Path:
    """A workspace path is in NFC, whatever form the file system keeps."""
    found = root
    for name in path.split("/"):
        alike = (entry for entry in found.iterdir() if unicodedata.normalize("NFC", entry.name) == name)
        found = found / name if (found / name).exists() else next(alike, found / name)
    return found


def _markers(text: str, home: Note) -> tuple[re.Match[str], re.Match[str]]:
    markers = find_markers(text, home.file.body_line)
    if [marker[1] for marker in markers] != ["start", "end"]:
        message = "Put one <!-- index:start --> and then one <!-- index:end --> where the list goes, outside code."
        line = text.count("\n", 0, markers[-1].start()) + 1 if markers else 1
        raise Refused(error("index_markers", message, home.file.path, line))
    return markers[0], markers[1]


def _item(document: Document, home: Note) -> str:
    """A Markdown link, because a wikilink cannot name a file with `#`, `|` or `]` in it."""
    path = posixpath.relpath(f"/{document.path}", posixpath.dirname(f"/{home.path}"))
    url = _UNSAFE_IN_URL.sub(lambda match: quote(match[0]), path)
    label = _SYNTAX_IN_LABEL.sub(r"\\\g<0>", " ".join(document.title.split()))
    return f"- [{label}]({url})"
