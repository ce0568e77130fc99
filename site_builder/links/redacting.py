"""Resolves links for a writer on the web, and redacts every mention of a file that the writer cannot read."""

from collections.abc import Callable, Container, Mapping

from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, warning
from site_builder.links.locator import NO_MATCH, Locator
from site_builder.links.names import Found
from site_builder.links.outline import Outline, Text
from site_builder.links.resolver import Broken, Destination, Resolver, ToAttachment, ToDocument
from site_builder.markdown.model import Reference
from site_builder.source.circles import Circle
from site_builder.source.model import Selection, Vault

_NOT_PUBLIC = "leads to a file that the public manifest does not let in; have it listed there or remove the link"


class RedactingResolver(Resolver):
    def __init__(
        self,
        vault: Vault,
        selection: Selection,
        locator: Locator,
        outlines: Mapping[str, Outline],
        circle: Circle,
        attachments: Container[str],
        uploads: Container[str],
        is_hidden: Callable[[str], bool],
    ) -> None:
        """`attachments` are those that the writer can read, and `uploads` the writer's own, which are in no vault."""
        super().__init__(vault, selection, locator, outlines, circle)
        self._attachments, self._uploads, self._is_hidden = attachments, uploads, is_hidden
        self.warnings: list[Diagnostic] = []

    def _look_up(self, text: Text, reference: Reference) -> Destination:
        match destination := super()._look_up(text, reference):
            case Broken(withheld=str(path)) if not self._is_known(path):
                is_internal = self._vault.internal.rules.attachment_refusal(path) is None
                return replace(destination, reason=_NOT_PUBLIC if is_internal else NO_MATCH)
            case ToAttachment(path) if not self._is_known(path):
                # It may be the picture of a note that is in no manifest.
                message = f'no published note uses "{reference.target}" yet, so it shows only once this one is out'
                self.warnings.append(warning("not_previewed", message, text.file.path, text.line(reference.line)))
                return Broken(None)
            case ToDocument(rival=str(rival)) | ToAttachment(rival=str(rival)) if not self._is_known(rival):
                return replace(destination, rival=None)
        return destination

    def _file(self, found: Found, fragment: str) -> Destination:
        if self._is_hidden(found.path) and not self._is_known(found.path):
            return Broken(NO_MATCH)
        if found.path not in self._uploads:
            return super()._file(found, fragment)
        if self.audience == "public" and not self._selection.rules.admits(found.path):
            return Broken(_NOT_PUBLIC)
        return ToAttachment(found.path, fragment, found.rival)

    def _is_known(self, path: str) -> bool:
        is_note = path in self._outlines and not self._is_hidden(path)
        return is_note or path in self._attachments or path in self._uploads
