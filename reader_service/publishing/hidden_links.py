"""To a writer, a hidden file is a missing one: a link to it is reported alike, and cannot bring it into a note."""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from reader_service.publishing.permissions import Permissions
from reader_service.publishing.redaction import is_link_warning
from site_builder.diagnostics import Diagnostic, Refused, error, has_errors, in_order, warning
from site_builder.links.locator import NO_MATCH, Locator, Outside
from site_builder.links.names import Found, Names
from site_builder.links.outline import own_slots
from site_builder.links.validation import mention_reference
from site_builder.markdown.mkdocs.snippets.files import NO_SNIPPET
from site_builder.markdown.model import Embed, Link, Reference, Url
from site_builder.media import extension, is_base, kind
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.parsing import options_of
from site_builder.pipeline.snapshots import Made
from site_builder.source.circles import Circle
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Properties, TextFile, Vault
from site_builder.source.names import fold
from site_builder.source.notes import missing_source
from site_builder.source.properties import value_of
from site_builder.source.snippets import mentions


class Written(NamedTuple):
    data: bytes
    former_path: str
    """The workspace path that it had, or else has."""


class _Link(NamedTuple):
    noun: str
    name: str
    fragment: str
    line: int
    target: str | None
    """A workspace path."""
    is_to_file: bool
    """By its name, to an attachment or a Base."""

    @property
    def subject(self) -> str:
        return f'the {self.noun} "{self.name}{"#" if self.fragment else ""}{self.fragment}"'

    @property
    def identity(self) -> tuple[str, str, str]:
        """The same after a rename has retyped it."""
        return self.noun, self.target or self.name, self.fragment


def as_if_missing(
    permissions: Permissions, vault: Vault, made: Made, written: Mapping[str, Written], brought: Collection[str]
) -> tuple[Diagnostic, ...]:
    """The diagnostics of `made`, a build of `vault`, for a user who has written these texts and uploaded `brought`."""
    if not permissions.is_narrowed:
        return made.diagnostics
    check = _Check(permissions, vault, {*written, *brought})
    found = [each for each in made.diagnostics if each.path in written or not is_link_warning(each)]
    for path, text in written.items():
        found = check.of_text(path, text, found)
    return in_order([*found, *check.of_snippets(), *(() if has_errors(found) else check.of_attachments(made))])


class _Check:
    def __init__(self, permissions: Permissions, vault: Vault, own: Collection[str]) -> None:
        self._permissions, self._vault, self._own = permissions, vault, set(own)
        self._before, self._after = _Links(permissions.vault), _Links(vault)
        self._is_strict = vault.config.links.broken == "error"
        reader = permissions.reader
        notes = (note for note in vault.internal.notes if reader and reader.reads(vault.areas_at(note.path)))
        self._notes = [note for note in notes if not self._is_hidden(note.file.path, note.file.path)]

    def of_text(self, path: str, text: Written, found: list[Diagnostic]) -> list[Diagnostic]:
        """`found`, with what it says of this text's hidden targets replaced."""
        try:
            file, properties = read_note(text.data, path, self._vault.config.limits)
        except Refused:  # The build says why.
            return found
        if fault := self._pointer_fault(path, properties):
            return [*(each for each in found if each.path != path), fault]
        old = {link.identity for link in self._before.of_listed(text.former_path)}
        links = self._after.of(file, properties)
        own = [each for each in found if each.path == path]
        # What this note may use, those that embed it may too.
        targets = filter(None, (link.target for link in links))
        self._own.update(target for target in targets if self._permissions.may_use(text.former_path, target))
        replaced, faults = set[Diagnostic](), []
        for link in links:
            is_new = link.identity not in old
            # Publishing would open a hidden attachment, so it is an error. A missing one must not look different.
            is_refused = is_new and link.is_to_file
            if not (self._is_hidden(text.former_path, link.target) if link.target else is_refused):
                continue
            said = [each for each in own if each.line == link.line and each.message.startswith(link.subject)]
            replaced.update(said)
            is_error = is_refused or has_errors(said) or (is_new and self._is_strict)
            if is_error or not self._is_strict:
                report = error if is_error else warning
                faults.append(report(f"broken_{link.noun}", f"{link.subject} {NO_MATCH}", path, link.line))
        return [*(each for each in found if each not in replaced), *faults]

    def of_snippets(self) -> Iterator[Diagnostic]:
        for file in (file for note in self._notes for file in (note.file, note.pointed) if file):
            for snippet in (snippet for snippet in file.snippets if self._is_hidden(file.path, snippet.path)):
                index = next((index for index, name in mentions(file.body) if name == snippet.name), 0)
                message = f'the snippet "{snippet.name}" {NO_SNIPPET}'
                yield error("broken_snippet", message, file.path, file.body_line + index)

    def of_attachments(self, made: Made) -> Iterator[Diagnostic]:
        """A property, a query or a snippet can bring one in too."""
        for note in self._notes:
            document = made.internal.documents.get(note.path)
            files = map(self._vault.workspace_path, document.attachments if document else ())
            if any(self._is_hidden(note.file.path, file) for file in files):
                yield error("broken_link", f"a link in a property or a query {NO_MATCH}", note.file.path)

    def _pointer_fault(self, path: str, properties: Properties) -> Diagnostic | None:
        source = value_of(properties, "source")
        if fold(properties.type) != "pointer" or not isinstance(source, str):
            return None
        tree = self._vault.files.tree
        located = tree.locate(posixpath.join(posixpath.dirname(path), source.strip().replace("\\", "/")))
        if located is None or self._permissions.reads(tree.workspace_path(located)):
            return None
        return error("pointer_source", missing_source(source), path, properties.lines["source"])

    def _is_hidden(self, note: str, file: str) -> bool:
        return file not in self._own and not self._permissions.may_use(note, file)


class _Links:
    def __init__(self, vault: Vault) -> None:
        self._vault = vault
        self._locator = Locator(vault, vault.internal, Names(vault.paths), Circle(vault))
        self._files = {file.path: file for note in vault.internal.notes for file in (note.file, note.pointed) if file}

    def of_listed(self, path: str) -> list[_Link]:
        if (file := self._files.get(path)) is None:
            return []
        try:
            return self.of(*read_note(file.data, path, self._vault.config.limits))
        except Refused:
            return []

    def of(self, file: TextFile, properties: Properties) -> list[_Link]:
        body = self._files.get(file.path, file).to_parse  # As listed, it has its snippets.
        slots = own_slots(parse_body(body, options_of(self._vault)))
        typed = [(slot.reference, isinstance(slot, Embed)) for slot in slots if isinstance(slot, Link | Embed | Url)]
        named = (*properties.related, *properties.supersedes, *properties.superseded_by)
        typed += [(mention_reference(mention, file.body_line), False) for mention in named]
        return [self._link(file, *each) for each in typed if each[0].target.strip() and not each[0].is_implied]

    def _link(self, file: TextFile, reference: Reference, is_embed: bool) -> _Link:
        match self._locator.locate(file.path, reference):
            case Found(path):
                target: str | None = self._vault.workspace_path(path)
            case Outside(path):
                target = path
            case _:
                target = None
        typed = reference.target.strip()
        is_to_file = is_base(typed) or (
            kind(typed) != "note" and extension(typed) in self._vault.config.attachments.types
        )
        noun, line = "embed" if is_embed else "link", file.body_line + reference.line - 1
        return _Link(noun, reference.target, reference.fragment, line, target, is_to_file)
