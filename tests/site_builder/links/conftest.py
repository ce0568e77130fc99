import pytest
from bs4 import BeautifulSoup

from site_builder.neutral import relink_html, relink_markdown
from site_builder.pipeline.snapshots import make_snapshots
from site_builder.source.vault import read_vault
from tests.workspaces import make_workspace


def plain_url(target):
    return target.path + (f"#{target.fragment}" if target.fragment else "")


class Built:
    """A vault's snapshots, with each link written as the vault path that it leads to."""

    def __init__(self, made):
        self.diagnostics, self.public, self.internal = made.diagnostics, made.public, made.internal

    @property
    def faults(self):
        return [(d.severity, d.code, d.path.removeprefix("content/"), d.line) for d in self.diagnostics]

    def page(self, path="A.md", audience="public"):
        snapshot = getattr(self, audience)
        return BeautifulSoup(relink_html(snapshot.html(snapshot.documents[path]), plain_url), "html.parser")

    def links(self, path="A.md", audience="public"):
        return {a.get_text(): a["href"] for a in self.page(path, audience).select("a.internal-link, a.external-link")}

    def markdown(self, path="A.md"):
        return relink_markdown(self.public.markdown(self.public.documents[path]), plain_url)


@pytest.fixture
def build(tmp_path):
    return lambda notes, **options: Built(make_snapshots(read_vault(make_workspace(tmp_path, notes, **options))))
