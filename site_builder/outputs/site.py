"""Writes the public site from a public snapshot and nothing else. The same snapshot gives the same bytes."""

from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

import msgspec

from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.outputs import exports
from site_builder.outputs.navigation import Navigation
from site_builder.outputs.note_style import ASSETS, note_stylesheet
from site_builder.outputs.pages import Page, Pages
from site_builder.outputs.search import index_pages, needs_segmenting
from site_builder.outputs.urls import UrlPlan, plan_urls
from site_builder.progress import Progress, silent
from site_builder.snapshot.model import Snapshot

MERMAID = ASSETS / "bundles" / "mermaid.min.js"
_COPIED = (
    "favicon.svg",
    "colour-scheme.js",
    "note.js",
    "site.js",
    "search.js",
    "search-engine.js",
    "site.css",
    "search.css",
)


def write_site(snapshot: Snapshot, folder: Path, progress: Progress = silent) -> tuple[Diagnostic, ...]:
    """Fills an empty folder, which the caller then swaps in. Gives warnings, or raises Refused."""
    if snapshot.manifest.audience != "public":
        raise Refused(error("not_public", "A site is made only from a public snapshot, and this one is internal."))
    try:
        return _write_site(snapshot, folder, progress)
    except OSError as failure:
        message = f"The site could not be written: {failure}. Check the disk's space and the folder's permissions."
        raise Refused(error("site_not_written", message)) from failure


def _write_site(snapshot: Snapshot, folder: Path, progress: Progress) -> tuple[Diagnostic, ...]:
    from site_builder.outputs import theme  # MkDocs is slow to import, and most commands never need it.

    manifest = snapshot.manifest
    plan = plan_urls(manifest)
    pages = Pages(snapshot, plan)
    has_mermaid = MERMAID.is_file()
    shell = theme.Shell(manifest.site, tag_index=plan.tag_index, draws_diagrams=has_mermaid)
    listed: list[str] = []
    with_diagrams: list[str] = []
    segment = searchable = False

    def write_page(page: Page) -> None:
        nonlocal segment, searchable
        html = shell.page(page)
        _write(folder, page.url, html)
        searchable |= page.searchable
        segment = segment or (page.searchable and needs_segmenting(html))
        if page.searchable or page.template == "listing":
            listed.append(page.url)

    for done, document in enumerate(manifest.documents, 1):
        page = pages.note(document)
        write_page(page)
        _write(folder, plan.files[document.path], exports.raw_markdown(snapshot, plan, document))
        if page.has_diagram:
            with_diagrams.append(document.source_path)
        progress("Writing pages", done, len(manifest.documents))
    for generated in pages.generated():
        write_page(generated)

    progress("Indexing for search", 0, 1)
    for url, content in (*theme.theme_files(), *_assets(pages.navigation)):
        _write(folder, url, content)
    _write(folder, "assets/note.css", note_stylesheet(theme.icon))
    if with_diagrams and has_mermaid:
        # The licences of what the bundle holds travel with it.
        for file in MERMAID.parent.glob("mermaid.*"):
            _write(folder, f"assets/{file.name}", file.read_bytes())
    # Where no page asks to be indexed, Pagefind would index them all.
    if searchable:
        index_pages(folder, manifest.site.language, segment=segment)
    progress("Indexing for search", 1, 1)

    for old, new in plan.redirects.items():
        _write(folder, old, shell.redirect(old, new))
    for url, data in _other_files(snapshot, plan, listed):
        _write(folder, url, data)
    return (_no_mermaid(with_diagrams[0]),) if with_diagrams and not has_mermaid else ()


def _assets(navigation: Navigation) -> Iterator[tuple[str, bytes]]:
    for name in _COPIED:
        yield f"assets/{name}", (ASSETS / name).read_bytes()
    yield "assets/navigation.js", b"window.pressmarkNavigation = %b;\n" % msgspec.json.encode(navigation.entries)


def _other_files(snapshot: Snapshot, plan: UrlPlan, listed: list[str]) -> Iterator[tuple[str, str | bytes]]:
    for attachment in snapshot.manifest.attachments:
        yield plan.files[attachment.path], snapshot.read(attachment.sha256)
    yield "llms.txt", exports.llms_index(snapshot, plan)
    yield "llms-full.txt", exports.llms_full(snapshot, plan)
    yield "sitemap.xml", exports.sitemap(snapshot.manifest.site, listed)
    yield "snapshot.json", exports.catalogue(snapshot, plan)
    # Else GitHub Pages would turn raw/ into HTML and drop names that start with an underscore.
    yield ".nojekyll", b""


def _write(folder: Path, url: str, content: str | bytes) -> None:
    file = folder / unquote(url + "index.html" if not url or url.endswith("/") else url)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)


def _no_mermaid(path: str) -> Diagnostic:
    message = (
        "Diagrams show their source, because Pressmark was installed without Mermaid. "
        "Install Node.js, then install Pressmark again."
    )
    return warning("no_mermaid", message, path)
