"""Takes out of diagnostics what a user of the service may not read. The operator's commands do not come here."""

import re
from collections.abc import Container, Iterable
from contextlib import suppress

from msgspec.structs import replace

from reader_service.errors import ServiceError
from reader_service.publishing.stored_paths import StoredPaths, newest_paths
from site_builder.areas import Reader
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.links.locator import NO_MATCH
from site_builder.media import PAGE_SUFFIXES
from site_builder.pipeline.snapshots import Made
from site_builder.snapshot.store import STORE_FOLDER
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES
from site_builder.source.model import Vault
from site_builder.workspace import Workspace

_ASK = "An operator's `pressmark sync` or `pressmark publish --dry-run` names it."
# Each starts greedily, so that no text in the link's own name can stand in for the path that follows it.
_LEADS_TO = re.compile(r'(.*") leads to (.*), which .*', re.DOTALL)
_FITS = re.compile(r'.*" fits (.*); the first is used.*', re.DOTALL)
_LACKS = re.compile(r'the .*" names a (?:heading|block) that (.*) does not have; .*', re.DOTALL)
_ALIAS = re.compile(r'(.*") is an alias of both (.*); name the note instead', re.DOTALL)
_ABOUT_TARGETS = ("broken_link", "broken_embed", "broken_anchor", "ambiguous_link", "embed_withheld")
_HIDDEN_ERROR = error("hidden_error", f"A file that you cannot read has an error. {_ASK}")
_ENTRY = re.compile(r'"(.*?)" ', re.DOTALL)
_SUGGESTION = re.compile(r' Did you mean ".*', re.DOTALL)
_WITHOUT_NAMES = {
    "uncommitted": "Uncommitted changes are not served. Commit them, then run `pressmark sync`.",
    "git": "git failed. An operator's `pressmark sync` says why.",
}


def selected_files(vault: Vault, made: Made | None = None, reader: Reader | None = None) -> frozenset[str]:
    """The workspace paths that readers, or this one, would have if this vault were published."""
    notes = [n for n in vault.internal.notes if reader is None or reader.reads(vault.note_areas.get(n.path, ()))]
    texts = (file.path for note in notes for file in (note.file, note.pointed) if file)
    snapshots = (made.internal, made.public) if made else ()
    documents = filter(None, (snapshot.documents.get(note.path) for snapshot in snapshots for note in notes))
    attachments = (vault.workspace_path(path) for found in documents for path in found.attachments)
    return frozenset(texts).union(attachments, (path for note in notes for path in note.snippet_paths))


def is_link_warning(found: Diagnostic) -> bool:
    """Whether there is one depends on the link's target, so its absence would tell of a hidden note."""
    return found.severity == "warning" and found.code in _ABOUT_TARGETS


def redacted(
    workspace: Workspace,
    diagnostics: Iterable[Diagnostic],
    also: Iterable[str] = (),
    *,
    reader: Reader | None = None,
    link_warnings: bool = True,
) -> list[Diagnostic]:
    """Readable are the reader's files of the newest publication, and the workspace paths in `also`.

    Without `link_warnings`, a reader from whom something is hidden gets none.
    """
    if not (diagnostics := list(diagnostics)):
        return []
    published, content = StoredPaths([], []), workspace.config.content
    with suppress(Refused):  # The diagnostics may be about this very damage.
        published = newest_paths(workspace)
    is_narrowed = reader is not None and not reader.reads(published.areas)
    readable = {*also, *(published.within(reader) if reader and is_narrowed else published).files(content)}
    top = "" if content == "." else f"{content}/"
    in_vault = {path.removeprefix(top) for path in readable if path.startswith(top)}
    if is_narrowed:
        told = (
            _narrowed(found, readable, in_vault) for found in diagnostics if link_warnings or not is_link_warning(found)
        )
    else:
        told = (_redacted(found, readable, in_vault) for found in diagnostics)
    # In the order of the files, the place of a hidden one would tell of its name.
    return sorted(dict.fromkeys(filter(None, told)), key=lambda found: found is _HIDDEN_ERROR)


def validation_failed(
    workspace: Workspace, diagnostics: Iterable[Diagnostic], also: Iterable[str], *, reader: Reader | None = None
) -> ServiceError:
    told = redacted(workspace, diagnostics, also, reader=reader)
    first = next(found for found in told if found.severity == "error")
    message = f"Nothing was published. Fix the errors, of which the first is {first}"
    return ServiceError("validation_failed", message, diagnostics=told)


def _narrowed(found: Diagnostic, readable: Container[str], in_vault: Container[str]) -> Diagnostic | None:
    """For a reader from whom areas hide something: not even the kind or the number of its faults is told."""
    if found.path in readable:
        if (link := _LACKS.fullmatch(found.message)) and link[1] not in in_vault:
            return _HIDDEN_ERROR if found.severity == "error" else None
        if (link := _ALIAS.fullmatch(found.message)) and not _are_both_in(link[2], in_vault):
            return replace(found, message=f"{link[1]} {NO_MATCH}")
        return _about_link(found, in_vault)
    entry = _ENTRY.match(found.message) if found.path in MANIFEST_FILES.values() else None
    is_own_entry = entry and (entry[1] in in_vault or entry[1] in readable)
    if found.path == "" or found.code in ("damaged_store", "not_pushed") or is_own_entry:
        return _redacted(found, readable, in_vault)
    if found.severity != "error":
        return None
    return _redacted(found, readable, in_vault) if found.path in (CONFIG_FILE, ACCESS_FILE) else _HIDDEN_ERROR


def _redacted(found: Diagnostic, readable: Container[str], in_vault: Container[str]) -> Diagnostic | None:
    if found.path in readable:
        return _about_link(found, in_vault)
    if found.path == ACCESS_FILE:
        fault = "matches no file, as after a rename" if found.code == "area_unmatched" else "has a fault"
        return replace(found, message=f"This line of the access file {fault}. Ask an admin to change it. {_ASK}")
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
        return found if _are_both_in(link[1], in_vault) else None
    return found


def _are_both_in(two_paths: str, in_vault: Container[str]) -> bool:
    pairs = ((two_paths[: cut.start()], two_paths[cut.end() :]) for cut in re.finditer(" and ", two_paths))
    return any(first in in_vault and second in in_vault for first, second in pairs)


def _without_names(found: Diagnostic) -> str:
    """git, a remote and the system may name any file."""
    if found.code == "io_error":
        return found.message.rpartition(": ")[2]
    if any(suffix in found.message.lower() for suffix in PAGE_SUFFIXES) and found.code not in _WITHOUT_NAMES:
        return f"This is about a file that may not be published. {_ASK}"
    return _WITHOUT_NAMES.get(found.code, found.message)
