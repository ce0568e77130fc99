"""Where a link leads on a site that MkDocs built: to a file by its path, or else to a page by its address."""

import posixpath

from site_builder.links.names import Found, Names
from site_builder.markdown.model import Reference
from site_builder.media import extension
from site_builder.source.names import nfc

_INDEXES = ("index.md", "README.md")


def as_in_mkdocs(reference: Reference, page: str, names: Names, site_folder: str) -> Found | None:
    """`page` is the vault path of the note that holds the reference, and `site_folder` the path of the site's URL."""
    name, (folder, file) = nfc(reference.target.strip()), posixpath.split(page)
    if name.startswith("/"):
        within = name.removeprefix(site_folder.rstrip("/") + "/")
        return _at_address(within.lstrip("/"), names) or _at_address(name.lstrip("/"), names)
    # MkDocs rewrites only a Markdown link to a file. The browser reads any other from the page's own address.
    beside = posixpath.normpath(posixpath.join(folder, name))
    if reference.syntax == "markdown" and extension(name) and (found := names.at(beside)):
        return found
    address = folder if file in _INDEXES else posixpath.splitext(page)[0]
    return _at_address(posixpath.join(address, name), names) or _at_address(beside, names)


def _at_address(address: str, names: Names) -> Found | None:
    path = posixpath.normpath(address)
    if extension(path) == "html":
        return names.at(path.removesuffix(".html") + ".md") or names.at(path) or _in_folder(path, names)
    indexes = (names.at(posixpath.normpath(posixpath.join(path, index))) for index in _INDEXES)
    return names.at(path) or next(filter(None, indexes), None)


def _in_folder(path: str, names: Names) -> Found | None:
    folder, file = posixpath.split(path)
    return _at_address(folder, names) if file == "index.html" and extension(folder) != "html" else None
