"""Functions of files and links. A link answers for the file that it leads to."""

import re
from collections.abc import Hashable
from functools import lru_cache
from weakref import WeakKeyDictionary

from msgspec.structs import replace

from site_builder.query.bases.display import text_of
from site_builder.query.bases.functions.registry import function, method
from site_builder.query.bases.kinds import flattened, is_empty, label
from site_builder.query.bases.tags import lineage, tag_key
from site_builder.query.errors import WrongValue
from site_builder.query.run import Run
from site_builder.query.text_links import TypedLink, split_links
from site_builder.query.values import File, Image, Link, Value, WebLink, identity
from site_builder.source.names import fold

_URL = re.compile(r"[a-z][a-z0-9+.-]*+://|mailto:|tel:", re.IGNORECASE)
_LONGEST_LINK = 2048
_LOOKUP_STEPS = 20
_TARGETS: WeakKeyDictionary[Run, dict[File, set[Hashable]]] = WeakKeyDictionary()


def _short_text(run: Run, value: Value) -> str:
    """The run weighs texts but not links, so a link must stay small."""
    text = (value.display or label(value)) if isinstance(value, Link | WebLink) else text_of(run, value)
    if len(text) > _LONGEST_LINK:
        raise WrongValue(f"the target or the label of a link is over {_LONGEST_LINK:,} characters")
    return text


@function("link")
def as_link(run: Run, target: Value, display: Value = None) -> Link | WebLink | None:
    link = _link_to(run, target)
    return link if link is None or display is None else replace(link, display=_short_text(run, display))


def _link_to(run: Run, target: Value) -> Link | WebLink | None:
    match target:
        case Link():
            return replace(target, is_embed=False) if target.is_embed else target
        case WebLink():
            return target
        case File():
            return target.link()
        case Image(source):
            return _link_to(run, source)
        case list():
            return _link_to(run, target[0]) if target else None
    if not (text := _short_text(run, target).strip()):
        return None
    if _URL.match(text):
        return WebLink(text)
    run.spend(_LOOKUP_STEPS)
    match list(split_links(text.removeprefix("!"))):
        case [WebLink() as link]:
            return link
        case [TypedLink() as typed]:
            return run.facts.link(f"{typed.target}#{typed.fragment}", run.this, typed.display.strip())
    return run.facts.link(text, run.this)


@function("file")
@method("asFile", "link", "file", "string")
def _as_file(run: Run, target: Value) -> File | None:
    if isinstance(target, File):
        return target
    link = _link_to(run, target)
    return run.facts.file(link.path) if isinstance(link, Link) and link.path else None


@function("image")
def as_image(run: Run, source: Value) -> Image | None:
    link = source if isinstance(source, Link) else _link_to(run, source)
    return Image(link) if link else None


@method("asLink", "file", "link")
def _as_link(run: Run, file: Value, display: Value = None) -> Link | WebLink | None:
    return as_link(run, file, display)


@method("hasLink", "file", "link")
@method("linksTo", "link", "file")
def _has_link(run: Run, owner: Value, target: Value) -> bool:
    file, wanted = _as_file(run, owner), target if isinstance(target, File) else _link_to(run, target)
    if file is None or not isinstance(wanted, Link | File):
        return False
    # One note is often asked about every other, as in `this.file.hasLink(file)`, so its links are gone through once.
    known = _TARGETS.setdefault(run, {})
    if file not in known:
        known[file] = set(map(identity, run.facts.column("links")(file)))
    return identity(wanted) in known[file]


@method("hasProperty", "file", "link")
def _has_property(run: Run, owner: Value, name: str | None) -> bool:
    """True even if the property is blank."""
    if name is None or (file := _as_file(run, owner)) is None:
        return False
    if run.facts.column("property", name)(file) is not None:
        return True
    return fold(name) in map(fold, run.facts.column("properties")(file))


@method("hasTag", "file", "link")
def _has_tag(run: Run, owner: Value, first: Value, *others: Value) -> bool:
    if (file := _as_file(run, owner)) is None or file.extension != "md" or not (tags := run.facts.column("tags")(file)):
        return False
    if isinstance(first, str) and not others:
        wanted = {tag_key(first)}
    else:
        wanted = {tag_key(_short_text(run, each)) for each in flattened((first, *others)) if not is_empty(each)}
    return not all(map(wanted.isdisjoint, map(lineage, tags)))


@method("inFolder", "file", "link")
def _in_folder(run: Run, owner: Value, folder: Value) -> bool:
    if folder is None or (file := _as_file(run, owner)) is None:
        return False
    return folder_key(file.folder).startswith(folder_key(folder if type(folder) is str else _short_text(run, folder)))


@lru_cache(maxsize=4096)
def folder_key(folder: str) -> str:
    """That of a folder starts with those of the folders around it."""
    name = fold(folder.strip().strip("/"))
    return f"{name}/" if name else ""
