import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec.structs import replace

from site_builder.authoring.init import folders_in_the_way, write_starter
from site_builder.authoring.mkdocs.config_file import find_config
from site_builder.authoring.property_use import PropertyUse
from site_builder.authoring.starter import Starter, plan_starter
from site_builder.cli.context import starting_folder
from site_builder.cli.import_report import import_report
from site_builder.cli.output import counted, progress_bar, report, show
from site_builder.media import kind
from site_builder.snapshot.panel import is_bookkeeping
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import MANIFEST_FILES

_MOST_PROPERTIES, _EXAMPLES, _LONGEST_NAME = 15, 2, 40
_PUBLIC_ANYWAY = ("title", "summary", "description", "type", "status", "updated", "tags", "aliases")
_NEXT_STEPS = f"""
Next:
  1. List the notes to publish under "documents" in {MANIFEST_FILES["public"]}.
  2. Run `pressmark exposure` to see what that makes public.
  3. Run `pressmark preview` to look at it, and `pressmark build` to write site/."""
_NEXT_STEPS_IF_PUBLIC = """
Next:
  1. Run `pressmark exposure` to see what is public.
  2. Run `pressmark preview` to look at it.
  3. Commit the new files, and run `pressmark build` to write site/."""


def init(*, content: Path | None = None, public: bool = False) -> None:
    """Set up a workspace around an existing vault or MkDocs project. Nothing is public unless you say so.

    Parameters
    ----------
    content
        The vault's folder, if it is not found by itself.
    public
        Make public what MkDocs would publish. Needs a mkdocs.yml.
    """
    root = starting_folder()
    with progress_bar() as progress:
        starter = plan_starter(root, content, progress, public=public)
    written = write_starter(root, starter)
    report([replace(found, severity="warning") for found in (*starter.errors, *starter.obstacles)])
    show(f"Wrote {', '.join(written)}.", *_findings(root, starter, written))
    if starter.imported:
        show(*import_report(starter.imported))
    show(*(_NEXT_STEPS_IF_PUBLIC if public else _NEXT_STEPS).splitlines())


def _findings(root: Path, starter: Starter, written: list[str]) -> Iterator[str]:
    kept = [name for name in starter.manifests() if name not in written]
    public = "" if MANIFEST_FILES["public"] in kept else " Nothing is public."
    if starter.imported and starter.imported.is_public:
        public = f" The public gets {counted(starter.public_notes, 'note')}."
    yield f'The vault is "{starter.content}", with {counted(starter.notes, "note")} for the team.{public}'
    if not starter.imported and (file := find_config(root)):
        yield f"{file.name} is not imported, since its docs_dir is another folder."
    if starter.language != "en" and not (starter.imported and starter.imported.config.site.language):
        yield f'Going by the notes, the config says language = "{starter.language}".'
    for name in kept:
        yield f"Kept {name} as it was."
    if starter.properties:
        yield from _properties(starter.properties)
    if starter.broken_links:
        yield f'Found {counted(starter.broken_links, "broken link")}, so the config says broken = "warn".'
        yield '`pressmark check` lists them. Once they are mended, set it to "error".'
    if starter.excluded:
        noun = "note" if all(kind(path) == "note" for path in starter.excluded) else "file"
        where = "both manifests" if starter.imported and starter.imported.is_public else MANIFEST_FILES["internal"]
        yield f"Left out {counted(len(starter.excluded), noun)} with the faults shown above."
        yield f'Mend each, then take it off "exclude" in {where}.'
    if starter.obstacles:
        yield "The vault will not build until its errors are mended: `pressmark check` lists them."
    for folder in folders_in_the_way(root):
        yield f"A build writes to {folder}/, and will not replace your folder of that name. Rename yours first."


def _properties(uses: Sequence[PropertyUse]) -> Iterator[str]:
    named = [use for use in uses if len(use.name) <= _LONGEST_NAME][:_MOST_PROPERTIES]
    more = [f"and {len(uses) - len(named):,} more"] if len(uses) > len(named) else []
    listed = ", ".join([*(f"{use.name} ({use.count:,})" for use in named), *more])
    yield f"Its properties, with the number of notes that have each: {listed}."
    own = [use.name for use in named if not is_bookkeeping(use.name) and use.name.lower() not in _PUBLIC_ANYWAY]
    example = json.dumps(own[:_EXAMPLES] or [use.name for use in named[:1]], ensure_ascii=False)
    yield f"The team sees them all. The site's pages show only those in site.properties, in {CONFIG_FILE}."
    yield f'To publish some, write properties = {example} under [site]; ["*"] publishes all.'
