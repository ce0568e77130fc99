"""Snippets in the service's publish."""

from reader_service.documents.addresses import PAGES
from tests.reader_service.publishing.test_bases import ALL, listed
from tests.reader_service.publishing.web_writes import publish_files
from tests.reader_service.sync.syncing import COPY
from tests.workspaces import write


def test_an_edited_snippet_goes_out_and_a_newly_included_one_is_newly_public(serve):
    notes = {"a.md": '--8<-- ".parts/one.txt"', "../.parts/one.txt": "Old", "../.parts/two.txt": "Two"}
    public = {"documents": ["a.md"], "sources": [".parts/one.txt", ".parts/two.txt"]}
    service = serve(notes, public=public, config="[markdown]\nmkdocs = true\n")
    service.web = web = service.user("web", *ALL)
    copy = service.root / COPY

    write(copy, {".parts/one.txt": "New"})
    files, newly_public = listed(service)
    assert (list(files), newly_public) == ([".parts/one.txt"], [])
    publish_files(web, files.values())
    assert "New" in web.get(f"{PAGES}/a.md", headers={"Accept": "text/markdown"}).text

    write(copy, {"content/a.md": '--8<-- ".parts/two.txt"'})
    assert listed(service)[1] == [".parts/two.txt"]
