"""Composes one unsaved note as a build would. It parses only the other notes that this one names or queries."""

import copy
from collections import ChainMap
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import msgspec

from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, Refused, Severity, in_order, warning
from site_builder.forms import Body, form_of
from site_builder.links.embeds import EmbedCheck
from site_builder.links.facts import AudienceFacts
from site_builder.links.labels import title
from site_builder.links.locator import Locator
from site_builder.links.names import Names
from site_builder.links.outline import Outline
from site_builder.links.page_results import query_problems
from site_builder.links.properties import Typing
from site_builder.links.redacting import RedactingResolver
from site_builder.links.validation import relations
from site_builder.markdown.model import Options, Parsed
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.documents import Composed, addressed, compose
from site_builder.pipeline.excerpts import Excerpts
from site_builder.pipeline.last_build import LastBuild
from site_builder.pipeline.parsing import options_of, parse_problems
from site_builder.pipeline.queries import Queries, Records
from site_builder.snapshot.model import Property, Section, sha256
from site_builder.source.circles import Circle, without
from site_builder.source.encoding import decode
from site_builder.source.frontmatter import read_note, split_frontmatter
from site_builder.source.model import Audience, Note, Properties, Selection, TextFile, Vault
from site_builder.source.properties import type_problems, veto

Parse = Callable[[Body, Options], Parsed]

_KEPT_NAMES = 16


@dataclass(frozen=True)
class Unsaved:
    html: str
    """With links in their neutral form. Empty if the page is past a limit."""
    title: str
    sections: tuple[Section, ...]
    public: bool
    diagnostics: tuple[Diagnostic, ...]
    panel: tuple[Property, ...] = ()
    starts_with_title: bool = False
    classes: tuple[str, ...] = ()


class UnsavedNotes:
    """Made once for a vault, and shared between threads."""

    def __init__(self, vault: Vault, attachments: Container[str], parse_published: Parse) -> None:
        """`attachments` are those that the internal audience has. `parse_published` may remember its results."""
        self._vault, self._attachments = vault, attachments
        self._reader: Reader | None = None
        self._reads: Callable[[str], bool] = lambda _: True
        self._options = options_of(vault)
        built = vault.files.tree.memory.latest(LastBuild).recall(vault)
        self._results = list(built.results.values())
        self._outlines = _outlines_of(
            vault.internal, built.outlines, lambda file: parse_published(file.to_parse, self._options)
        )
        self._names = lru_cache(_KEPT_NAMES)(lambda added: Names({*vault.paths, *added}))

    def for_reader(
        self, reader: Reader | None, attachments: Container[str], reads: Callable[[str], bool] = lambda _: True
    ) -> "UnsavedNotes":
        """The same, to which whatever this reader cannot read is missing. `attachments` are those that they can.

        `reads` takes a workspace path, and also hides a file that is in no area but that only hidden notes use.
        """
        narrowed = copy.copy(self)
        narrowed._reader, narrowed._attachments, narrowed._reads = reader, attachments, reads
        return narrowed

    def compose_for_outsiders(self, path: str) -> Composed:
        """A listed note with no property but those that the site would show, in its results too. May raise Refused."""
        vault, outline = self._vault, self._outlines[path]
        resolver, queries = self._audience(vault.internal, outline, frozenset(), is_shared=True)
        composed = compose(outline, relations(outline, resolver, "warning"), resolver, queries.answer, vault.config)
        return addressed(composed, outline, resolver, Typing.of(vault, "public"), public=path in vault.public.reasons)

    def compose(self, path: str, data: bytes, uploads: frozenset[str]) -> Unsaved:
        """For a pointer page, `data` is that of its source. `data` can name no file but an allowed snippet."""
        vault, config = self._vault, self._vault.config
        note, properties, public, problems = self._note(path, data)
        file = note.pointed or note.file
        if found := veto(properties, "internal"):
            message = f'"{found.name}" makes this note a draft, which nobody can read or edit on the web.'
            problems.append(warning("vetoed", message, file.path, found.line))
        elif not note.pointed:
            problems += type_problems(properties, config.types, file.path)

        outline = Outline(note, self._parse)
        problems += parse_problems(file, outline.texts[-1].parsed)
        severity: Severity = "error" if config.links.broken == "error" else "warning"
        resolver, queries = self._audience(vault.internal, outline, uploads)
        related = relations(outline, resolver, severity)
        problems += [*related.diagnostics, *resolver.warnings]
        if public:
            on_site, site_queries = self._audience(vault.public, outline, uploads)
            problems += relations(outline, on_site, severity).diagnostics
            problems += query_problems(outline, on_site, site_queries.answer, config)
        try:
            _, unsound = EmbedCheck(resolver, config.limits).check([outline])
            if unsound:
                raise Refused(*unsound)
            composed = compose(outline, related, resolver, queries.answer, config)
        except Refused as refused:
            return Unsaved("", title(outline), (), public, in_order([*problems, *refused.diagnostics]))
        document = addressed(composed, outline, resolver, Typing.of(vault, "internal"), public=public).document
        html = composed.objects[document.body_sha256].decode()
        diagnostics = in_order([*problems, *composed.diagnostics])
        looks = (document.panel or (), document.starts_with_title, document.classes or ())
        return Unsaved(html, document.title, document.sections, public, diagnostics, *looks)

    def excerpts(self, path: str, data: bytes, uploads: frozenset[str], excerpts: Iterable[str]) -> list[str | None]:
        """The HTML that each piece of Markdown would have in the note, with links in their neutral form."""
        note, _, public, _ = self._note(path, data)
        file = note.pointed or note.file

        def outline_of(body: str) -> Outline:
            part = self._with_snippets(TextFile(file.path, file.data, file.sha256, body, 2), path, public=public)
            return Outline(Note(path, part, note.properties), self._parse)

        resolver, queries = self._audience(self._vault.internal, Outline(note, self._parse), uploads)
        writer = Excerpts(file.body, self._options, outline_of, resolver, queries.answer)
        return list(writer.write(excerpts, self._vault.config))

    def _note(self, path: str, data: bytes) -> tuple[Note, Properties, bool, list[Diagnostic]]:
        """With the properties that `data` has, whether the page is public, and what is wrong with its frontmatter."""
        vault, listed = self._vault, self._outlines[path].note if path in self._outlines else None
        pointer = listed if listed and listed.pointed else None
        file_path = listed.pointed.path if listed and listed.pointed else vault.workspace_path(path)
        file, properties, problems = self._read(data, file_path)
        public = not problems and vault.public.rules.lists(path)
        public = (
            public
            and not veto(properties, "public")
            and not veto((pointer.properties if pointer else properties), "public")
        )
        file = self._with_snippets(file, path, public=public)
        note = msgspec.structs.replace(pointer, pointed=file) if pointer else Note(path, file, properties)
        return note, properties, public, problems

    def _with_snippets(self, file: TextFile, path: str, *, public: bool) -> TextFile:
        audience: Audience = "public" if public else "internal"
        file = self._vault.with_snippets(file, audience, self._vault.areas_at(path))
        return msgspec.structs.replace(file, snippets=tuple(each for each in file.snippets if self._reads(each.path)))

    def _parse(self, file: TextFile) -> Parsed:
        return parse_body(file.to_parse, self._options)

    def _read(self, data: bytes, path: str) -> tuple[TextFile, Properties, list[Diagnostic]]:
        """While the frontmatter is half typed, the body is still shown."""
        try:
            return *read_note(data, path, self._vault.config.limits), []
        except Refused as refused:
            problems = list(refused.diagnostics)
        try:
            split = split_frontmatter(decode(data).text)
        except Refused:
            return TextFile(path, data, sha256(data), "", 1), Properties(), problems
        return TextFile(path, data, sha256(data), split.body, split.body_line, form_of(path)), Properties(), problems

    def _audience(
        self, selection: Selection, outline: Outline, uploads: frozenset[str], *, is_shared: bool = False
    ) -> tuple[RedactingResolver, Queries]:
        vault, note = self._vault, outline.note
        circle = Circle(
            vault, vault.areas_at(note.path) if selection.audience == "internal" else (), is_shared=is_shared
        )
        if vault.areas:
            selection = without(selection, self._is_hidden)
        notes = (*(other for other in selection.notes if other.path != note.path), note)
        selection = replace(selection, notes=notes, reasons={**selection.reasons, note.path: note.path})
        names = self._names(uploads if note.path in self._outlines else uploads | {note.path})
        outlines = ChainMap({note.path: outline}, self._outlines)
        locator = Locator(vault, selection, names, circle)
        # The facts have a resolver of their own, whose warnings are about other notes.
        own, for_facts = (
            RedactingResolver(vault, selection, locator, outlines, circle, self._attachments, uploads, self._is_hidden)
            for _ in range(2)
        )
        facts = AudienceFacts(vault, selection, circle, outlines, locator, for_facts.resolve, self._size)
        return own, Queries(vault, facts, Records(self._results))

    def _is_hidden(self, path: str) -> bool:
        vault = self._vault
        if path not in self._outlines and not self._reads(vault.workspace_path(path)):
            return True
        return not (
            self._reader is None or self._reader.reads(vault.areas_at(path), public=path in vault.public.reasons)
        )

    def _size(self, path: str) -> int:
        files = self._vault.files
        real = files.real(path) if path in files.paths else None
        return files.tree.size(files.tree_path(real)) if real else 0


def _outlines_of(
    selection: Selection, built: Mapping[str, Outline], parse: Callable[[TextFile], Parsed]
) -> dict[str, Outline]:
    """`built` are those of the last build, which spare a query from parsing the whole vault."""
    kept = (built[note.path] for note in selection.notes if note.path in built and built[note.path].note == note)
    return {note.path: Outline(note, parse) for note in selection.notes} | {each.note.path: each for each in kept}
