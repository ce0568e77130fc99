"""Moves notes, and retypes each link that would no longer lead where it did."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache as remembered
from pathlib import Path

import msgspec

from reader_service.changes.edits import Edits, validation_failed
from reader_service.changes.places import is_setting, own_path, real_path
from reader_service.changes.references import Site, sites
from reader_service.changes.snippet_names import renamed, retyped_snippets
from reader_service.changes.splice import spliced
from reader_service.errors import ServiceError
from site_builder.areas import Area, may_flow
from site_builder.diagnostics import Refused, error
from site_builder.links.locator import Locator, Outside
from site_builder.links.names import Found, Names, is_relative, spellings
from site_builder.links.properties import is_public_property
from site_builder.markdown.model import Parsed
from site_builder.media import is_base, kind
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.parsing import options_of, parse_all
from site_builder.source.circles import Circle
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import read_note
from site_builder.source.model import TextFile, Vault
from site_builder.source.names import fold, nfc
from site_builder.source.properties import veto


def move_notes(vault: Vault, moves: Mapping[str, str], edits: Edits, cache: Path | None) -> None:
    """`moves` is from old vault path to new. `vault` has the other edits of the publish in it already."""
    move = Move(vault, moves)
    notes = (note for note in vault.internal.notes if not is_base(note.path))
    files = {file.path: file for note in notes for file in (note.file, note.pointed) if file}
    # A file that is also listed through a symbolic link is retyped for the folder where it really is.
    real = {real_path(vault, path): files[path] for path in sorted(files, key=lambda p: real_path(vault, p) == p)}
    parsed = parse_all(list(real.values()), options_of(vault), cache)
    for (path, file), body in zip(real.items(), parsed, strict=True):
        try:
            data = Links(move, file.path).rewritten(file, body)
        except ServiceError:
            if edits.reads(path):
                raise
            continue  # A refusal would tell what a hidden note links to. Its readers are warned of the broken link.
        if data != file.data and not is_setting(vault, path):
            edits.write(path, data)
    for old, new in moves.items():
        edits.write(own_path(vault, new), edits.read(own_path(vault, old)))
        edits.write(own_path(vault, old), None)


class Move:
    """The vault before and after. Files go by their workspace paths, since links lead into the vault and out of it."""

    def __init__(self, vault: Vault, moves: Mapping[str, str]) -> None:
        self.vault, self._moves = vault, moves
        self.files = {vault.workspace_path(old): vault.workspace_path(new) for old, new in moves.items()}
        self._names = Names(vault.paths), Names(moves.get(path, path) for path in vault.paths)
        self.public_after: set[str] = set()
        self.areas_before: dict[str, tuple[Area, ...]] = {}
        self.areas_after: dict[str, tuple[Area, ...]] = {}
        """All three by the paths that the files have now."""
        for note in vault.internal.notes:
            path = moves.get(note.path, note.path)
            for file in filter(None, (note.file, note.pointed)):
                self.areas_before[file.path] = vault.note_areas.get(note.path, ())
                self.areas_after[file.path] = vault.areas_at(path)
                if vault.public.rules.lists(path) and not veto(note.properties, "public"):
                    self.public_after.add(file.path)
        self.locators = remembered(self._locators)

    def place(self, file: str, path: str) -> None:
        """Makes the file of a note known, if no manifest lists it yet."""
        self.areas_before.setdefault(file, self.vault.areas_at(path))
        self.areas_after.setdefault(file, self.vault.areas_at(path))
        if path not in self.vault.internal.reasons and self.vault.public.rules.lists(path):
            self.public_after.add(file)

    def _locators(self, before: tuple[Area, ...], after: tuple[Area, ...]) -> tuple[Locator, Locator]:
        """For a note in these areas, which decide whose aliases it can use."""
        vault, (old_names, new_names) = self.vault, self._names
        flows = remembered(lambda areas: may_flow(areas, after))
        usable = (
            n for n in vault.internal.notes if n.file.path in self.public_after or flows(self.areas_after[n.file.path])
        )
        notes = tuple(msgspec.structs.replace(n, path=self._moves.get(n.path, n.path)) for n in usable)
        return (
            Locator(vault, vault.internal, old_names, Circle(vault, before)),
            Locator(vault, replace(vault.internal, notes=notes), new_names),
        )


class Links:
    """Those of one file."""

    def __init__(self, move: Move, origin: str, may_name: Callable[[str], bool] = lambda _: True) -> None:
        """A link to a file that may not be named stays as it is."""
        self._vault, self._moves, self._may_name = move.vault, move.files, may_name
        self._public_after, self._areas_after = move.public_after, move.areas_after
        self._before, self._after = move.locators(move.areas_before[origin], move.areas_after[origin])

    def rewritten(self, file: TextFile, parsed: Parsed) -> bytes:
        found = sites(file.data, parsed, self._vault.config.limits, file.form)
        text, folders = decode(file.data).text, self._vault.config.markdown.snippet_folders
        replacements = list(retyped_snippets(file, text, self._moves, folders))
        for site in found:
            if (name := self._new_name(file.path, site)) and self._would_tell_name(file.path, site):
                replacements += site.retyped_under_old_label(text, name)
            elif name:
                replacements.append(site.retyped(text, name))
        if not replacements:
            return file.data
        data = spliced(file.data, replacements)
        if not self._leads_alike(file, found, data):
            raise validation_failed(
                error(
                    "link_not_rewritten", _advice(file.path), file.path, text.count("\n", 0, replacements[0].start) + 1
                )
            )
        return data

    def _would_tell_name(self, origin: str, site: Site) -> bool:
        """Whether this link is shown to some who cannot read the note that it leads to."""
        target, _ = self._target(self._before, origin, site)
        areas = self._areas_after
        if target in areas and target not in self._public_after and not may_flow(areas[target], areas[origin]):
            return True
        if origin not in self._public_after:
            return False
        is_shown = not site.in_property or is_public_property(site.in_property, self._vault.config.site)
        return is_shown and target is not None and kind(target) == "note" and target not in self._public_after

    def _moved(self, path: str) -> str:
        return self._moves.get(path, path)

    def _target(self, locator: Locator, origin: str, site: Site) -> tuple[str | None, bool]:
        """The file, and whether another fits as well."""
        if site.is_source:
            return _beside(origin, nfc(site.reference.target).replace("\\", "/")), False
        match locator.locate(origin, site.reference):
            case Found(path, rival):
                return self._vault.workspace_path(path), rival is not None
            case Outside(path):
                return path, False
        return None, False

    def _new_name(self, origin: str, site: Site) -> str | None:
        """None if the link can stay as it is."""
        target, ambiguous = self._target(self._before, origin, site)
        if target is None or not self._may_name(target):
            return None
        name, new_origin, new_target = nfc(site.reference.target.strip()), self._moved(origin), self._moved(target)
        now, now_ambiguous = self._target(self._after, new_origin, site)
        holds = now == new_target and (ambiguous or not now_ambiguous)
        if holds and (new_origin, new_target) == (origin, target):
            return None
        relative = self._is_relative(origin, site, target)
        if holds and not _is_outdated(name, relative, (origin, new_origin), (target, new_target)):
            return None
        for candidate in self._candidates(name, relative, new_origin, target):
            attempt = site._replace(reference=msgspec.structs.replace(site.reference, target=candidate))
            if self._target(self._after, new_origin, attempt) == (new_target, False):
                return None if candidate == name else candidate
        raise validation_failed(error("link_not_rewritten", _advice(origin), origin, site.reference.line))

    def _is_relative(self, origin: str, site: Site, target: str) -> bool:
        name = nfc(site.reference.target.strip())
        if site.is_source or is_relative(name):
            return True
        if site.reference.syntax == "wiki" and ("/" not in name or _spells(name, self._before.in_vault(target) or "")):
            return False
        return not name.startswith("/") and _spells(_beside(origin, name), target)

    def _candidates(self, name: str, relative: bool, new_origin: str, target: str) -> Iterator[str]:
        """Names for the file, from the nearest to how the link was typed to the surest."""
        new_target = self._moved(target)
        # Both get the same parents, or relpath would ask the process's own folder what lies above the workspace.
        above = "/-" * (new_origin.count("../") + new_target.count("../") + 1)
        step = posixpath.relpath(f"{above}/{new_target}", posixpath.dirname(f"{above}/{new_origin}"))
        dotted = step if is_relative(step) else f"./{step}"
        names = [dotted if name.startswith("./") else step, dotted] if relative else []
        if in_vault := self._after.in_vault(new_target):
            parts = in_vault.split("/")
            is_whole = "/" in name and _spells(name, self._before.in_vault(target) or "")
            least = len(parts) if is_whole else min(name.count("/") + 1, len(parts))
            names += [] if name.startswith("/") else ["/".join(parts[-n:]) for n in range(least, len(parts) + 1)]
            names += [f"/{in_vault}"]
        names += [dotted]
        if not name.lower().endswith(".md"):
            yield from (candidate[:-3] for candidate in names if candidate.lower().endswith(".md"))
        yield from names

    def _leads_alike(self, old: TextFile, before: list[Site], data: bytes) -> bool:
        """A new name can mean something to Markdown or YAML, so the file is read again."""
        origin, limits = old.path, self._vault.config.limits
        folders = self._vault.config.markdown.snippet_folders
        try:
            file, _ = read_note(data, origin, limits)
            body = file.to_parse._replace(snippets=(*old.snippets, *renamed(old, self._moves, folders)))
            after = sites(data, parse_body(body, options_of(self._vault)), limits, file.form)
        except Refused:
            return False
        targets = [self._target(self._before, origin, site)[0] for site in before]
        return len(after) == len(before) and all(
            target is None
            or not self._may_name(target)
            or self._target(self._after, self._moved(origin), site)[0] == self._moved(target)
            for target, site in zip(targets, after, strict=True)
        )


def _is_outdated(name: str, relative: bool, origins: tuple[str, str], targets: tuple[str, str]) -> bool:
    """Lookup forgives a wrong letter case or folder, so a link can still hold though it spells the old place."""
    old, new = targets
    if not _spells(posixpath.basename(name), posixpath.basename(old)):
        return False  # An alias.
    if relative and posixpath.dirname(origins[0]) != posixpath.dirname(origins[1]):
        return True
    return old != new if relative or "/" in name else posixpath.basename(old) != posixpath.basename(new)


def _beside(origin: str, name: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), name))


def _spells(name: str, path: str) -> bool:
    return fold(path) in map(fold, spellings(name))


def _advice(path: str) -> str:
    return f"A link in {path} cannot be made to follow the new name. Choose a name with less punctuation."
