"""Reads the access file, and checks it against the vault."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from msgspec import Struct

from site_builder.areas import EVERYONE, GROUP_NAME_RULE, Area, group_key, is_group_name
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.source.areas import Areas
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles
from site_builder.source.globs import Exclusion
from site_builder.source.key_lines import Key, json_lines, line_of
from site_builder.source.manifest import ACCESS_FILE, entry_faults, read_json
from site_builder.source.model import Note
from site_builder.source.names import fold, nfc, suggestion
from site_builder.source.schema import convert
from site_builder.source.tree import Tree

MOST_AREAS, MOST_ENTRIES, LONGEST_NAME, LONGEST_ENTRY = 200, 1000, 100, 1000
_AREAS_KEY, _LARGEST_MISPLACED = re.compile(r'"areas"\s*:\s*\['), 2_000_000
_EXAMPLE = '{"version": 1, "areas": [{"name": "People", "documents": ["HR/**"], "read": ["hr"]}]}'


class _WrittenArea(Struct, frozen=True):
    name: str = ""
    documents: tuple[str, ...] = ()
    read: tuple[str, ...] = ()
    write: tuple[str, ...] = ()
    guests: bool = False


class _Format(Struct, frozen=True):
    version: Literal[1] = 1
    areas: tuple[_WrittenArea, ...] = ()


@dataclass(frozen=True)
class AccessFile:
    areas: Areas = field(default_factory=Areas)
    lines: Mapping[Key, int] = field(default_factory=dict)

    def of(self, note: Note, files: VaultFiles) -> tuple[Area, ...]:
        """A note is also in the areas of the file that its symbolic link or its `source` leads to."""
        if not self.areas:
            return ()
        return self.areas.at(*files.names(note.path), *(_names(note.pointed.path, files) if note.pointed else ()))

    def of_file(self, workspace_path: str, files: VaultFiles) -> tuple[Area, ...]:
        return self.areas.at(*_names(workspace_path, files))

    def unmatched(self, files: VaultFiles) -> Iterator[Diagnostic]:
        for place, area in enumerate(self.areas.all):
            for index, entry in enumerate(area.documents):
                if any(map(Exclusion([entry]).matches, files.paths)):
                    continue
                message = f'"{entry}" in the area "{area.name}" matches no file. If it was renamed, it would open.'
                line = line_of(("areas", place, "documents", index), self.lines)
                yield error("area_unmatched", message + _advice(entry, files), ACCESS_FILE, line)


def _advice(entry: str, files: VaultFiles) -> str:
    if entry.startswith("!"):
        return " An entry cannot be negated. Move the note out of the folder, or list the others."
    # With the stars, any two short names would look alike.
    folders = {path.rpartition("/")[0] for path in files.paths if "/" in path}
    near = suggestion(entry.partition("/*")[0], [*folders, *files.paths])
    return near or " Write it from the vault's root, or remove it."


def misplaced(tree: Tree) -> Iterator[Diagnostic]:
    """For a workspace with no access file: what was meant to be one, and would close nothing."""
    for tree_path, entry in tree.entries.items():
        if "manifests/" not in fold(tree_path) and "access" not in fold(tree_path):
            continue
        path = tree.workspace_path(tree_path)
        folder, _, name = fold(path).rpartition("/")
        is_near = ".json" in name if folder == "manifests" else folder in ("", "manifest") and "access.json" in name
        if is_near and entry.kind == "file" and entry.size <= _LARGEST_MISPLACED and _has_areas(tree, tree_path):
            message = f"This file has areas, but only {ACCESS_FILE} is read. Give it that name, or delete it."
            yield error("access_invalid", message, path)


def _has_areas(tree: Tree, tree_path: str) -> bool:
    try:
        return _AREAS_KEY.search(decode(tree.read(tree_path)).text) is not None
    except Refused:
        return False


def _names(workspace_path: str, files: VaultFiles) -> Iterator[str]:
    """The vault paths of a file and of each that it leads through."""
    if located := files.tree.locate(workspace_path):
        route = files.tree.follow(located)
        yield from filter(None, map(files.vault_path, (located, *route.symlinks, route.real or "")))


SHUT = AccessFile(Areas([Area("", ("**",), ())]))
"""Stands in for a file that cannot be read, which must open nothing."""


def public_yet_closed(notes: Iterable[Note], areas: Mapping[str, tuple[Area, ...]]) -> Iterator[Diagnostic]:
    for note in notes:
        if closed := next((area for area in areas.get(note.path, ()) if EVERYONE not in area.read), None):
            message = (
                f'This note is public, yet it is in the area "{closed.name}", which not everyone reads. '
                f"Take it off the public manifest, or out of that area in {ACCESS_FILE}."
            )
            yield error("area_public", message, note.file.path)


def parse_access(data: bytes) -> AccessFile:
    """Raises Refused with every problem."""
    text, table = read_json(data, ACCESS_FILE, "access_invalid", _EXAMPLE)
    faults: list[tuple[Key, str]] = []
    lines: dict[Key, int] = {}
    for key, line in json_lines(text):
        if key in lines and isinstance(key[-1], str):
            faults.append((key, f'"{key[-1]}" is set twice, and only the last would count. Join the two.'))
        lines[key] = line
    faults += [((), f'The file has no "{key}". It looks like {_EXAMPLE}.') for key in {"version", "areas"} - {*table}]
    written, problems = convert(table, _Format)
    faults += [(key, _in_area(table, key) + message) for key, message in problems]
    if not problems:
        faults += _faults(written.areas, lines)
    if faults:
        raise Refused(*(error("access_invalid", message, ACCESS_FILE, line_of(key, lines)) for key, message in faults))
    areas = (_area(area, ("areas", place, "write") in lines) for place, area in enumerate(written.areas))
    return AccessFile(Areas(areas), lines)


def _in_area(table: dict[str, Any], key: Key) -> str:
    """The file may be one line, whose number says little."""
    area = table["areas"][key[1]] if len(key) > 2 and key[0] == "areas" else {}
    return f'In the area "{area["name"]}": ' if isinstance(area.get("name"), str) else ""


def _area(written: _WrittenArea, has_writers: bool) -> Area:
    read, write = (tuple(dict.fromkeys(map(group_key, groups))) for groups in (written.read, written.write))
    documents = tuple(map(nfc, written.documents))
    return Area(nfc(written.name.strip()), documents, read, write if has_writers else None, written.guests)


def _faults(areas: tuple[_WrittenArea, ...], lines: Mapping[Key, int]) -> Iterator[tuple[Key, str]]:
    if len(areas) > MOST_AREAS or sum(len(area.documents) for area in areas) > MOST_ENTRIES:
        yield ("areas",), f'The file can hold {MOST_AREAS} areas, with {MOST_ENTRIES:,} entries in "documents" in all.'
        return
    names = set()
    for place, area in enumerate(areas):
        at, name = ("areas", place), area.name.strip()
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable()):
            yield (*at, "name"), f'An area needs a "name", of up to {LONGEST_NAME} characters on one line.'
        elif fold(name) in names:
            yield (*at, "name"), f'Two areas are named "{name}". Join them, or rename one.'
        names.add(fold(name))
        if not area.documents:
            yield (*at, "documents"), 'An area needs "documents", such as ["HR/**"].'
        if (*at, "read") not in lines:
            yield at, f'An area needs "read": the groups that read it, such as ["hr"] or ["{EVERYONE}"].'
        for index, entry in enumerate(area.documents):
            too_long = [f"An entry has up to {LONGEST_ENTRY:,} characters."] if len(entry) > LONGEST_ENTRY else []
            yield from (((*at, "documents", index), fault) for fault in too_long or entry_faults(entry, "areas"))
        for key, groups in (("read", area.read), ("write", area.write)):
            wrong = ((index, group) for index, group in enumerate(groups) if not is_group_name(group))
            yield from (((*at, key, index), f'"{group}" is not a group. {GROUP_NAME_RULE}') for index, group in wrong)
