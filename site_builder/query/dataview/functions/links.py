"""Functions that make links and take them apart."""

import re

from msgspec.structs import replace

from site_builder.query.dataview.functions.definition import Definition
from site_builder.query.run import Run
from site_builder.query.text_links import default_label
from site_builder.query.values import File, Link, Value, WebLink

_RESOLVING_STEPS = 10
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+-]*:")


def title(link: Link) -> str:
    """The name of the file, without its folder or `.md`."""
    return _parts(link)[0].rpartition("/")[2].removesuffix(".md")


def _parts(link: Link) -> tuple[str, str]:
    """The path and the fragment. A link that leads nowhere has both only in its name."""
    if link.path:
        return link.path, link.fragment
    target, *steps = link.name.split(" > ")
    return target, "#".join(steps)


def _as_link(value: Link | File) -> Link:
    return value.link() if isinstance(value, File) else value


def _link(run: Run, target: str | Link | File, display: str | None = None, is_embed: bool | None = None) -> Link:
    link = _resolved(run, target) if isinstance(target, str) else _as_link(target)
    return replace(link, display=display or link.display, is_embed=link.is_embed if is_embed is None else is_embed)


def _resolved(run: Run, target: str) -> Link:
    # A whole path, such as `file.path`, means that note even if it holds a `#`.
    if target.endswith(".md") and (note := run.facts.file(target)):
        return note.link()
    run.spend(_RESOLVING_STEPS)
    link = run.facts.link(target, run.this)
    return replace(link, name=default_label(title(link), link.fragment)) if link.path and "/" in link.name else link


def _meta(_: Run, value: Link | File) -> dict[str, Value]:
    link = _as_link(value)
    path, fragment = _parts(link)
    return {
        "display": link.display or None,
        "embed": link.is_embed,
        "path": path,
        "subpath": fragment.removeprefix("^") or None,
        "type": "block" if fragment.startswith("^") else "header" if fragment else "file",
    }


def _external_link(_: Run, url: str, display: str | None = None) -> WebLink:
    """An address without a scheme, such as `www.example.com`, would otherwise be read as a path in the vault."""
    address = url.strip()
    if address and not _SCHEME.match(address):
        return WebLink(f"https://{address.removeprefix('//')}", display or address)
    return WebLink(address, display or "")


DEFINITIONS = {
    "link": Definition(_link, "string|link string|null? boolean?", (0, 1)),
    "embed": Definition(lambda _, link, on=True: replace(_as_link(link), is_embed=on), "link boolean?", (0, 1)),
    "elink": Definition(_external_link, "string string|null?", (0,)),
    "meta": Definition(_meta, "link", (0,)),
}
