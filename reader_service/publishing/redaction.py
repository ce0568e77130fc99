"""Takes out of diagnostics what a user of the service may not read. The operator's commands do not come here."""

import re
from collections.abc import Container, Iterable
from contextlib import suppress

from msgspec.structs import replace

from reader_service.errors import ServiceError
from reader_service.publishing.stored_paths import stored_paths
from site_builder.diagnostics import Diagnostic, Refused
from site_builder.links.locator import NO_MATCH
from site_builder.media import PAGE_SUFFIXES
from site_builder.pipeline.snapshots import Made
from site_builder.snapshot.store import STORE_FOLDER
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_ASK = "An operator's `pressmark sync` or `pressmark publish --dry-run` names it."
# Each starts greedily, so that no text in the link's own name can stand in for the path that follows it.
_LEADS_TO = re.compile(r'(.*") leads to (.*), which .*', re.DOTALL)
_FITS = re.compile(r'.*" fits (.*); the first is used.*', re.DOTALL)
_ENTRY = re.compile(r'"(.*?)" ', re.DOTALL)
_SUGGESTION = re.compile(r' Did you mean ".*', re.DOTALL)
_WITHOUT_NAMES = {
    "uncommitted": "Uncommitted changes are not served. Commit them, then run `pressmark sync`.",
    "git": "git failed. An operator's `pressmark sync` says why.",
}


def selected_files(vault: Vault, made: Made | None = None) -> frozenset[str]:
    """The workspace paths that readers would have if this vault were published."""
    texts = (file.path for note in vault.internal.notes for file in (note.file, note.pointed) if file)
    documents = (*made.internal.manifest.documents, *made.public.manifest.documents) if made else ()
    attachments = (vault.workspace_path(path) for found in documents for path in found.attachments)
    return frozenset(texts).union(attachments, vault.internal.snippet_paths())


def redacted(workspace: Workspace, diagnostics: Iterable[Diagnostic], also: Iterable[str] = ()) -> list[Diagnostic]:
    """Readable are the files of the newest publication, and the workspace paths in `also`."""
    if not (diagnostics := list(diagnostics)):
        return []
    readable, content = set(also), workspace.config.content
    with suppress(Refused):  # The diagnostics may be about this very damage.
        if published := workspace.publications().current():
            readable |= stored_paths(workspace, published.newest.internal).files(content)
    top = "" if content == "." else f"{content}/"
    in_vault = {path.removeprefix(top) for path in readable if path.startswith(top)}
    return list(dict.fromkeys(filter(None, (_redacted(found, readable, in_vault) for found in diagnostics))))


def validation_failed(workspace: Workspace, diagnostics: Iterable[Diagnostic], also: Iterable[str]) -> ServiceError:
    told = redacted(workspace, diagnostics, also)
    first = next(found for found in told if found.severity == "error")
    message = f"Nothing was published. Fix the errors, of which the first is {first}"
    return ServiceError("validation_failed", message, diagnostics=told)


def _redacted(found: Diagnostic, readable: Container[str], in_vault: Container[str]) -> Diagnostic | None:
    if found.path in readable:
        return _about_link(found, in_vault)
    if found.path in MANIFEST_FILES.values():
        entry = _ENTRY.match(found.message)
        if entry and (entry[1] in in_vault or entry[1] in readable):
            return replace(found, message=_SUGGESTION.sub("", found.message))
        return replace(found, message=f"This line of the manifest has a fault. {_ASK}")
    if found.path in ("", CONFIG_FILE) or (found.code == "damaged_store" and found.path.startswith(STORE_FOLDER)):
        return replace(found, message=_without_names(found))
    if found.code == "not_pushed":
        message = f"Nothing was pushed: a commit holds a file that is not public. {_ASK}"
    elif found.severity == "error":
        message = f"A file that is not published has this error. {_ASK}"
    else:
        return None
    return replace(found, path="", line=1, message=message)


def _about_link(found: Diagnostic, in_vault: Container[str]) -> Diagnostic | None:
    """Only a link is looked up among all files. One that reaches a hidden file reads as one that reaches none."""
    if (link := _LEADS_TO.fullmatch(found.message)) and link[2] not in in_vault:
        return replace(found, message=f"{link[1]} {NO_MATCH}")
    if link := _FITS.fullmatch(found.message):
        pairs = ((link[1][: cut.start()], link[1][cut.end() :]) for cut in re.finditer(" and ", link[1]))
        return found if any(first in in_vault and rival in in_vault for first, rival in pairs) else None
    return found


def _without_names(found: Diagnostic) -> str:
    """git, a remote and the system may name any file."""
    if found.code == "io_error":
        return found.message.rpartition(": ")[2]
    if any(suffix in found.message.lower() for suffix in PAGE_SUFFIXES) and found.code not in _WITHOUT_NAMES:
        return f"This is about a file that may not be published. {_ASK}"
    return _WITHOUT_NAMES.get(found.code, found.message)
