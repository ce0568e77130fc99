"""The notes that a FROM selects."""

from collections.abc import Iterable, Sequence

from site_builder.query.dataview.pages import is_page
from site_builder.query.dataview.syntax import Negation, Selection, Source
from site_builder.query.errors import QueryError
from site_builder.query.run import Run
from site_builder.query.values import File, Link, identity
from site_builder.source.names import natural_key

_DEEPEST = 100
_FILES_PER_STEP = 10


def selected(source: Source | None, run: Run) -> Sequence[File]:
    """By path."""
    if source is None:
        return run.facts.notes()
    files, is_rest = _evaluated(source, run, 0)
    if is_rest:
        return [file for file in run.facts.notes() if file not in files]
    return sorted(files, key=lambda file: natural_key(file.path))


def _evaluated(source: Source, run: Run, depth: int) -> tuple[set[File], bool]:
    """Some files, and whether all the others are meant. So `#a and -#b` does not depend on the list of all notes."""
    if depth > _DEEPEST:
        raise QueryError(f"FROM is nested more than {_DEEPEST} deep")
    if isinstance(source, Selection):
        return set(_files(source, run)), False
    if isinstance(source, Negation):
        files, is_rest = _evaluated(source.source, run, depth + 1)
        return files, not is_rest
    files, is_rest = _evaluated(source.first, run, depth + 1)
    for is_and, operand in source.rest:
        others, others_are_rest = _evaluated(operand, run, depth + 1)
        run.spend(1 + (len(files) + len(others)) // _FILES_PER_STEP)
        if is_rest == others_are_rest:
            files = files & others if is_and != is_rest else files | others
        else:
            named, excluded = (others, files) if is_rest else (files, others)
            files, is_rest = (named - excluded, False) if is_and else (excluded - named, True)
    return files, is_rest


def _files(selection: Selection, run: Run) -> Iterable[File]:
    facts, (kind, name) = run.facts, selection
    if kind == "tag":
        return facts.notes_tagged(name.rstrip("/"))
    if kind == "path":
        path = name.strip("/")
        return facts.notes_in(path) or _existing((path, path + ".md"), run)
    link = facts.link(name, run.this)
    if link.path and (file := facts.file(link.path)):
        links: list[Link] = facts.column("backlinks" if kind == "incoming" else "links")(file)
        run.spend(len(links))
        return _existing((link.path for link in links if link.path), run)
    return _linking_to_missing(name, run) if kind == "incoming" else ()


def _existing(paths: Iterable[str], run: Run) -> Iterable[File]:
    return [file for file in map(run.facts.file, paths) if file and is_page(file)]


def _linking_to_missing(name: str, run: Run) -> list[File]:
    """A note that has not been written yet is often used like a tag."""
    wanted, links = identity(Link("", name.partition("#")[0].strip())), run.facts.column("links")
    found = []
    for note in run.facts.notes():
        run.spend(1 + len(own := links(note)) // _FILES_PER_STEP)
        if any(not link.path and identity(link) == wanted for link in own):
            found.append(note)
    return found
