"""Tells which files of a tree are the vault's, and which of those may be published at all."""

import copy
import posixpath
from collections.abc import Iterator

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.media import is_view, kind
from site_builder.source.config import CONFIG_FILE, OUTPUT_FOLDERS, Config
from site_builder.source.names import fold, is_hidden, is_within
from site_builder.source.tree import Tree

SITE_MARK = ".pressmark-site"


class VaultFiles:
    """Takes and gives vault paths, unless a name says otherwise."""

    def __init__(self, tree: Tree, config: Config) -> None:
        self.tree = tree
        self.config = config
        located = tree.locate(config.content)
        route = tree.follow(located) if located is not None else None
        if route is None or route.real is None:
            message = f'The vault "{config.content}" leads out of the repository. Move {CONFIG_FILE} into the vault.'
            raise Refused(error("outside", message, CONFIG_FILE))
        if any(entry.kind == "submodule" and is_within(route.real, path) for path, entry in tree.entries.items()):
            message = (
                f'The vault "{config.content}" is in a submodule or a repository of its own, which is not read. '
                f"Move {CONFIG_FILE} and manifests/ into that repository."
            )
            raise Refused(error("submodule", message, CONFIG_FILE))
        self.symlinks = route.symlinks
        """Tree paths of the symbolic links on the way to the vault."""
        self._top = f"{route.real}/" if route.real else ""
        self._outputs = tuple(f"{folder}/" for folder in self._output_folders())
        self._skipped = {fold(name) for name in config.skip_folders}
        self.everything = sorted(path.removeprefix(self._top) for path in tree.entries if path.startswith(self._top))
        visible = [p for p in self.everything if not is_hidden(p) and not self.is_output(self._top + p)]
        self._misnamed = [path for path in visible if path != _legible(path)]
        self.unfollowed = {path for path in visible if self._is_unfollowed(path)}
        """Submodules, and symbolic links that may be folders."""
        self.paths = dict.fromkeys(p for p in visible if p not in self.unfollowed and p == _legible(p)).keys()
        """What a link can name. Sorted."""

    def of(self, tree: Tree) -> "VaultFiles":
        """For a tree that differs only in the bytes of some files."""
        files = copy.copy(self)
        files.tree = tree
        return files

    def tree_path(self, path: str) -> str:
        return self._top + path

    def vault_path(self, tree_path: str) -> str | None:
        return tree_path.removeprefix(self._top) if tree_path.startswith(self._top) else None

    def workspace_path(self, path: str) -> str:
        return path if self.config.content == "." else f"{self.config.content}/{path}"

    def is_output(self, tree_path: str) -> bool:
        return tree_path.startswith(self._outputs)

    def real(self, path: str) -> str | None:
        """The file that holds the bytes. None if a symbolic link leads to no file in the vault."""
        real = self.tree.follow(self._top + path).real
        return self.vault_path(real) if real and self.tree.is_file(real) else None

    def blob(self, path: str) -> str:
        """git's id for the file's bytes. Empty unless they are committed."""
        entry = self.tree.entries.get(self._top + path)
        if entry and entry.kind == "file":
            return entry.blob
        real = self.real(path)
        return self.tree.entries[self._top + real].blob if real else ""

    def names(self, path: str) -> list[str]:
        """This path and each that it leads through. A rule that keeps out one of them keeps out the file."""
        route = self.tree.follow(self._top + path)
        if not route.symlinks:
            return [path]
        return [path, *filter(None, map(self.vault_path, (*route.symlinks, route.real or "")))]

    def bar(self, path: str, entry: str = "") -> str | None:
        """Why no manifest can select this file, if none can.

        Bases are kept in skipped folders, so an `entry` of a manifest that spells such a folder reaches those in it.
        """
        is_reached = is_view(entry) and (not self._is_skipped(path) or entry.startswith(path.partition("/")[0] + "/"))
        for name in self.names(path):
            subject = "it" if name == path else "the file that it links to"
            if is_hidden(name):
                return f"{subject} is hidden by a name that starts with a dot"
            if self._is_skipped(name) and not is_reached:
                return f'{subject} is in a folder that "skip_folders" names'
            if self.is_output(self._top + name):
                return f"{subject} is Pressmark's own output"
        return None

    def problems(self) -> Iterator[Diagnostic]:
        for path in filter(None, map(self.vault_path, self.tree.clashes)):
            if path in self.paths:
                message = "Two files have this name, in different Unicode forms. Rename or delete one."
                yield error("name_clash", message, self.workspace_path(path))
        for path in self._misnamed:
            message = "This file is left out, because its name is not UTF-8. Rename it."
            yield Diagnostic("warning", "name_encoding", self.workspace_path(_legible(path)), 1, message)

    def _output_folders(self) -> Iterator[str]:
        state = self.config.state_dir
        if posixpath.isabs(state):
            state = posixpath.relpath(state, (self.tree.root / self.tree.prefix).as_posix())
        yield from filter(None, map(self.tree.locate, (*OUTPUT_FOLDERS, state)))
        yield from (posixpath.dirname(path) for path in self.tree.entries if path.endswith(f"/{SITE_MARK}"))

    def _is_skipped(self, path: str) -> bool:
        folder, slash, _ = path.partition("/")
        return bool(slash) and fold(folder) in self._skipped

    def _is_unfollowed(self, path: str) -> bool:
        entry = self.tree.entries[self._top + path]
        if entry.kind == "symlink":
            return kind(path) == "file" and self.real(path) is None
        return entry.kind == "submodule"


def _legible(path: str) -> str:
    return path if path.isascii() else path.encode(errors="replace").decode()
