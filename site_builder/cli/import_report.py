"""What `init` says about a MkDocs project: what it carried over, what goes public, and what it left behind."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from site_builder.authoring.mkdocs.importer import EVERY_NOTE, Imported
from site_builder.cli.output import counted
from site_builder.source.config import CONFIG_FILE, Attachments
from site_builder.source.manifest import MANIFEST_FILES


def import_report(imported: Imported) -> Iterator[str]:
    yield ""
    yield f"Carried over from {imported.project.settings.path}: {', '.join(_carried(imported))}."
    if imported.has_old_site:
        yield "site/ holds the site that MkDocs built. The first build replaces it."
    if imported.is_public:
        yield from _public(imported)
    else:
        yield f"To publish what MkDocs does, delete {CONFIG_FILE} and both manifests and run `pressmark init --public`."
    if omissions := imported.omissions():
        yield from ("", "Left behind:")
    # Neighbours that share a reason share the line that gives it.
    for reason, alike in groupby(omissions, lambda omission: omission.reason):
        yield from (f"  {omission.path}:{omission.line}: {omission.key}" for omission in alike)
        yield f"      {reason}"


def _carried(imported: Imported) -> list[str]:
    config, theme = imported.config, imported.config.theme
    redirects = len(imported.public.redirects) + len(imported.internal.redirects)
    types = sorted(set(config.attachments.types).difference(Attachments().types))
    parts = {
        "the name": True,
        "description": config.site.description,
        "address": config.site.url,
        "language": config.site.language,
        "Markdown extensions": True,
        "navigation": config.navigation.pages,
        "logo": theme.logo,
        "favicon": theme.favicon,
        "colours": theme.primary,
        "footer": theme.footer,
        "repository link": theme.repository,
        "edit button": theme.edit_url,
        counted(len(theme.social), "social link"): theme.social,
        counted(len(theme.css), "style sheet"): theme.css,
        counted(redirects, "redirect"): redirects,
        counted(len(imported.internal.sources), "snippet file"): imported.internal.sources,
        f"attachments that end in .{' or .'.join(types)}": types,
    }
    return [name for name, is_there in parts.items() if is_there]


def _public(imported: Imported) -> Iterator[str]:
    project, theme = imported.project, imported.config.theme
    place = project.vault.workspace_path
    if imported.public.documents == EVERY_NOTE:
        yield f'As with MkDocs, each note that you add to "{imported.config.content}" will be public too.'
    else:
        yield f"So that no draft slips out, {MANIFEST_FILES['public']} lists each page. Add new pages to it."
    files = {theme.logo, theme.favicon, *theme.css, *theme.files} & project.published
    yield from _listed("These files of the theme are public too:", map(place, sorted(files)))
    yield from _listed("Public pages show these files, so they are public too:", imported.public.sources)
    vetoed = map(place, sorted(project.vetoed() & project.published))
    yield from _listed("These notes are not public, because of their draft, status, publish or visibility:", vetoed)
    yield from _listed("These notes are not public, because they have a password:", map(place, sorted(project.locked)))


def _listed(heading: str, paths: Iterable[str]) -> list[str]:
    lines = [f"  {path}" for path in paths]
    return ["", heading, *lines] if lines else []
