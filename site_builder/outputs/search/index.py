"""The files of the site's search index. What the last build knew is cached, so only what changed is indexed again."""

from pathlib import Path

import msgspec

from site_builder.outputs.search.contents import Contents, updated
from site_builder.outputs.search.files import files_of
from site_builder.outputs.urls import UrlPlan
from site_builder.progress import Progress, silent
from site_builder.sealed_file import SealedFile
from site_builder.snapshot.model import Snapshot

INDEX_FOLDER = "assets/search/"


def index_files(snapshot: Snapshot, plan: UrlPlan, cache: Path | None, progress: Progress = silent) -> dict[str, bytes]:
    """By their names in the site."""
    file = SealedFile(cache and cache / "site-index")
    last = msgspec.msgpack.decode(packed, type=Contents) if (packed := file.load()) else Contents()
    documents = [document for document in snapshot.manifest.documents if not document.superseded]
    contents = updated(last, snapshot, {document.path: plan.pages[document.path] for document in documents}, progress)
    if contents is not last:
        file.save(msgspec.msgpack.encode(contents))
    return {INDEX_FOLDER + name: data for name, data in files_of(contents)}
