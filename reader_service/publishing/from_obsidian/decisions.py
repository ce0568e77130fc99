"""What the web may publish of a decision in force: a new name, mended links, and the mark that it is superseded."""

import posixpath
import re
from typing import Any, Literal

from reader_service.changes.references import Site
from reader_service.drafts.rules import is_decision_in_force
from reader_service.publishing.from_obsidian.change import Change
from reader_service.publishing.from_obsidian.links import LinksAcross
from reader_service.working_copy.conflicts import text_of
from site_builder.diagnostics import Refused
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Note, Properties

Objection = Literal["edited", "deleted", "no_successor"]

_SUPERSEDING = ("status", "superseded_by")
_WIKI_FRAGMENT = re.compile(r"\A#[^\[\]|\\\n]*")
_URL_FRAGMENT = re.compile(r"\A#[^\s()<>\"']*")


def objection_to(change: Change, note: Note, links: LinksAcross) -> Objection | None:
    """`note` is the one that shows the changed file at HEAD."""
    old, limits = change.origin, links.before.vault.config.limits
    try:
        before = read_note(old.committed or b"", old.path, limits)[1]
    except Refused:
        before = note.properties
    if note.properties.is_superseded or not (_is_in_force(note.properties) or _is_in_force(before)):
        return None
    if change.data is None:
        return "deleted"
    try:
        after = read_note(change.data, change.path, limits)[1]
        retired = _SUPERSEDING if after.is_superseded else ()
        if not _says_the_same(change, links, retired):
            return "edited"
    except Refused:
        return "edited"
    return "no_successor" if retired and not _has_successor(change, links) else None


def _is_in_force(properties: Properties) -> bool:
    return is_decision_in_force(properties.type, properties.status)


def _says_the_same(change: Change, links: LinksAcross, ignored: tuple[str, ...]) -> bool:
    """Properties are compared by value, since Obsidian writes them all anew when one is edited."""
    old, limits = change.origin, links.before.vault.config.limits
    before = [site for site in links.sites(old.path, old.committed) if site.in_property not in ignored]
    after = [site for site in links.sites(change.path, change.data) if site.in_property not in ignored]
    if len(before) != len(after):
        return False

    def wording(data: bytes | None, sites: list[Site]) -> tuple[str, dict[str, Any]]:
        file, properties = read_note(_without_targets(text_of(data) or "", sites).encode(), old.path, limits)
        kept = {name: node.plain() for name, node in properties.nodes.items() if name.lower() not in ignored}
        return file.body.strip(), kept

    def is_mended(was: Site, now: Site) -> bool:
        if was.reference.target == now.reference.target:
            return True
        meant, target = links.former_target(old.path, was), links.after.target(change.path, now)
        is_lost = meant is None or links.after.lacks(meant)
        return target is not None and (is_lost or target == meant)

    in_order = (sorted(sites, key=lambda site: site.in_property) for sites in (before, after))
    return wording(old.committed, before) == wording(change.data, after) and all(map(is_mended, *in_order))


def _without_targets(text: str, sites: list[Site]) -> str:
    """Each link loses its target and its heading, and a label that only repeats the target's name."""
    for site in reversed(sites):
        (start, end), reference = site.reference.span, site.reference
        head, tail = text[:start], text[end:]
        name = posixpath.basename(reference.target.strip()).removesuffix(".md")
        if reference.syntax == "wiki":
            tail = _WIKI_FRAGMENT.sub("", tail)
            tail = re.sub(rf"\A\\?\|{re.escape(name)}(?=\]\])", "", tail)
        else:
            tail = _URL_FRAGMENT.sub("", tail)
            head = head.removesuffix(f"[{name}](") + "[](" if head.endswith(f"[{name}](") else head
        text = f"{head}link{tail}"
    return text


def _has_successor(change: Change, links: LinksAcross) -> bool:
    """Either of the two notes may name the other."""
    after = links.after
    notes = {note.file.path: note for note in after.vault.internal.notes if note.file.path != change.path}
    named = (site for site in links.sites(change.path, change.data) if site.in_property == "superseded_by")
    return any(after.target(change.path, site) in notes for site in named) or any(
        site.in_property == "supersedes" and after.target(path, site) == change.path
        for path, note in notes.items()
        if note.properties.supersedes
        for site in links.sites(path, note.file.data)
    )
