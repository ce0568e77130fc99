"""Every file of the public site but the search index, each made only when it is asked for."""

from collections.abc import Callable, KeysView, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import UNSET

from site_builder.diagnostics import Refused, error
from site_builder.neutral import UrlOf
from site_builder.outputs import exports
from site_builder.outputs.bundles import bundles_for
from site_builder.outputs.graph import graph_json
from site_builder.outputs.note_style import MERMAID
from site_builder.outputs.pages import MISSING_URL, Common, NotePage, Pages, current_documents, filled
from site_builder.outputs.recipes import Recipe, Renderer, digest
from site_builder.outputs.site_assets import site_assets
from site_builder.outputs.urls import file_name, plan_urls
from site_builder.snapshot.model import Document, Snapshot

if TYPE_CHECKING:
    from site_builder.outputs.shell import Shell


class File(NamedTuple):
    """Digests leave out the code, which is in the ledger's seal."""

    inputs: bytes
    """Stands for all that it could show. Empty where it is as quick to make the file."""
    maker: Recipe[Any, Any] | Callable[[], str | bytes]
    key: object = None
    """What a recipe's view is of."""


class SiteFiles:
    """A file's name is its path from the site's root. The same snapshot gives the same bytes, in any order."""

    def __init__(self, snapshot: Snapshot) -> None:
        _require_public(snapshot)
        self.snapshot = snapshot
        self.plan = plan = plan_urls(snapshot.manifest)
        self._pages = Pages(snapshot, plan)
        self._common = Common(
            site=snapshot.manifest.site,
            look=snapshot.look,
            files={path: plan.files[path] for path in sorted(snapshot.look.files)},
            tag_index=plan.tag_index,
            has_notes=bool(plan.pages),
            has_bundles=MERMAID.is_file(),
        )
        self.renderer = Renderer(plan, digest(self._common))
        self._bundles, self.warnings = bundles_for(snapshot)
        self.attachments = {file_name(plan.files[file.path]): file for file in snapshot.manifest.attachments}
        """By name. They may be large, so take them from `snapshot.chunks` and not from `read`."""

        manifest = snapshot.manifest
        # All that a page shows of other notes.
        others = [(d.path, d.title, d.permalink, d.superseded, d.icon or "") for d in manifest.documents]
        self._outline = digest(self._common, manifest.navigation is UNSET or manifest.navigation, plan, others)
        self._own = {document.path: digest(document) for document in manifest.documents}
        self.inputs = digest(self._outline, self._own)
        """Stands for all that a file could show, but the snapshot's id and commit and the bytes of attachments."""
        by_url = self._assets() | self._notes() | self._others() | self._exports()
        self.files = {file_name(url): file for url, file in by_url.items()}

    @property
    def names(self) -> KeysView[str]:
        return self.files.keys()

    def read(self, name: str) -> bytes:
        _, maker, key = self.files[name]
        content = maker.render(maker.view(key), self.plan.url) if isinstance(maker, Recipe) else maker()
        return content.encode() if isinstance(content, str) else content

    @cached_property
    def _shell(self) -> "Shell":
        from site_builder.outputs.shell import Shell  # Jinja is slow to import, and most commands never need it.

        return Shell(self._common)

    def _assets(self) -> dict[str, File]:
        snapshot, plan = self.snapshot, self.plan

        def graph() -> bytes:
            return graph_json(current_documents(snapshot), lambda path: f"../{plan.pages[path]}")

        assets = {name: File(b"", make) for name, make in site_assets(snapshot.look).items()}
        assets["navigation.json"] = File(self._outline, self._pages.navigation_json)
        assets["graph.json"] = File(self.inputs, graph)
        assets |= {file.name: File(b"", file.read_bytes) for file in self._bundles}
        return {f"assets/{name}": file for name, file in assets.items()}

    def _notes(self) -> dict[str, File]:
        snapshot, plan = self.snapshot, self.plan

        def page_of(view: tuple[Document, NotePage], locate: UrlOf) -> str:
            document, around = view
            language = self._common.site.language
            return self._shell.page(filled(around, document, snapshot.html(document), locate, language))

        def raw_of(view: tuple[Document, Sequence[str]], locate: UrlOf) -> str:
            document, successors = view
            return exports.raw_markdown(document, snapshot.markdown(document), successors, locate)

        page = Recipe[Document, tuple[Document, NotePage]](lambda each: (each, self._pages.around(each)), page_of)
        raw = Recipe[Document, tuple[Document, Sequence[str]]](
            lambda each: (each, exports.successors_named(snapshot, each)), raw_of
        )
        files = {}
        for document in snapshot.manifest.documents:
            path = document.path
            inputs = digest(self._outline, self._own[path], snapshot.backlinks.get(path), snapshot.successors(document))
            files[plan.pages[path]] = File(inputs, page, document)
            files[plan.files[path]] = File(inputs, raw, document)
        return files

    def _others(self) -> dict[str, File]:
        """The pages that no note stands behind."""

        def redirect(old: str, new: str) -> str:
            return self._shell.redirect(old, new)

        page = Recipe(self._pages.generated, lambda view, _: self._shell.page(view))
        files = {url: File(self.inputs, page, url) for url in self._pages.generated_urls()}
        common = digest(self._common)
        for old, new in self.plan.redirects.items():
            files[old] = File(digest(common, old, new), partial(redirect, old, new))
        return files

    def _exports(self) -> dict[str, File]:
        snapshot, plan = self.snapshot, self.plan
        files = {
            plan.files[attachment.path]: File(b"", partial(snapshot.read, attachment.sha256))
            for attachment in snapshot.manifest.attachments
        }
        files["llms.txt"] = File(self.inputs, partial(exports.llms_index, snapshot, plan))
        files["llms-full.txt"] = File(self.inputs, partial(exports.llms_full, snapshot, plan))
        files["snapshot.json"] = File(digest(snapshot.id), partial(exports.catalogue, snapshot, plan))
        if snapshot.manifest.site.url:  # The protocol allows only whole URLs.
            listed = [plan.pages[document.path] for document in current_documents(snapshot)]
            listed += [url for url in self._pages.generated_urls() if url != MISSING_URL]
            files["sitemap.xml"] = File(b"", partial(exports.sitemap, snapshot.manifest.site, listed))
        # Else GitHub Pages would turn raw/ into HTML and drop names that start with an underscore.
        files[".nojekyll"] = File(b"", bytes)
        return files


def _require_public(snapshot: Snapshot) -> None:
    if snapshot.manifest.audience != "public":
        raise Refused(error("not_public", "A site is made only from a public snapshot, and this one is internal."))
