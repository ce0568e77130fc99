"""The [navigation] table, from `nav`."""

import re
from collections.abc import Iterator, Set
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from site_builder.authoring.mkdocs.folders import by_folder
from site_builder.authoring.mkdocs.links import is_link
from site_builder.authoring.mkdocs.project import Project, vault_path
from site_builder.authoring.mkdocs.setting import Setting
from site_builder.source.names import folders_above
from site_builder.source.navigation_settings import Navigation

# With awesome-pages, this entry stands for the pages that no other names.
_THE_REST = re.compile(r"\.\.\.(?:\s*\|.*)?")


def navigation_of(project: Project, notes: Set[str]) -> Navigation:
    """`notes` are those that the team gets."""
    nav = _Nav(notes, frozenset(project.notes()))
    pages = tuple(nav.entries(project.settings["nav"]))
    if not nav.named or nav.has_the_rest:
        return Navigation(pages)
    left_out = {path for path in notes & project.published if nav.named.isdisjoint((path, *folders_above(path)))}
    return Navigation(pages, by_folder(left_out, notes))


class _Nav:
    def __init__(self, notes: Set[str], existing: Set[str]) -> None:
        self._notes, self._existing = notes, existing
        self._folders = {folder for path in notes for folder in folders_above(path)}
        self.named: set[str] = set()
        """Notes and folders."""
        self.has_the_rest = False

    def entries(self, section: Setting) -> Iterator[Any]:
        for entry in section.entries():
            if isinstance(entry.value, dict):
                for label, target in entry.mapping().items():
                    yield from self._labelled(label, target)
            else:
                yield from self._labelled("", entry)

    def _labelled(self, label: str, target: Setting) -> Iterator[Any]:
        target = replace(target, key="nav")
        if isinstance(target.value, list | dict):
            children = list(self.entries(target))
            yield from [{label: children}] if label and children else children
        elif is_link(text := target.text()):
            yield {label or text: text}
        elif _THE_REST.fullmatch(text):
            self.has_the_rest = True
        elif path := self._page(text):
            yield {label: path} if label else path
        elif vault_path(text) in self._existing:
            target.leave("That note is held back.", text)
        elif not target.tag:
            target.leave("It is not a note that git sees in docs_dir, nor an http(s) or mailto link.", text or label)

    def _page(self, text: str) -> str | None:
        for path in map(vault_path, (text, unquote(text.partition("#")[0]))):
            if path in self._notes or path in self._folders:
                self.named.add(path)
                return path if path in self._notes else f"{path}/"
        return None
