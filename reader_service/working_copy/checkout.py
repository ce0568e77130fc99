"""The user's checkout, which is only ever read."""

import shlex
from dataclasses import dataclass
from pathlib import Path

from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.source.config import CONFIG_FILE
from site_builder.source.manifest import MANIFEST_FILES
from site_builder.source.repository import Repository, find_root
from site_builder.source.scan import scan
from site_builder.workspace import MANIFESTS_FOLDER, Workspace

_ONLY_COMMITS = "Readers are served commits only"


@dataclass(frozen=True)
class Checkout:
    workspace: Workspace
    repository: Repository

    @classmethod
    def of(cls, workspace: Workspace) -> "Checkout":
        root = find_root(workspace.root)
        if root is None:
            raise _not_committed(workspace, "the workspace is not in a git repository", first="git init && ")
        return cls(workspace, Repository(root, workspace.memory))

    @property
    def prefix(self) -> Path:
        """The workspace's path from the repository's root."""
        return self.workspace.root.relative_to(self.repository.root)

    def require_committed(self) -> None:
        head = self.repository.commit("HEAD")
        if head is None:
            raise _not_committed(self.workspace, "the repository has none yet")
        tree = scan(self.workspace.root, head, self.workspace.memory)
        manifests = (tree.follow(f"{tree.prefix}/{name}").real for name in MANIFEST_FILES.values())
        if not any(path and tree.is_file(path) for path in manifests):
            raise _not_committed(self.workspace, "the last one has no manifest")
        vault = tree.follow(f"{tree.prefix}/{self.workspace.config.content}").real
        has_notes = any(path.endswith(".md") and (not vault or path.startswith(f"{vault}/")) for path in tree.entries)
        if not has_notes and next(self.workspace.vault.glob("[!.]*.md"), None):
            raise _not_committed(self.workspace, "the last one has none of the vault's notes")

    def uncommitted(self) -> list[Diagnostic]:
        """One warning about all the uncommitted changes, which readers will not see."""
        tree = scan(self.workspace.root, None, self.workspace.memory)
        before = tree.base.entries if tree.base else {}
        changed = (tree.root / path for path in {*tree.entries, *before} if tree.entries.get(path) != before.get(path))
        names = sorted(path.name for path in changed if self._is_input(path))
        if not names:
            return []
        others = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
        message = f"Uncommitted changes ({names[0]}{others}) are not served. Commit them, then run `pressmark sync`."
        return [warning("uncommitted", message)]

    def _is_input(self, path: Path) -> bool:
        return any(
            path.is_relative_to(folder) and not any(part.startswith(".") for part in path.relative_to(folder).parts)
            for folder in (self.workspace.vault, self.workspace.manifests)
        )


def _not_committed(workspace: Workspace, cause: str, first: str = "") -> Refused:
    paths = shlex.join([CONFIG_FILE, MANIFESTS_FOLDER, workspace.config.content])
    message = f"{_ONLY_COMMITS}, and {cause}. In the workspace, run `{first}git add {paths} && git commit`."
    return Refused(error("not_committed", message))
