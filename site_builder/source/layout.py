"""What follows from the names of the files and from the manifests, before any note is read."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.source.access import SHUT, AccessFile, misplaced, parse_access
from site_builder.source.config import CONFIG_FILE, Config
from site_builder.source.files import VaultFiles
from site_builder.source.listing import Listing
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES, Manifest, parse_manifest
from site_builder.source.model import Audience
from site_builder.source.names import fold
from site_builder.source.tree import Tree


@dataclass(frozen=True)
class Layout:
    files: VaultFiles
    paths: tuple[str, ...]
    listings: Mapping[Audience, Listing]
    listed: frozenset[str]
    """The vault paths of the notes to read."""
    access: AccessFile
    problems: tuple[Diagnostic, ...]

    def outlasts(self, edited: list[str]) -> bool:
        """Whether it stays the same if the files at these tree paths get other bytes."""
        tree = self.files.tree
        settings = {tree.follow(f"{tree.prefix}/{name}").real for name in (ACCESS_FILE, *MANIFEST_FILES.values())}
        # Any such file may be an access file under the wrong name.
        return not any(path in settings or ".json" in fold(path) for path in edited)


def read_layout(tree: Tree, config: Config) -> Layout:
    files = VaultFiles(tree, config)
    problems = list(files.problems())
    listings: dict[Audience, Listing] = {}
    for audience in MANIFEST_FILES:
        try:
            data = read_setting(tree, MANIFEST_FILES[audience])
            manifest = Manifest(audience) if data is None else parse_manifest(data, audience)
        except Refused as refused:
            manifest = Manifest(audience)
            problems += refused.diagnostics
        listings[audience] = Listing(manifest, files)
        problems += listings[audience].problems

    listed = frozenset(path for listing in listings.values() for path in listing.notes)
    if len(listed) > (limit := config.limits.documents):
        message = f"The manifests list {len(listed):,} notes, over {limit:,} ([limits] documents). Raise the limit."
        problems.append(error("too_large", message, CONFIG_FILE))
        listed = frozenset()
    access, faults = _read_access(files)
    problems += [*faults, *_left_out(files, listings)]
    return Layout(files, tuple(files.paths), listings, listed, access, tuple(problems))


def read_setting(tree: Tree, workspace_path: str) -> bytes | None:
    route = tree.follow(f"{tree.prefix}/{workspace_path}")
    if route.real and tree.is_file(route.real):
        return tree.read(route.real)
    if route.real is None or (route.symlinks and tree.locate(workspace_path) in route.symlinks):
        message = "This is behind a symbolic link that leads to no file in the repository. Put the file itself here."
        raise Refused(error("outside", message, workspace_path))
    return None


def _read_access(files: VaultFiles) -> tuple[AccessFile, list[Diagnostic]]:
    try:
        data = read_setting(files.tree, ACCESS_FILE)
        if data is None and (strays := list(misplaced(files.tree))):
            return SHUT, strays
        access = AccessFile() if data is None else parse_access(data)
    except Refused as refused:
        return SHUT, list(refused.diagnostics)
    return access, list(access.unmatched(files))


def _left_out(files: VaultFiles, listings: Mapping[Audience, Listing]) -> Iterator[Diagnostic]:
    for path in files.unfollowed:
        inside = f"{path}/*"
        if not files.bar(inside) and not any(listing.excludes(inside) for listing in listings.values()):
            is_submodule = files.tree.entries[files.tree_path(path)].kind == "submodule"
            what = "Submodules and nested repositories" if is_submodule else "Symbolic links to folders"
            message = f"{what} are not read. Move the notes into the vault, or exclude this in a manifest."
            yield warning("not_read", message, files.workspace_path(path))
