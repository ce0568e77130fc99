from collections.abc import Iterator
from pathlib import Path

from msgspec.structs import replace

from site_builder.authoring.init import folders_in_the_way, write_starter
from site_builder.authoring.starter import Starter, plan_starter
from site_builder.cli.context import starting_folder
from site_builder.cli.output import counted, progress_bar, report, show
from site_builder.source.manifest import MANIFEST_FILES

_NEXT_STEPS = f"""
Next:
  1. List the notes to publish under "documents" in {MANIFEST_FILES["public"]}.
  2. Run `pressmark exposure` to see what that makes public.
  3. Run `pressmark preview` to look at it, and `pressmark build` to write site/."""


def init(*, content: Path | None = None) -> None:
    """Set up a workspace around an existing vault, with nothing public.

    Parameters
    ----------
    content
        The vault's folder, if it is not found by itself.
    """
    root = starting_folder()
    with progress_bar() as progress:
        starter = plan_starter(root, content, progress)
    written = write_starter(root, starter)
    report([replace(found, severity="warning") for found in (*starter.errors, *starter.obstacles)])
    show(f"Wrote {', '.join(written)}.", *_findings(root, starter, written), *_NEXT_STEPS.splitlines())


def _findings(root: Path, starter: Starter, written: list[str]) -> Iterator[str]:
    kept = [name for name in starter.manifests() if name not in written]
    public = "" if MANIFEST_FILES["public"] in kept else " Nothing is public."
    yield f'The vault is "{starter.content}", with {counted(starter.notes, "note")} for the team.{public}'
    for name in kept:
        yield f"Kept {name} as it was."
    if starter.broken_links:
        yield f'Found {counted(starter.broken_links, "broken link")}, so the config says broken = "warn".'
        yield '`pressmark check` lists them. Once they are mended, set it to "error".'
    if starter.excluded:
        yield f"Left out {counted(len(starter.excluded), 'note')} with the faults shown above."
        yield f'Mend each, then take it off "exclude" in {MANIFEST_FILES["internal"]}.'
    if starter.obstacles:
        yield "The vault will not build until its errors are mended: `pressmark check` lists them."
    for folder in folders_in_the_way(root):
        yield f"A build writes to {folder}/, and will not replace your folder of that name. Rename yours first."
