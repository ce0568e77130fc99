"""The views of one document: its text, its source, its versions and what changed."""

from dataclasses import dataclass, replace
from html import escape
from urllib.parse import quote

from markupsafe import Markup

from reader_service.documents.addresses import PAGES, body_html, citation, page_url, url_of, with_query
from reader_service.documents.comparison import Comparison, compare_document
from reader_service.documents.differences import differences
from reader_service.documents.library import Library
from reader_service.documents.moved import renamed_from
from reader_service.documents.passages import section_at
from reader_service.documents.raw import raw
from reader_service.documents.standing import Standing
from reader_service.documents.view import View
from reader_service.drafts.rules import is_decision_in_force
from reader_service.publishing.audit_versions import AuditedVersion, Rollback, Versions
from reader_service.web.addresses import address
from reader_service.web.reading.sidebar import Sidebars
from reader_service.web.rendering import DIAGRAM_POLICY, NOTE_POLICY, Page, Renderer
from site_builder.outputs.navigation_html import NavigationHtml
from site_builder.outputs.pages import has_diagram
from site_builder.outputs.panel import Shown, panel_html, under_title
from site_builder.outputs.surroundings import surroundings, trail_html
from site_builder.snapshot.model import Document
from site_builder.snapshot.panel import panel_of

_BACKLINKS_SHOWN = 50


@dataclass(frozen=True)
class DocumentPages:
    renderer: Renderer
    sidebars: Sidebars
    language: str
    origin: str
    view: View
    document: Document
    writes: bool
    """The visitor may write, so the page offers changes."""
    shares: bool
    """The visitor may make a share link."""

    def text(self) -> Page:
        view, document = self.view, self.document
        rows = panel_of(document)
        panel, body = under_title(
            panel_html(rows, lambda target: url_of(view, target), self.language),
            body_html(view, document),
            starts_with_title=document.starts_with_title,
        )
        backlinks = view.backlinks(document)
        page = self._page(
            "text",
            panel=Markup(panel),
            body=Markup(body),
            tags=Shown(rows).others("tags", document.tags),
            backlinks=backlinks[:_BACKLINKS_SHOWN],
            backlink_count=len(backlinks),
            superseded=[view.whole.documents[p] for p in document.supersedes if p in view.whole.documents],
        )
        return replace(page, policy=DIAGRAM_POLICY if has_diagram(body) else NOTE_POLICY)

    def raw(self) -> Page:
        return self._page("raw", source=raw(self.view, self.document).text)

    def versions(self, library: Library, versions: Versions) -> Page:
        """The rollbacks stand between the versions, by their time."""
        events: list[AuditedVersion | Rollback] = [*versions.items]
        for rollback in versions.rollbacks:
            earlier = (place for place, event in enumerate(events) if event.published_at < rollback.published_at)
            events.insert(next(earlier, len(events)), rollback)
        unpinned = replace(self.view, pinned=False)
        paths = self.view.former_paths(self.document.path)
        if versions.items and not paths:
            paths = renamed_from(library, self.document.path, versions.items[-1].snapshot_id)
        former = {
            path: address(f"{PAGES}/{quote(path)}", unpinned, {"view": "versions", "snapshot": found[0].snapshot_id})
            for path in paths
            if (found := library.versions(self.view.scope, path))
        }
        return self._page("versions", versions=versions.items, events=events, former=former)

    def differences(self, library: Library, since: str) -> Page:
        """Without `since`, against the version before. A first version is all new."""
        if not since:
            earlier = library.versions_in(self.view, self.document.path)[1:]
            since = earlier[0].snapshot_id if earlier else ""
        before = library.view(self.view.scope, since, history=self.view.history) if since else None
        if before:
            found = compare_document(before, self.view, self.document.path, library.between(before, self.view))
        else:
            found = Comparison(differences("", raw(self.view, self.document).text), [])
        hunks = found.source or found.shown
        return self._page("differences", before=before, hunks=hunks, same_source=found.shown, former=found.former_path)

    def since(self, standing: Standing) -> Page:
        """What changed in a cited place, from this snapshot to the served one."""
        anchor = standing.found.before.anchor
        section = section_at(self.document, anchor)
        return self._page(
            "since",
            hunks=standing.differences(),
            unit=standing.unit,
            heading=section.title if section else "",
            cited_url=page_url(self.view, self.document.path, anchor),
        )

    def _page(self, tab: str, **context: object) -> Page:
        view, document = self.view, self.document
        html = self.sidebars.of(self.language, view)
        main = self.renderer.part(
            self.language,
            f"document/{tab}",
            tab=tab,
            view=view,
            document=document,
            trail=self._trail(html),
            citation=self.origin + citation(view, document.path),
            tab_url=self._tab_url,
            writes=self.writes,
            shares=self.shares,
            areas=() if view.scope.is_guest else view.areas_at(document.path),
            in_force=is_decision_in_force(document.type, document.status),
            **context,
        )
        # The sidebar holds the reader's own controls, so it always shows.
        hide = {*(document.hide or ())} - {"navigation"}
        return Page(document.title, main, surroundings(html, document.path, document if tab == "text" else None, hide))

    def _trail(self, html: NavigationHtml) -> Markup:
        """A folder leads to the list of its documents."""
        links = [(self.renderer.words(self.language).documents, escape(with_query(PAGES, self.view)))]
        for entry in html.navigation.trail(self.document.path):
            listing = entry.folder and escape(with_query(PAGES, self.view, folder=entry.folder))
            links.append((entry.title, listing or html.href(entry)))
        return trail_html(links, html.words["navigation"])

    def _tab_url(self, tab: str, snapshot_id: str = "", path: str = "") -> str:
        """In the view's snapshot, unless another is named. `path` is the document's there, if it differs."""
        query = {"view": "" if tab == "text" else tab, "snapshot": snapshot_id}
        view = replace(self.view, pinned=False) if snapshot_id else self.view
        return address(f"{PAGES}/{quote(path or self.document.path)}", view, query)
