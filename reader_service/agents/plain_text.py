"""The protected llms.txt and each page's Markdown, for agents that only fetch URLs."""

from dataclasses import replace

from msgspec import json

from reader_service.documents.addresses import citation, page_url
from reader_service.documents.reading import linked
from reader_service.documents.view import View
from site_builder.outputs.exports import link_text
from site_builder.snapshot.model import Document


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
    properties = {
        "title": document.title,
        "type": document.type,
        "status": document.status,
        "superseded_by": view.successors_if_superseded(document),
        "snapshot_id": view.snapshot_id,
        "citation": citation(view, document.path),
    }
    # JSON is YAML, and needs no thought about quoting.
    frontmatter = "".join(f"{name}: {json.encode(value).decode()}\n" for name, value in properties.items() if value)
    return f"---\n{frontmatter}---\n\n{linked(view, view.markdown(document)).lstrip(chr(10))}"
