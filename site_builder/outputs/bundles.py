"""Which of the bundled libraries a site needs."""

from pathlib import Path
from typing import NamedTuple

from site_builder.diagnostics import Diagnostic, warning
from site_builder.outputs.note_style import BUNDLES
from site_builder.outputs.pages import has_diagram
from site_builder.snapshot.model import Document, Snapshot

_SMALL = ("figures", "graph", "mkdocs")


class Bundles(NamedTuple):
    files: list[Path]
    """With the licences of what they hold."""
    warnings: tuple[Diagnostic, ...]


def bundles_for(snapshot: Snapshot) -> Bundles:
    """The two large ones go along only if a page uses them."""
    users: dict[str, Document] = {}
    for document in snapshot.manifest.documents:
        body = snapshot.read(document.body_sha256)
        if b'class="diagram' in body and has_diagram(body.decode()):
            users.setdefault("mermaid", document)
        if b'<span class="math-tex"' in body:
            users.setdefault("maths", document)
    files = {name: sorted(BUNDLES.glob(f"{name}.*")) for name in (*_SMALL, *users)}
    warnings = tuple(_missing(name, document) for name, document in users.items() if not files[name])
    return Bundles([file for each in files.values() for file in each], warnings)


def _missing(name: str, document: Document) -> Diagnostic:
    things, library = ("Diagrams", "Mermaid") if name == "mermaid" else ("Some formulas", "MathJax")
    message = (
        f"{things} show their source, because Pressmark was installed without {library}. "
        "Install Node.js, then install Pressmark again."
    )
    return warning(f"no_{library.lower()}", message, document.source_path)
