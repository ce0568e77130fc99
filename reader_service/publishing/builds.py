"""The build of a commit that is to be published. A link that breaks in a hidden note holds up no publish."""

from dataclasses import replace

import msgspec

from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, Refused, in_order
from site_builder.pipeline.snapshots import Made, make_snapshots
from site_builder.progress import Progress, silent
from site_builder.source.model import Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace

_BROKEN_LINKS = ("broken_link", "broken_embed", "broken_anchor", "broken_snippet")


def build(workspace: Workspace, vault: Vault, reader: Reader | None = None, progress: Progress = silent) -> Made:
    """A broken link in a closed area is only a warning if `reader` cannot read its note, or readers have it already.

    A refusal would tell the publisher what the hidden note links to, and leave them nothing that they could mend.
    """
    made = make_snapshots(vault, workspace.cache_folder(), progress)
    if not vault.areas:
        return made
    notes = (note for note in vault.internal.notes if not Reader().reads(vault.note_areas.get(note.path, ())))
    closed = {file.path: vault.note_areas[note.path] for note in notes for file in (note.file, note.pointed) if file}
    broken = [d for d in made.diagnostics if d.severity == "error" and d.code in _BROKEN_LINKS and d.path in closed]
    excused = {found for found in broken if reader is not None and not reader.reads(closed[found.path])}
    if len(excused) < len(broken):
        published = {(found.path, found.message) for found in _published_diagnostics(workspace, vault)}
        excused.update(found for found in broken if (found.path, found.message) in published)
    if not excused:
        return made
    warnings = (msgspec.structs.replace(found, severity="warning") for found in excused)
    return replace(made, diagnostics=in_order([*(set(made.diagnostics) - excused), *warnings]))


def _published_diagnostics(workspace: Workspace, vault: Vault) -> tuple[Diagnostic, ...]:
    if (published := workspace.publications().current()) is None:
        return ()
    tree = vault.files.tree
    try:
        before = read_vault(tree.root / tree.prefix, published.newest.commit, vault.config, memory=tree.memory)
    except Refused:
        return ()
    return make_snapshots(before, workspace.cache_folder()).diagnostics
