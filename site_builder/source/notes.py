"""Reads listed notes, and the files that pointer pages show."""

import posixpath
from collections.abc import Iterable, Mapping, Set

from msgspec import Struct
from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.media import is_view, kind
from site_builder.source.files import VaultFiles
from site_builder.source.listing import Listing
from site_builder.source.model import Audience, Note, Veto
from site_builder.source.names import fold
from site_builder.source.properties import type_problems, value_of, veto
from site_builder.source.texts import NoteText, Texts, Wanted
from site_builder.source.views import view_page


class ReadNotes(Struct):
    notes: dict[str, Note] = {}
    vetoes: dict[tuple[Audience, str], str] = {}
    """By audience and vault path: which property of which file keeps the note out."""
    unreadable: set[str] = set()
    problems: dict[str, list[Diagnostic]] = {}
    """By vault path."""
    indirect: set[str] = set()
    """The symbolic links and pointer pages, which follow from other files than their own."""

    def sources(self) -> dict[str, str]:
        """For each pointer page, the workspace path of the file that it shows."""
        return {path: note.pointed.path for path in self.indirect if (note := self.notes.get(path)) and note.pointed}

    def without(self, paths: Set[str]) -> "ReadNotes":
        notes = dict(self.notes)
        for path in paths:
            notes.pop(path, None)
        return ReadNotes(
            notes,
            {key: cause for key, cause in self.vetoes.items() if key[1] not in paths},
            self.unreadable - paths,
            {path: found for path, found in self.problems.items() if path not in paths},
            self.indirect - paths,
        )


def read_notes(
    paths: Iterable[str], files: VaultFiles, listings: Mapping[Audience, Listing], others: ReadNotes | None = None
) -> ReadNotes:
    """Adds them to `others`, if that is given."""
    result, texts = others or ReadNotes(), files.tree.memory.latest(Texts, files.config.limits)
    if others is None:
        texts.keep_only(files.tree)

    def report(path: str, problems: Iterable[Diagnostic]) -> None:
        for problem in problems:
            result.problems.setdefault(path, []).append(problem)

    def refuse(path: str, *problems: Diagnostic) -> None:
        result.notes.pop(path, None)
        result.unreadable.add(path)
        report(path, problems)

    def record_vetoes(path: str, text: NoteText) -> None:
        for audience in listings:
            if found := veto(text.properties, audience):
                result.vetoes.setdefault((audience, path), f'"{found.name}" in {text.file.path}:{found.line}')
                is_read = audience == "internal" or path in listings[audience].notes
                if found.is_near and is_read:
                    report(path, [_near_veto_warning(found, text.file.path)])

    real = {}
    for path in paths:
        if not files.tree.is_file(files.tree_path(path)):
            result.indirect.add(path)
        if is_view(path):
            try:
                result.notes[path] = note = view_page(files, path)
                record_vetoes(path, NoteText(note.file, note.properties))
            except Refused as refused:
                refuse(path, *refused.diagnostics)
        elif (target := files.real(path)) and kind(target) == "note":
            real[path] = Wanted(files.tree_path(target), files.workspace_path(path))
        elif target := linked_note(files, path):
            # A manifest that lists the link must vouch for the file, as for a pointer page's.
            lacking = [each for each in listings.values() if path in each.notes and target not in each.sources]
            if lacking:
                shown, manifest = files.tree.workspace_path(target), lacking[0].manifest.path
                message = f'This symbolic link leads out of the vault. Add "{shown}" to "sources" in {manifest}.'
                refuse(path, error("outside", message, files.workspace_path(path)))
            else:
                real[path] = Wanted(target, files.workspace_path(path))
        else:
            message = "This symbolic link leads to no note that git sees in the repository. Replace or exclude it."
            refuse(path, error("outside", message, files.workspace_path(path)))

    sources = {}
    for path, text in texts.read(real, files.tree).items():
        if isinstance(text, Refused):
            refuse(path, *text.diagnostics)
            continue
        record_vetoes(path, text)
        result.notes[path] = note = Note(path, text.file, text.properties)
        if ("internal", path) in result.vetoes:
            continue
        report(path, type_problems(note.properties, files.config.types, note.file.path))
        if fold(note.properties.type) == "pointer":
            result.indirect.add(path)
            is_public = path in listings["public"].notes and ("public", path) not in result.vetoes
            try:
                sources[path] = _source(note, files, [listings["public"]] if is_public else [*listings.values()])
            except Refused as refused:
                refuse(path, *refused.diagnostics)

    for path, text in texts.read(sources, files.tree).items():
        if isinstance(text, Refused):
            refuse(path, *text.diagnostics)
        elif path in result.notes:
            record_vetoes(path, text)
            result.notes[path] = replace(result.notes[path], pointed=text.file)
    return result


def linked_note(files: VaultFiles, path: str) -> str | None:
    """The tree path of the note outside the vault to which a symbolic link at this vault path leads."""
    real = files.tree.follow(files.tree_path(path)).real
    is_outside = real and files.vault_path(real) is None and not files.is_output(real)
    return real if real and is_outside and files.tree.is_file(real) and kind(real) == "note" else None


def _near_veto_warning(found: Veto, path: str) -> Diagnostic:
    message = (
        f'This "{found.name}" looks like a mistyped or misplaced veto, so the note is held back. Write it as a plain '
        "`name: value` line in the one --- block that opens the note. If it is an example, put it in backticks."
    )
    return warning("near_veto", message, path, found.line)


def missing_source(source: str) -> str:
    return f'The source "{source}" is missing, or git ignores it. Write its path from this note\'s folder.'


def _source(note: Note, files: VaultFiles, listings: list[Listing]) -> Wanted:
    """The file that a pointer page shows."""
    lines, tree = note.properties.lines, files.tree

    def refusal(message: str) -> Refused:
        return Refused(error("pointer_source", message, note.file.path, lines.get("source", lines["type"])))

    source = value_of(note.properties, "source")
    if not isinstance(source, str) or not source.strip():
        raise refusal('A pointer page needs "source": the path of one file, from this note\'s folder.')
    path = tree.locate(posixpath.join(posixpath.dirname(note.file.path), source.strip().replace("\\", "/")))
    real = tree.follow(path).real if path else None
    if path is None or real is None:
        raise refusal(f'The source "{source}" is outside the repository. Point to a file in it.')
    if not tree.is_file(real):
        raise refusal(missing_source(source))
    shown = tree.workspace_path(path)
    allowing = [listing for listing in listings if path in listing.sources]
    if not allowing:
        raise refusal(f'This page may not show "{shown}". Add that to "sources" in {listings[-1].manifest.path}.')
    for name in filter(None, map(files.vault_path, (path, real))):
        if all(listing.excludes(name) for listing in allowing):
            raise refusal(f'{allowing[0].manifest.path} excludes the source "{shown}". Remove the exclude or the page.')
    return Wanted(real, shown)
