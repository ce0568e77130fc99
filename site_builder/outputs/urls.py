"""Decides where everything in the site goes, so that no two things share a file on any file system."""

import posixpath
from binascii import a2b_qp
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from urllib.parse import quote, unquote

from site_builder.diagnostics import Diagnostic, Refused, error, has_errors, warning
from site_builder.folder_notes import folder_notes, is_index
from site_builder.media import is_view
from site_builder.neutral import Target
from site_builder.outputs.site_assets import asset_names
from site_builder.outputs.slugs import (
    as_written,
    avoid_devices,
    fold,
    mkdocs_place,
    note_place,
    permalink_fault,
    permalink_place,
    shorten,
    slug_path,
)
from site_builder.outputs.tags import tag_names
from site_builder.snapshot.model import Document, SnapshotManifest

_HOME_NAMES = ("index.md", "home.md", "readme.md")
_OWN_FILES = ("404.html", "llms.txt", "llms-full.txt", "sitemap.xml", "snapshot.json")
_OWN_FOLDERS = ("assets", "raw")
_LONGEST_NAME = 240
_LONGEST_STEM = len("raw/") + 800


@dataclass(frozen=True)
class UrlPlan:
    """Every URL is percent-encoded and relative to the site's root. A page's ends in a slash, or is empty for home."""

    pages: dict[str, str]
    files: dict[str, str]
    """Raw Markdown and attachments, by vault path. All but the look's are in `raw/`, which so mirrors the vault."""
    tags: dict[str, str]
    """By folded name."""
    tag_index: str | None
    redirects: dict[str, str]

    def url(self, target: Target) -> str:
        if target.kind == "tag":
            return self.tags.get(fold(target.path).strip("/"), self.tag_index or "")
        return (self.pages if target.kind == "document" else self.files)[target.path] + target.hash


def root_of(url: str) -> str:
    """The way from a page or file up to the site's root."""
    return "../" * url.count("/") or "./"


def file_name(url: str) -> str:
    """The path, from the site's root, of the file that a host serves at the URL."""
    name = url + "index.html" if not url or url.endswith("/") else url
    # Quoted-printable differs only in its sign, and is decoded many times more quickly than by `unquote`.
    return a2b_qp(name.replace("%", "=")).decode() if "%" in name else name


def home_note(permalinks: Mapping[str, str]) -> str | None:
    """Takes each note's vault path with its permalink, empty if it has none."""
    chosen = [path for path, permalink in permalinks.items() if permalink and not permalink_place(permalink)]
    named = [path for path, permalink in permalinks.items() if not permalink and path.lower() in _HOME_NAMES]
    return min(chosen, default=None) or min(named, key=lambda p: (_HOME_NAMES.index(p.lower()), p), default=None)


def url_diagnostics(manifest: SnapshotManifest) -> tuple[Diagnostic, ...]:
    """Only a permalink can be at fault: any other URL gives way."""
    found = []
    owners: dict[str, Document] = {}
    for document in manifest.documents:
        if not document.permalink:
            continue
        place = permalink_place(document.permalink)
        fault = permalink_fault(document.permalink) or ("names a file of the site itself" if _is_own(place) else None)
        if fault:
            message = f"The permalink {document.permalink!r} of {document.path} {fault}. Use a path like guide/set-up."
            found.append(error("invalid_permalink", message, document.source_path))
        elif (owner := owners.setdefault(fold(place), document)) is not document:
            message = f"{owner.path} and {document.path} both have the permalink /{place}. Change one of them."
            found.append(error("url_clash", message, document.source_path))
        elif place != as_written(document.permalink):
            message = f"Windows reserves a name in the permalink {document.permalink!r}, so the page is at /{place}/."
            found.append(warning("invalid_permalink", f"{message} Choose another name.", document.source_path))
    return tuple(found)


def plan_urls(manifest: SnapshotManifest) -> UrlPlan:
    if has_errors(faults := url_diagnostics(manifest)):
        raise Refused(*faults)
    documents = manifest.documents
    chosen = {document.path: permalink_place(document.permalink) for document in documents if document.permalink}
    if home := home_note({document.path: document.permalink for document in documents}):
        chosen[home] = ""
    places = _Places(["", *chosen.values()])
    place_of = mkdocs_place if manifest.site.mkdocs else note_place
    pages = chosen | places.share({d.path: place_of(d.path) for d in documents if d.path not in chosen})

    names = tag_names(documents)
    tag_index = places.take_near("tags" if places.is_free("tags") else "tag-index") if names else None
    tags = places.share({key: slug_path(f"tags/{key}") for key in names})
    redirects = _redirects(manifest, pages, places)
    indexes = [fold(f"{place}/index.html") for place in (*pages.values(), *redirects)]
    # A view's raw file is the Markdown of its page.
    raw_names = {d.path: f"{d.path}.md" if is_view(d.path) else d.path for d in documents}
    theme_files = manifest.look.files if manifest.look else frozenset()
    raw_names |= {file.path: file.path for file in manifest.attachments if file.path not in theme_files}
    # The look's files keep their paths, so that a style sheet finds its fonts and a host its CNAME.
    wishes = {path: f"raw/{name}" for path, name in raw_names.items()} | {path: path for path in theme_files}
    in_the_way = [*indexes, "index.html", *_OWN_FILES]
    if theme_files:
        in_the_way += [
            *map(fold, (*pages.values(), *redirects)),
            *_OWN_FOLDERS,
            *(f"assets/{n}" for n in asset_names()),
        ]
    files = _file_urls(wishes, in_the_way)
    moves = {_page_url(old): _page_url(new) for old, new in redirects.items()}
    if manifest.site.html_redirects:
        taken = {*in_the_way, *(fold(unquote(url)) for url in files.values())}
        moves |= {quote(old): _page_url(pages[path]) for old, path in _html_files(manifest) if fold(old) not in taken}
    return UrlPlan(
        pages={path: _page_url(place) for path, place in pages.items()},
        files=files,
        tags={key: _page_url(place) for key, place in tags.items()},
        tag_index=_page_url(tag_index) if tag_index else None,
        redirects=moves,
    )


def _page_url(place: str) -> str:
    return quote(place) + "/" if place else ""


def _is_own(place: str) -> bool:
    """Every file in the site's own folders has a dot in its name, so a page without one is safe even there."""
    if "." not in place:
        return False
    first, _, rest = fold(place).partition("/")
    return first in _OWN_FILES or (first in _OWN_FOLDERS and "." in rest) or "index.html" in fold(place).split("/")


class _Places:
    def __init__(self, taken: Iterable[str]) -> None:
        self._taken = set(map(fold, taken))

    def is_free(self, place: str) -> bool:
        return fold(place) not in self._taken and not _is_own(place)

    def take(self, place: str) -> bool:
        if free := self.is_free(place):
            self._taken.add(fold(place))
        return free

    def take_near(self, place: str) -> str:
        place = place.replace(".", "-") if _is_own(place) else place
        return next(filter(self.take, (place if n == 1 else f"{place}-{n}" for n in count(1))))

    def share(self, wishes: Mapping[str, str]) -> dict[str, str]:
        """The plainest name gets its wish, whatever the navigation order; a number never takes another's wish."""
        names = sorted(wishes, key=lambda name: (is_view(name), len(name), name))
        granted = {name: wishes[name] for name in names if self.take(wishes[name])}
        return granted | {name: self.take_near(wishes[name]) for name in names if name not in granted}


def _redirects(manifest: SnapshotManifest, pages: Mapping[str, str], places: _Places) -> dict[str, str]:
    """Two spellings of one place may both redirect to one page: their files are the same."""
    redirects: dict[str, str] = {}
    owners: dict[str, str] = {}
    for old, path in _former_places(manifest):
        if places.take(old) or owners.get(fold(old)) == path:
            owners[fold(old)] = path
            redirects[old] = pages[path]
    return redirects


def _former_places(manifest: SnapshotManifest) -> Iterator[tuple[str, str]]:
    by_path = sorted(manifest.documents, key=lambda document: document.path)
    spellings = (mkdocs_place, note_place) if manifest.site.mkdocs else (note_place,)
    for old, new in (*((d.path, d.path) for d in by_path), *sorted((manifest.redirects or {}).items())):
        yield from ((place_of(old), new) for place_of in spellings)
    for document in by_path:
        for alias in document.aliases:
            if "/" in alias and not permalink_fault(alias):
                yield note_place(alias), document.path
                # It may be a former permalink, which was served as written.
                if " " not in alias and not alias.lower().endswith(".md"):
                    yield permalink_place(alias), document.path
    for folder, path in folder_notes(document.path for document in by_path).items():
        yield slug_path(folder), path
    moved = manifest.redirects or {}
    for folder, old in folder_notes(sorted(moved)).items():
        yield slug_path(folder), moved[old]


def _html_files(manifest: SnapshotManifest) -> Iterator[tuple[str, str]]:
    """Where pages were in a site with a file for each, and the page's path. A folder's index is still there."""
    paths = {**(manifest.redirects or {}), **{document.path: document.path for document in manifest.documents}}
    for old, new in sorted(paths.items()):
        if not is_index(old):
            yield f"{mkdocs_place(old)}.html", new


def _file_urls(wishes: Mapping[str, str], in_the_way: Iterable[str]) -> dict[str, str]:
    """From vault paths to the names that they would like in the site. `in_the_way` are folded names."""
    wishes = {path: avoid_devices(name) for path, name in wishes.items()}
    parents = {wish[: wish.rfind("/") + 1] for wish in wishes.values()}
    folders = {fold(parent[:end]) for parent in parents for end, character in enumerate(parent) if character == "/"}
    taken = {*in_the_way, *folders}
    urls = {}
    for path in sorted(wishes, key=lambda path: (is_view(path), path)):
        stem, suffix = posixpath.splitext(wishes[path])
        if len(stem.encode()) > _LONGEST_NAME:
            stem = shorten("/".join(shorten(name, _LONGEST_NAME) for name in stem.split("/")), _LONGEST_STEM)
        name, number = stem + suffix, 1
        while (folded := fold(name)) in taken:
            number += 1
            name = f"{stem}-{number}{suffix}"
        taken.add(folded)
        urls[path] = quote(name)
    return urls
