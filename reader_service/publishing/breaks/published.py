"""What a replica can tell from a snapshot alone: who links to a note that is deleted."""

from collections.abc import Collection

from reader_service.documents.view import View
from reader_service.publishing.breaks.model import Break


def links_to_deleted(view: View, deleted: Collection[str], edited: Collection[str]) -> list[Break]:
    """One for each page and target. A page that is `edited` in the same publish may have lost its link."""
    documents = view.documents
    return [
        Break(
            path=page.path,
            title=page.title,
            file=page.source_path,
            line=1,
            link=target,
            embed=target in page.embeds,
            cause="deleted",
            target=target,
            target_title=documents[target].title,
        )
        for page in documents.values()
        for target in dict.fromkeys((*page.links, *page.related))
        if target in deleted and target in documents and page.path not in edited
    ]
