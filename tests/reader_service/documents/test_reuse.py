import pytest
from msgspec.structs import replace

from reader_service.documents.reuse import Reuse
from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.model import Snapshot
from site_builder.snapshot.navigation import Item
from tests.site_builder.snapshot.samples import snapshot_of

SNAPSHOT = snapshot_of({"a.md": "One", "guide/b.md": "Two"})
MANIFEST, DOCUMENTS = SNAPSHOT.manifest, SNAPSHOT.documents


def changed(**fields):
    return DOCUMENTS | {"guide/b.md": replace(DOCUMENTS["guide/b.md"], **fields)}


def shown(navigation):
    return [(entry.title, entry.path, entry.icon) for entry in navigation.root.walk()]


def test_an_edit_of_a_text_keeps_the_navigation():
    reuse = Reuse()
    assert reuse.navigation(MANIFEST, DOCUMENTS) is reuse.navigation(MANIFEST, changed(body_sha256="other"))


@pytest.mark.parametrize(
    ("manifest", "documents"),
    [
        (MANIFEST, changed(title="New")),
        (MANIFEST, changed(icon="star")),
        (MANIFEST, changed(permalink="/")),
        (MANIFEST, {"a.md": DOCUMENTS["a.md"]}),
        (MANIFEST, dict(reversed(DOCUMENTS.items()))),
        (replace(MANIFEST, navigation=(Item("Start", "a.md"),)), DOCUMENTS),
    ],
)
def test_whatever_it_shows_makes_a_new_one(manifest, documents):
    reuse = Reuse()
    before = reuse.navigation(MANIFEST, DOCUMENTS)
    assert shown(reuse.navigation(manifest, documents)) == shown(Navigation(manifest, documents)) != shown(before)


def test_backlinks_are_kept_until_a_link_or_a_path_changes():
    def backlinks(**fields):
        documents = tuple(changed(**fields).values())
        return reuse.backlinks(Snapshot.of(replace(MANIFEST, documents=documents), SNAPSHOT.read))

    reuse = Reuse()
    assert backlinks() == {}
    assert backlinks(links=("a.md",)) is backlinks(links=("a.md",), title="New")
    assert backlinks(links=("a.md",), path="c.md") == {"a.md": ["c.md"]}
