"""Makes both snapshots in memory, and decides whether they may be used."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from site_builder.diagnostics import Diagnostic, Refused, error, has_errors
from site_builder.pipeline.head_start import head_start
from site_builder.pipeline.known_properties import with_known_properties
from site_builder.pipeline.snapshots import Made, make_snapshots
from site_builder.progress import Progress, silent
from site_builder.source.config import Links
from site_builder.source.model import Vault
from site_builder.source.vault import read_vault
from site_builder.workspace import Workspace


def validate(
    workspace: Workspace, *, rev: str | None = None, strict: bool = False, progress: Progress = silent
) -> Made:
    cache = workspace.cache_folder()
    with head_start(workspace.vault, workspace.config, cache):
        with with_known_properties(workspace.memory, workspace.config.limits, cache):
            vault = read_vault(workspace.root, rev, memory=workspace.memory)
        made = make_snapshots(vault, cache, progress)
    require_sound(made.diagnostics, strict=strict)
    return made


def require_sound(diagnostics: Sequence[Diagnostic], *, strict: bool = False) -> None:
    if has_errors(diagnostics):
        raise Refused(*diagnostics)
    if strict and diagnostics:
        raise Refused(*diagnostics, error("strict", "--strict allows no warnings. Fix those above, or leave it out."))


def tolerating_broken_links(vault: Vault) -> Vault:
    """For commands whose answer does not depend on links being whole."""
    return replace(vault, config=structs.replace(vault.config, links=Links(broken="warn")))
