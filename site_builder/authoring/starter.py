"""The first config and manifests for a vault or a MkDocs project: ready to build, and public only if asked."""

import json
import os
from dataclasses import dataclass, replace
from pathlib import Path

from msgspec.structs import asdict

from site_builder.authoring.language import main_language
from site_builder.authoring.mkdocs.config_file import configs_below, find_config, read_config
from site_builder.authoring.mkdocs.importer import Imported, import_project
from site_builder.authoring.mkdocs.project import docs_dir, read_project
from site_builder.authoring.property_use import PropertyUse, property_uses
from site_builder.building.validate import tolerating_broken_links
from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.progress import Progress, silent
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import MANIFEST_FILES, Format
from site_builder.source.vault import read_vault

_BROKEN_CODES = ("broken_link", "broken_embed", "broken_anchor")


@dataclass(frozen=True)
class Starter:
    name: str
    content: str
    language: str = "en"
    notes: int = 0
    public_notes: int = 0
    broken_links: int = 0
    properties: tuple[PropertyUse, ...] = ()
    excluded: tuple[str, ...] = ()
    """Vault paths of notes with errors, which would refuse the first build."""
    errors: tuple[Diagnostic, ...] = ()
    """Those of the excluded notes."""
    obstacles: tuple[Diagnostic, ...] = ()
    """Errors that no new file can get round."""
    imported: Imported | None = None

    def manifests(self) -> dict[str, bytes]:
        if self.imported:
            public, internal = map(_manifest_text, (self.imported.public, self.imported.internal))
            return {MANIFEST_FILES["public"]: public, MANIFEST_FILES["internal"]: internal}
        exclude = {"exclude": self.excluded} if self.excluded else {}
        return {
            MANIFEST_FILES["public"]: _json({"version": 1, "documents": []}),
            MANIFEST_FILES["internal"]: _json({"version": 1, "documents": ["**/*.md"], **exclude}),
        }

    def config(self) -> bytes:
        if self.imported:
            return self.imported.config_text(self.language, has_broken_links=bool(self.broken_links))
        # A JSON string is a TOML string too.
        content, name = (json.dumps(text, ensure_ascii=False) for text in (self.content, self.name))
        return (
            f"content = {content}\n\n"
            f"[site]\nname = {name}\n"
            '# url = "https://example.org/handbook/"\n'
            f'language = "{self.language}"\n'
            '# properties = ["*"]  # Those that the site shows: all, or a list of names.\n\n'
            f'[links]\nbroken = "{"warn" if self.broken_links else "error"}"\n'
        ).encode(errors="replace")


def plan_starter(
    root: Path, content: Path | None = None, progress: Progress = silent, *, public: bool = False
) -> Starter:
    """Tries the files out on the vault, without writing any. `public` is for a MkDocs project."""
    if not root.is_dir():
        raise Refused(error("no_workspace", f"{root} is not a folder. Name the one that holds your vault."))
    if os.path.lexists(root / CONFIG_FILE):
        message = "This workspace is set up already. Edit this file, or delete it and the manifests to start again."
        raise Refused(error("already_initialised", message, CONFIG_FILE))
    if imported := _imported(root, content, public=public):
        return _tried(root, Starter(root.name, imported.config.content, imported=imported), progress)
    if public:
        raise _nothing_to_publish(root)
    vault = (root / content).resolve() if content else _find_vault(root)
    if not vault.is_dir():
        raise Refused(error("no_vault", f"{vault} is not a folder. Name your vault's folder with --content."))
    return _tried(root, Starter(root.name, Path(os.path.relpath(vault, root)).as_posix()), progress)


def _imported(root: Path, content: Path | None, *, public: bool) -> Imported | None:
    """None without a mkdocs.yml, or if `content` is another folder than the one that it describes."""
    if (file := find_config(root)) is None:
        return None
    settings = read_config(file)
    if content and (root / content).resolve() != (root / docs_dir(root, settings)).resolve():
        return None
    if public and os.path.lexists(root / MANIFEST_FILES["public"]):
        message = "--public would write this file, which is here already. Delete it, or leave out --public."
        raise Refused(error("already_initialised", message, MANIFEST_FILES["public"]))
    return import_project(read_project(root, settings), is_public=public)


def _nothing_to_publish(root: Path) -> Refused:
    if file := find_config(root):
        cause, advice = f"--content is not the docs_dir of {file.name}", "Leave out one of the two."
    elif below := configs_below(root):
        folder = min(below).parent.relative_to(root).as_posix()
        cause, advice = "there is no mkdocs.yml here", f'There is one in "{folder}": run this in that folder.'
    else:
        cause = "there is no mkdocs.yml here"
        advice = f"Leave out --public, then list the notes to publish in {MANIFEST_FILES['public']}."
    return Refused(error("no_mkdocs", f"--public lists what MkDocs would publish, but {cause}. {advice}"))


def _find_vault(root: Path) -> Path:
    # In a vault that Obsidian opens at the root, content/ is just one of its folders.
    if (root / "content").is_dir() and ((root / "content/.obsidian").is_dir() or not (root / ".obsidian").is_dir()):
        return root / "content"
    for pattern in (".obsidian/", "[!.]*/.obsidian/", "[!.]*/[!.]*/.obsidian/"):
        vaults = sorted(settings.parent for settings in root.glob(pattern))
        if len(vaults) > 1:
            names = ", ".join(vault.relative_to(root).as_posix() for vault in vaults)
            raise Refused(error("no_vault", f"There are several vaults here ({names}). Choose one with --content."))
        if vaults:
            return vaults[0]
    return root


def _tried(root: Path, starter: Starter, progress: Progress) -> Starter:
    overlay: dict[str, bytes | None] = {CONFIG_FILE: starter.config()}
    overlay |= {name: data for name, data in starter.manifests().items() if not os.path.lexists(root / name)}
    vault = tolerating_broken_links(read_vault(root, overlay=overlay))
    made = make_snapshots(vault, progress=progress)
    errors = tuple(found for found in made.diagnostics if found.severity == "error")

    # MkDocs publishes attachments that Pressmark refuses, such as very large ones, so an import leaves those out too.
    imported = starter.imported
    suspects = vault.paths if imported else (*vault.unreadable, *vault.internal.reasons)
    listed = {vault.workspace_path(path): path for path in suspects}
    faulty = tuple(found for found in errors if found.path in listed and listed[found.path] not in starter.excluded)
    if faulty and MANIFEST_FILES["internal"] in overlay:
        excluded = tuple(sorted({*starter.excluded, *(listed[found.path] for found in faulty)}))
        if imported:
            imported = import_project(imported.project, is_public=imported.is_public, faulty=frozenset(excluded))
        starter = replace(starter, excluded=excluded, errors=starter.errors + faulty, imported=imported)
        return _tried(root, starter, progress)

    if imported:
        documents = (*made.public.manifest.documents, *made.internal.manifest.documents)
        used = (path for document in documents for path in document.attachments)
        starter = replace(starter, imported=imported.with_attachments(used), public_notes=len(vault.public.notes))

    broken = sum(found.code in _BROKEN_CODES for found in made.diagnostics)
    properties = tuple(property_uses({note.path: note.properties.nodes for note in vault.internal.notes}))
    language = main_language(map(made.internal.markdown, made.internal.manifest.documents))
    notes = len(vault.internal.notes)
    return replace(
        starter, language=language, notes=notes, broken_links=broken, properties=properties, obstacles=errors
    )


def _manifest_text(manifest: Format) -> bytes:
    return _json({name: value for name, value in asdict(manifest).items() if value or name == "documents"})


def _json(manifest: dict[str, object]) -> bytes:
    return f"{json.dumps(manifest, ensure_ascii=False, indent=2)}\n".encode(errors="backslashreplace")
