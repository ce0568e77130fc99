import pytest
from msgspec.structs import replace

from reader_service.documents.navigations import Navigations
from site_builder.outputs.navigation import Navigation
from site_builder.snapshot.navigation import Item
from tests.site_builder.snapshot.samples import snapshot_of

SNAPSHOT = snapshot_of({"a.md": "One", "guide/b.md": "Two"})
MANIFEST, DOCUMENTS = SNAPSHOT.manifest, SNAPSHOT.documents


def changed(**fields):
    return DOCUMENTS | {"guide/b.md": replace(DOCUMENTS["guide/b.md"], **fields)}


def shown(navigation):
    return [(entry.title, entry.path, entry.icon) for entry in navigation.root.walk()]


def test_an_edit_of_a_text_keeps_the_navigation():
    navigations = Navigations()
    assert navigations.of(MANIFEST, DOCUMENTS) is navigations.of(MANIFEST, changed(body_sha256="other"))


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
    navigations = Navigations()
    before = navigations.of(MANIFEST, DOCUMENTS)
    assert shown(navigations.of(manifest, documents)) == shown(Navigation(manifest, documents)) != shown(before)
