"""Tags as Obsidian sees them: letter case does not matter, and a note tagged `a/b` is also under `a`."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from site_builder.outputs.slugs import fold
from site_builder.snapshot.model import Document


def _with_parents(document: Document) -> Iterator[str]:
    for tag in document.tags:
        yield from accumulate(filter(None, tag.split("/")), lambda parent, name: f"{parent}/{name}")


def tag_names(documents: Iterable[Document]) -> dict[str, str]:
    """Each tag's first spelling by its folded name, a parent just before its children."""
    names: dict[str, str] = {}
    for document in documents:
        for name in _with_parents(document):
            names.setdefault(fold(name), name)
    return {key: names[key] for key in sorted(names, key=lambda key: key.split("/"))}


def tagged(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """By folded name."""
    found: dict[str, list[Document]] = {}
    for document in documents:
        for key in dict.fromkeys(map(fold, _with_parents(document))):
            found.setdefault(key, []).append(document)
    return found
