"""A manifest's `redirects`, from the redirects plugin."""

from collections.abc import Set
from dataclasses import replace

from site_builder.authoring.mkdocs.links import is_outside
from site_builder.authoring.mkdocs.project import Project, vault_path
from site_builder.source.manifest import Manifest, Redirect
from site_builder.source.redirects import followed


def redirects_of(project: Project, notes: Set[str]) -> dict[str, str]:
    """From each former path to the one of `notes` at the end of its chain."""
    if "redirects" not in project.plugins:
        return {}
    maps = project.plugins["redirects"]["redirect_maps"]
    moves = {vault_path(old): replace(new, key=maps.key) for old, new in maps.mapping().items()}
    steps = (Redirect(old, vault_path(new.text().partition("#")[0]), new.line) for old, new in moves.items())
    found = followed([Manifest("internal", redirects=tuple(filter(_is_from_a_note, steps)))], notes)
    for old, new in moves.items():
        if old in found:
            continue
        if is_outside(new.text()):
            new.leave("A redirect cannot lead to another site.", old)
        elif old in notes:
            new.leave("That note is still a page.", old)
        else:
            new.leave("A redirect must lead from the path of a .md note to a page that exists.", old)
    return found


def _is_from_a_note(redirect: Redirect) -> bool:
    old = redirect.old
    return old.endswith(".md") and not (old.startswith(("../", "!")) or is_outside(old) or "/.md" in f"/{old}")
