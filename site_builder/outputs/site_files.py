"""Every file of the public site but the search index, each made only when it is asked for."""

import hashlib
from collections.abc import Callable, Iterator, KeysView
from functools import cached_property, partial

import msgspec
from msgspec import UNSET

from site_builder.diagnostics import Refused, error
from site_builder.fingerprint import code_fingerprint
from site_builder.outputs import exports
from site_builder.outputs.bundles import bundles_for
from site_builder.outputs.graph import graph_json
from site_builder.outputs.note_style import MERMAID
from site_builder.outputs.pages import Page, Pages, current_documents
from site_builder.outputs.site_assets import site_assets
from site_builder.outputs.urls import UrlPlan, file_name, plan_urls
from site_builder.snapshot.model import Snapshot

_Maker = Callable[[], str | bytes]


class SiteFiles:
    """A file's name is its path from the site's root. The same snapshot gives the same bytes, in any order."""

    def __init__(self, snapshot: Snapshot) -> None:
        from site_builder.outputs.shell import Shell  # Jinja is slow to import, and most commands never need it.

        _require_public(snapshot)
        self.snapshot = snapshot
        self.plan = plan = plan_urls(snapshot.manifest)
        pages = Pages(snapshot, plan)
        has_bundles = MERMAID.is_file()
        generated = list(pages.generated())
        shell = Shell(snapshot, plan, has_bundles=has_bundles)

        def note_page(path: str) -> str:
            return shell.page(pages.note(snapshot.documents[path]))

        assets: dict[str, _Maker] = {**site_assets(snapshot.look)}
        assets["navigation.json"] = pages.navigation_json
        assets["graph.json"] = lambda: graph_json(current_documents(snapshot), lambda path: f"../{plan.pages[path]}")
        bundles, self.warnings = bundles_for(snapshot)
        assets |= {file.name: file.read_bytes for file in bundles}

        by_url: list[tuple[str, _Maker]] = [
            *((f"assets/{name}", make) for name, make in assets.items()),
            *((url, partial(note_page, path)) for path, url in plan.pages.items()),
            *((page.url, partial(shell.page, page)) for page in generated),
            *((old, partial(shell.redirect, old, new)) for old, new in plan.redirects.items()),
            *_exports(snapshot, plan, generated),
        ]
        self._makers = {file_name(url): make for url, make in by_url}
        self.attachments = {file_name(plan.files[file.path]): file for file in snapshot.manifest.attachments}
        """By name. They may be large, so take them from `snapshot.chunks` and not from `read`."""
        self._has_bundles = has_bundles

    @property
    def names(self) -> KeysView[str]:
        return self._makers.keys()

    def read(self, name: str) -> bytes:
        content = self._makers[name]()
        return content.encode() if isinstance(content, str) else content

    def inputs(self, name: str) -> bytes | None:
        """Stands for all that the file is made from. None for those that depend on every note, or on none."""
        return self._inputs.get(name)

    @cached_property
    def _inputs(self) -> dict[str, bytes]:
        snapshot, plan = self.snapshot, self.plan
        # All that a page shows of other notes.
        manifest = snapshot.manifest
        others = [(d.path, d.title, d.superseded, d.icon or "") for d in manifest.documents]
        settings = manifest.site, snapshot.look, manifest.navigation is UNSET or manifest.navigation
        shared = _digest(code_fingerprint(), settings, plan, others, self._has_bundles)
        by_url = dict.fromkeys(plan.redirects, shared)
        for document in snapshot.manifest.documents:
            own = _digest(shared, document, snapshot.backlinks.get(document.path), snapshot.successors(document))
            by_url |= {plan.pages[document.path]: own, plan.files[document.path]: own}
        return {file_name(url): inputs for url, inputs in by_url.items()}


def _digest(*values: object) -> bytes:
    return hashlib.sha256(msgspec.json.encode(values)).digest()


def _require_public(snapshot: Snapshot) -> None:
    if snapshot.manifest.audience != "public":
        raise Refused(error("not_public", "A site is made only from a public snapshot, and this one is internal."))


def _exports(snapshot: Snapshot, plan: UrlPlan, generated: list[Page]) -> Iterator[tuple[str, _Maker]]:
    for document in snapshot.manifest.documents:
        yield plan.files[document.path], partial(exports.raw_markdown, snapshot, plan, document)
    for attachment in snapshot.manifest.attachments:
        yield plan.files[attachment.path], partial(snapshot.read, attachment.sha256)
    yield "llms.txt", partial(exports.llms_index, snapshot, plan)
    yield "llms-full.txt", partial(exports.llms_full, snapshot, plan)
    yield "snapshot.json", partial(exports.catalogue, snapshot, plan)
    if snapshot.manifest.site.url:  # The protocol allows only whole URLs.
        listed = [plan.pages[document.path] for document in current_documents(snapshot)]
        listed += [page.url for page in generated if page.template != "missing"]
        yield "sitemap.xml", partial(exports.sitemap, snapshot.manifest.site, listed)
    # Else GitHub Pages would turn raw/ into HTML and drop names that start with an underscore.
    yield ".nojekyll", bytes
