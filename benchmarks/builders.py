"""Pressmark and its peers as site builders, each with a copy of the notes."""

import json
import os
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

from benchmarks import vaults
from benchmarks.processes import Command, Run, Unmeasured, output_of, pressmark, timed


class Peer(NamedTuple):
    program: str
    pins: tuple[str, ...]


_MARKDOWN = ("markdown==3.11.4", "pygments==2.21.1", "pymdown-extensions==14.0")
MATERIAL = Peer("mkdocs", ("mkdocs-material==9.8.3", "mkdocs==1.6.1", *_MARKDOWN))
ZENSICAL = Peer("zensical", ("zensical==0.1.6", *_MARKDOWN))
_PEER_CONFIG = f"""\
site_name: Benchmark
docs_dir: {vaults.CONTENT}
theme:
  name: material
  font: false
  features: [navigation.prune]
plugins: [search]
markdown_extensions: [tables, footnotes, toc, pymdownx.highlight, pymdownx.superfences]
"""
_OUTPUTS = ("site", "snapshots", ".pressmark", ".cache")


class Document(NamedTuple):
    path: str
    url: str
    title: str


@dataclass(frozen=True)
class Builder:
    command: Command
    root: Path

    def cold(self) -> Run:
        for output in (self.root / name for name in _OUTPUTS):
            if output.exists():
                shutil.rmtree(output)
        return timed(self.command, self.root)

    def after_edit(self, note: str, edit: Callable[[Path], str] = vaults.edit) -> Run:
        word = edit(self.root / vaults.CONTENT / note).encode()
        run = timed(self.command, self.root)
        if not any(word in page.read_bytes() for page in (self.root / "site").rglob("*.html")):
            raise Unmeasured(f"The site of {self.root.name} does not show the edit of {note}.")
        return run


def own_builder(root: Path, files: vaults.Files, site: str = "") -> Builder:
    return Builder(pressmark("build"), vaults.make_workspace(root, files, site))


def peer_builder(peer: Peer, root: Path, files: vaults.Files) -> Builder:
    vaults.write(root / vaults.CONTENT, files)
    (root / "mkdocs.yml").write_text(_PEER_CONFIG)
    return Builder([installed(peer), "build"], root)


def installed(peer: Peer) -> Path:
    """The peer's program, in an environment that is kept between runs."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    environment, pins = cache / "pressmark-bench" / peer.program, "\n".join(peer.pins)
    stamp, python = environment / "pins.txt", environment / "bin" / "python"
    if not (python.exists() and stamp.exists() and stamp.read_text() == pins):
        if uv := shutil.which("uv"):
            output_of([uv, "venv", "--clear", "--python", sys.executable, environment])
            output_of([uv, "pip", "install", "--compile-bytecode", "--python", python, *peer.pins])
        else:
            output_of([sys.executable, "-m", "venv", "--clear", environment])
            output_of([python, "-m", "pip", "install", *peer.pins])
        stamp.write_text(pins)
    return python.with_name(peer.program)


def documents(root: Path) -> list[Document]:
    """Those on the site that Pressmark built there."""
    listed = json.loads((root / "site" / "snapshot.json").read_bytes())["documents"]
    return [Document(entry["path"], entry["url"], entry["title"]) for entry in listed]


def typical(root: Path) -> Document:
    """The document whose note is of median size."""
    by_size = sorted(documents(root), key=lambda document: (root / vaults.CONTENT / document.path).stat().st_size)
    if not by_size:
        raise Unmeasured("No note of this vault can be public.")
    return by_size[len(by_size) // 2]


def bytes_a_page(root: Path) -> float:
    return fmean(page.stat().st_size for page in (root / "site").rglob("*.html") if _is_page(page))


def pages_with(root: Path, markup: bytes) -> int:
    return sum(markup in page.read_bytes() for page in (root / "site").rglob("*.html"))


def _is_page(file: Path) -> bool:
    """A redirect is none."""
    return b"<article" in file.read_bytes()
