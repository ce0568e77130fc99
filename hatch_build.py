"""Bundles the browser libraries into every build, so that none is committed or loaded from a CDN."""

import hashlib
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SCRIPT = "scripts/bundle.mjs"
INPUTS = ("package-lock.json", SCRIPT)
EDITOR_SOURCES = "reader_service/web/editor"
SITE_SOURCES = "site_builder/outputs/browser"
SITE_BUNDLES = "site_builder/outputs/assets/bundles"
EDITOR_BUNDLES = "reader_service/web/bundles"
# An sdist carries the stamp with the bundles, so making a wheel from it needs no Node.js.
STAMP = ".bundles.sha256"


class BundleError(Exception):
    pass


def fingerprint(root: Path) -> str:
    """Covers the bundles as well as their inputs, so that a deleted or damaged one is made again."""
    digest = hashlib.sha256()
    files = [path for folder in (EDITOR_SOURCES, SITE_SOURCES) for path in sorted((root / folder).rglob("*"))]
    sources = [path for path in files if path.suffix in (".js", ".css")]
    bundles = [path for folder in (SITE_BUNDLES, EDITOR_BUNDLES) for path in sorted((root / folder).glob("*"))]
    for path in [*(root / name for name in INPUTS), *sources, *bundles]:
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def refresh_bundles(root: Path) -> None:
    stamp = root / STAMP
    if stamp.is_file() and stamp.read_text() == fingerprint(root):
        return
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        raise BundleError("Node.js and npm were not found")
    for command in ([npm, "ci", "--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund"], [node, SCRIPT]):
        if subprocess.run(command, cwd=root).returncode:
            raise BundleError(f"`{Path(command[0]).name} {command[1]}` failed")
    stamp.write_text(fingerprint(root))


class BundleHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        try:
            refresh_bundles(Path(self.root))
        except BundleError as error:
            self.app.display_warning(
                f"pressmark: {error}, so diagrams will show their source, as will some formulas. There will be no "
                "graph, a canvas will be a list, and the editor a plain text area. "
                "To have them, install Pressmark again with Node.js 20 or newer."
            )
        build_data["artifacts"] += [f"/{SITE_BUNDLES}/", f"/{EDITOR_BUNDLES}/", f"/{STAMP}"]
