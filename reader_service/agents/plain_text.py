"""The protected llms.txt and each page's Markdown, for agents that only fetch URLs."""

from dataclasses import replace

from msgspec import json

from reader_service.documents.addresses import citation, page_url, properties_of
from reader_service.documents.reading import linked
from reader_service.documents.view import View
from site_builder.outputs.markdown_text import link_text
from site_builder.outputs.plain_yaml import as_yaml
from site_builder.snapshot.model import Document

_OF_THE_SERVICE = ("snapshot_id", "citation")


def llms_index(view: View) -> str:
    pinned, folders = replace(view, pinned=True), dict[str, list[str]]()
    for document in view.documents.values():
        status = f"Status: {document.status}." if document.status else ""
        successors = ", ".join(view.successors_if_superseded(document))
        notes = " ".join(filter(None, (status, successors and f"Superseded by {successors}.", document.summary)))
        link = f"- [{link_text(document.title)}]({page_url(pinned, document.path)}&view=markdown)"
        folders.setdefault(document.path.rpartition("/")[0], []).append(
            f"{link}: {link_text(notes)}" if notes else link
        )
    introduction = (
        f"# {link_text(view.site_name)}\n\n"
        f"> The internal documents of snapshot {view.snapshot_id}. Every link stays in it, and needs the same token."
    )
    lists = (f"## {link_text(folder) or 'Pages'}\n\n" + "\n".join(lines) for folder, lines in folders.items())
    return "\n\n".join([introduction, *lists]) + "\n"


def page_markdown(view: View, document: Document) -> str:
    known = {
        "title": document.title,
        "type": document.type,
        "status": document.status,
        "superseded_by": view.successors_if_superseded(document),
        "snapshot_id": view.snapshot_id,
        "citation": citation(view, document.path),
    }
    # JSON is YAML, and needs no thought about quoting.
    frontmatter = "".join(f"{name}: {json.encode(value).decode()}\n" for name, value in known.items() if value)
    others = {
        f"note.{name}" if name in _OF_THE_SERVICE else name: value
        for name, value in properties_of(view, document).items()
        if name in _OF_THE_SERVICE or not known.get(name)
    }
    frontmatter += as_yaml(others, sort=False) if others else ""
    return f"---\n{frontmatter}---\n\n{linked(view, view.markdown(document)).lstrip(chr(10))}"
