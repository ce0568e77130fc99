"""What the public can see, and why."""

from msgspec import Struct

from site_builder.attachments import findings
from site_builder.authoring.property_use import PropertyUse, property_uses
from site_builder.building.validate import require_sound, tolerating_broken_links
from site_builder.diagnostics import Diagnostic, Refused, has_errors, warning
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.panel import panel_of
from site_builder.source.config import CONFIG_FILE
from site_builder.source.model import Vault
from site_builder.source.names import fold
from site_builder.source.notes import linked_note
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


class Exposed(Struct, frozen=True):
    path: str
    why: str


class Exposure(Struct, frozen=True):
    pages: list[Exposed]
    sources: list[Exposed]
    """The files that pointer pages show and that notes include, by workspace path."""
    attachments: list[Exposed]
    properties: list[PropertyUse] = []
    """Those that `site.properties` lets through, with the pages that show each."""

    def beyond(self, earlier: "Exposure") -> "Exposure":
        return Exposure(
            _new(self.pages, earlier.pages),
            _new(self.sources, earlier.sources),
            _new(self.attachments, earlier.attachments),
            _newly_shown(self.properties, earlier.properties),
        )


def find_exposure(
    workspace: Workspace, since: str | None = None, progress: Progress = silent
) -> tuple[Exposure, tuple[Diagnostic, ...]]:
    """Of the files as they are now; with `since`, only what was not public at that commit. Gives warnings too."""
    now, diagnostics = _exposure_at(workspace, None, progress)
    require_sound(diagnostics)
    # They hold for an attachment that was public before, too: its bytes may have changed since.
    warnings = tuple(found for found in diagnostics if found.code == findings.CODE)
    if since is None:
        return now, warnings
    try:
        earlier, diagnostics = _exposure_at(workspace, since, progress)
    except Refused as refusal:
        if any(found.code == "config_missing" for found in refusal.diagnostics):
            return now, warnings  # Before there was a workspace, nothing was public.
        raise
    if has_errors(diagnostics):
        message = f"The vault had errors at {since}. What could not be read there is listed as newly public."
        warnings += (warning("unsound_revision", message),)
    return now.beyond(earlier), warnings


def exposure_of(vault: Vault, snapshot: Snapshot) -> Exposure:
    selection = vault.public
    users = {path: [f"[theme] in {CONFIG_FILE}"] for path in snapshot.look.files}
    for document in snapshot.manifest.documents:
        for path in document.attachments:
            users.setdefault(path, []).append(document.path)
    pointers: dict[str, list[str]] = {}
    included = selection.snippet_paths()
    for note in selection.notes:
        shown = [note.pointed.path] if note.pointed else []
        if linked := linked_note(vault.files, note.path):
            shown.append(vault.files.tree.workspace_path(linked))
        for path in dict.fromkeys([*shown, *(path for path in note.snippet_paths if path in included)]):
            pointers.setdefault(path, []).append(note.path)
    return Exposure(
        [Exposed(note.path, f'the public manifest lists "{selection.reasons[note.path]}"') for note in selection.notes],
        [Exposed(path, f"shown by {', '.join(notes)}") for path, notes in pointers.items()],
        [Exposed(path, f"used by {', '.join(users[path])}") for path in snapshot.attachments],
        property_uses({path: [row.name for row in panel_of(d)] for path, d in snapshot.documents.items()}),
    )


def _exposure_at(workspace: Workspace, rev: str | None, progress: Progress) -> tuple[Exposure, tuple[Diagnostic, ...]]:
    vault = tolerating_broken_links(read_vault(workspace.root, rev, memory=workspace.memory))
    made = make_snapshots(vault, workspace.cache_folder(), progress)
    return exposure_of(vault, made.public), made.diagnostics


def _new(now: list[Exposed], earlier: list[Exposed]) -> list[Exposed]:
    known = {item.path for item in earlier}
    return [item for item in now if item.path not in known]


def _newly_shown(now: list[PropertyUse], earlier: list[PropertyUse]) -> list[PropertyUse]:
    """A property that was public on other pages is still new on this one."""
    known = {(fold(use.name), path) for use in earlier for path in use.paths}
    fresh = ((use.name, [path for path in use.paths if (fold(use.name), path) not in known]) for use in now)
    return [PropertyUse(name, len(paths), paths) for name, paths in fresh if paths]
