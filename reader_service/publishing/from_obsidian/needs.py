"""Which changes belong together: published without the other, one would leave a link or a picture broken."""

from collections.abc import Iterator

from reader_service.changes.places import vault_path
from reader_service.publishing.from_obsidian.change import Change
from reader_service.publishing.from_obsidian.change_set import ChangeSet
from reader_service.publishing.from_obsidian.links import LinksAcross
from reader_service.publishing.from_obsidian.writable import internal_manifest


def needs_of(change_set: ChangeSet, links: LinksAcross) -> dict[str, list[str]]:
    """By the paths under which the changes are listed."""
    rows = change_set.rows
    arriving = {row.path: row for row in rows if row.action in ("added", "renamed")}
    leaving = {row.origin.path: row for row in rows if row.action in ("deleted", "renamed")}
    needs: dict[str, set[str]] = {row.edit.path: set() for row in rows}
    if arriving or leaving:
        links.prepare(file for row in rows for file in ((row.path, row.data), (row.origin.path, row.origin.committed)))
    for row in rows:
        if arriving and row.path in change_set.selected:
            needs[row.edit.path].update(other.edit.path for other in _used(change_set, links, row, arriving))
        for other in _abandoned(links, row, leaving) if leaving else ():
            needs[other.edit.path].add(row.edit.path)
    manifest, before = internal_manifest(change_set.permissions), change_set.permissions.vault
    for note in change_set.vault.internal.notes if manifest in needs else ():
        new = arriving.get(note.file.path)
        if new and new.action == "added" and not before.internal.rules.lists(note.path):
            needs[new.edit.path].add(manifest)
    return {path: sorted(others - {path}) for path, others in needs.items()}


def _used(change_set: ChangeSet, links: LinksAcross, row: Change, arriving: dict[str, Change]) -> Iterator[Change]:
    """The new files that it uses, and the renamed ones that it calls by their new names."""
    for site in links.sites(row.path, row.data):
        other = arriving.get(links.after.target(row.path, site) or "")
        if other and links.former_target(row.path, site) != other.path:
            yield other
    vault, path = change_set.vault, vault_path(change_set.vault, row.path)
    if document := change_set.made.internal.documents.get(path or ""):
        note = next(note for note in vault.internal.notes if note.path == path)
        files = (*map(vault.workspace_path, document.attachments), document.source_path, *note.snippet_paths)
        yield from (other for other in map(arriving.get, files) if other and other.action == "added")


def _abandoned(links: LinksAcross, row: Change, leaving: dict[str, Change]) -> Iterator[Change]:
    """The deleted and renamed files that its published text links to, by a name that it has given up."""
    old = row.origin
    sites = links.sites(old.path, old.committed)
    linked = [(site, other) for site in sites if (other := leaving.get(links.before.target(old.path, site) or ""))]
    kept = {site.reference.target for site in links.sites(row.path, row.data)} if linked else set()
    for site, other in linked:
        if site.reference.target not in kept and links.after.target(old.path, site) != other.path:
            yield other
