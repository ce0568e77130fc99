"""What each page shows. A page's bytes follow from its `Page` and the site's `Common` alone."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from html import escape
from typing import Literal
from urllib.parse import quote, urlencode, urlsplit

from msgspec import Struct, json
from msgspec.structs import replace

from site_builder.neutral import Target, UrlOf, relink_html
from site_builder.outputs.navigation import Entry, Navigation
from site_builder.outputs.navigation_html import NavigationHtml
from site_builder.outputs.panel import Shown, panel_html, under_title
from site_builder.outputs.surroundings import Surroundings, surroundings, trail_html
from site_builder.outputs.tags import tag_names, tagged
from site_builder.outputs.urls import UrlPlan, root_of
from site_builder.outputs.wording import words_for
from site_builder.snapshot.look import Look
from site_builder.snapshot.model import Document, SiteSettings, Snapshot
from site_builder.snapshot.panel import panel_of

MISSING_URL = "404.html"

_DIAGRAM = re.compile(r'<pre [^>]*class="diagram[" ]')
NEIGHBOURS = 10
"""How many entries of a large tree a page shows on either side of itself, and of each section above it."""


class Common(Struct, frozen=True, kw_only=True):
    """What every page of a site is made with."""

    site: SiteSettings
    look: Look
    files: dict[str, str]
    """The URLs of the look's."""
    tag_index: str | None
    has_notes: bool
    has_bundles: bool


class Link(Struct, frozen=True):
    title: str
    url: str
    detail: str = ""


class Page(Struct, frozen=True, kw_only=True):
    template: Literal["note", "home", "listing", "missing"]
    url: str
    root: str
    """What goes before any URL from the site's root."""
    title: str
    surroundings: Surroundings
    summary: str = ""
    has_diagram: bool = False
    trail: str = ""


class NotePage(Page, frozen=True, kw_only=True):
    panel: str = ""
    """Empty also if it is in the body, under the title there."""
    body: str = ""
    classes: tuple[str, ...]
    starts_with_title: bool
    aliases: tuple[str, ...]
    updated: str
    superseded: bool
    successors: tuple[Link, ...]
    supersedes: tuple[Link, ...]
    tags: tuple[Link, ...]
    related: tuple[Link, ...]
    backlinks: tuple[Link, ...]
    has_neighbours: bool
    """In the graph, which leaves out what is superseded."""
    edit_url: str


class HomePage(Page, frozen=True, kw_only=True):
    contents: tuple[Entry, ...]
    urls: dict[str, str]


class ListingPage(Page, frozen=True, kw_only=True):
    tags: tuple[Link, ...]
    notes: tuple[Link, ...] = ()


def current_documents(snapshot: Snapshot) -> list[Document]:
    return [document for document in snapshot.manifest.documents if not document.superseded]


class Pages:
    def __init__(self, snapshot: Snapshot, plan: UrlPlan) -> None:
        self._snapshot = snapshot
        self._plan = plan
        self._site = snapshot.manifest.site
        self._look = snapshot.look
        self._html = cache(self._navigation_html)

    @cached_property
    def _words(self) -> dict[str, str]:
        return words_for(self._site.language)

    @cached_property
    def _navigation(self) -> Navigation:
        listed = {document.path: document for document in current_documents(self._snapshot)}
        return Navigation(self._snapshot.manifest, listed)

    def around(self, document: Document) -> NotePage:
        """A note's page without its panel and its body, which `filled` adds."""
        url = self._plan.pages[document.path]
        root = root_of(url)
        shown = Shown(panel_of(document))
        backlinks = self._current(self._snapshot.backlinks.get(document.path, ()))
        hide, html = {*self._look.hide, *(document.hide or ())}, self._html(root)
        tags = () if "tags" in hide else shown.others("tags", document.tags)
        has_neighbours = not document.superseded and bool(backlinks or self._current(document.links))
        sections = [(entry.title, html.href(entry)) for entry in self._navigation.trail(document.path)]
        return NotePage(
            template="note",
            url=url,
            root=root,
            title=document.title,
            surroundings=surroundings(html, document.path, document, hide),
            summary=document.summary,
            trail="" if "path" in hide else self._trail(root, sections),
            classes=document.classes or (),
            starts_with_title=document.starts_with_title,
            aliases=document.aliases,
            updated="" if shown.has("updated") else document.updated,
            superseded=document.superseded,
            successors=self._links(self._snapshot.successors(document)),
            supersedes=self._links(shown.others("supersedes", document.supersedes)),
            tags=tuple(Link(tag, self._plan.url(Target("tag", tag))) for tag in tags),
            related=self._links(shown.others("related", document.related)),
            backlinks=() if "backlinks" in hide else self._links(backlinks),
            has_neighbours=has_neighbours and "graph" not in hide,
            edit_url=self._look.edit_url and self._look.edit_url + quote(document.path),
        )

    def generated_urls(self) -> list[str]:
        """Of the pages that no note stands behind."""
        plan = self._plan
        tags = [plan.tag_index, *plan.tags.values()] if plan.tag_index else []
        return [*[""] * ("" not in plan.pages.values()), *tags, MISSING_URL]

    def generated(self, url: str) -> Page:
        return self._generated[url]

    @cached_property
    def _generated(self) -> dict[str, Page]:
        return {page.url: page for page in self._generate()}

    def _generate(self) -> Iterator[Page]:
        if "" not in self._plan.pages.values():
            yield HomePage(
                template="home",
                url="",
                root=root_of(""),
                title=self._site.name,
                surroundings=self._outside(root_of("")),
                summary=self._site.description,
                contents=self._navigation.root.children,
                urls=self._plan.pages,
            )
        if self._plan.tag_index:
            yield from self._tag_pages(self._plan.tag_index)
        # A host shows this page at any depth, so its links alone start from the host's root.
        root = urlsplit(self._site.url).path.rstrip("/") + "/"
        title = self._words["not_found"]
        yield Page(template="missing", url=MISSING_URL, root=root, title=title, surroundings=self._outside(root))

    def navigation_json(self) -> bytes:
        """Every section's entries, for the stubs of a large tree. Its URLs are from `assets/`, where it is."""
        html, sections = self._html("../"), self._navigation.sections
        return json.encode({key: html.items(each, range(len(each.children))) for key, each in sections.items()})

    def _navigation_html(self, root: str) -> NavigationHtml:
        def source_of(key: str, positions: range) -> str:
            query = urlencode({"section": key, "start": positions.start, "stop": positions.stop})
            return f"{root}assets/navigation.json#{query}"

        def url_of(path: str) -> str:
            return root + self._plan.pages[path]

        return NavigationHtml(self._navigation, self._look.features, self._words, url_of, source_of, 2 * NEIGHBOURS + 1)

    def _outside(self, root: str) -> Surroundings:
        """Of a page that is not in the navigation."""
        return surroundings(self._html(root), "", None, self._look.hide)

    def _trail(self, root: str, links: list[tuple[str, str]]) -> str:
        if not links or "navigation.path" not in self._look.features:
            return ""
        home = self._navigation.home
        return trail_html(
            [(home.title if home else self._words["home"], escape(root)), *links], self._words["navigation"]
        )

    def _tag_pages(self, index: str) -> Iterator[Page]:
        names = tag_names(self._snapshot.manifest.documents)
        members = tagged(current_documents(self._snapshot))
        links = {key: Link(names[key], self._plan.tags[key], str(len(members[key]))) for key in names if key in members}
        children: dict[str, list[Link]] = {}
        for key, link in links.items():
            children.setdefault(key.rpartition("/")[0], []).append(link)
        title = self._words["tags"]
        yield ListingPage(
            template="listing",
            url=index,
            root=root_of(index),
            title=title,
            surroundings=self._outside(root_of(index)),
            tags=tuple(links.values()),
        )
        for key, name in names.items():
            url = self._plan.tags[key]
            yield ListingPage(
                template="listing",
                url=url,
                root=root_of(url),
                title=f"#{name}",
                surroundings=self._outside(root_of(url)),
                trail=self._trail(root_of(url), [(title, root_of(url) + index)]),
                tags=tuple(children.get(key, ())),
                notes=tuple(Link(d.title, self._plan.pages[d.path], d.summary) for d in members.get(key, ())),
            )

    def _current(self, paths: Iterable[str]) -> list[str]:
        return [path for path in paths if not self._snapshot.documents[path].superseded]

    def _links(self, paths: Iterable[str]) -> tuple[Link, ...]:
        return tuple(Link(self._snapshot.documents[path].title, self._plan.pages[path]) for path in paths)


def filled(page: NotePage, document: Document, body: str, locate: UrlOf, language: str) -> NotePage:
    """`locate` gives URLs from the site's root."""

    def url_of(target: Target) -> str:
        return page.root + locate(target)

    panel, body = under_title(
        panel_html(panel_of(document), url_of, language),
        relink_html(body, url_of),
        starts_with_title=document.starts_with_title,
    )
    return replace(page, panel=panel, body=body, has_diagram=has_diagram(body))


def has_diagram(body: str) -> bool:
    return bool(_DIAGRAM.search(body))
