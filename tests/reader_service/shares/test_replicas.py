import pytest

from tests.reader_service.hosts import host
from tests.reader_service.shares.office import SHARES, office, share
from tests.workspaces import set_environment

pytestmark = [pytest.mark.slow, pytest.mark.one_database]


def test_a_replica_makes_shows_and_revokes_links_as_the_publisher_does(tmp_path, postgresql, s3):
    shared = postgresql.new_database() | s3.new_store()
    with office(tmp_path, **shared) as service:
        root = set_environment(tmp_path / "replica", **shared)
        (root / "pressmark.toml").write_bytes((service.root / "pressmark.toml").read_bytes())
        with host(root, "--replica") as replica:
            ann = service.sign_in("ann")
            ann.base_url = replica.url
            links = [share(ann, path) for path in ("Offer.md", "Report.md")]
            service.publish({"content/inner/Small deal.md": "#deal"})
            for link in links:
                page = service.outsider.get(link["url"]).raise_for_status()
                assert link["url"].startswith(replica.url)
                assert page.text == service.outsider.get(page.url.path).text
                assert [word for word in ("walrus", "Salaries", "Small deal") if word in page.text] == []
                ann.delete(f"{SHARES}/{link['id']}").raise_for_status()
                assert service.outsider.get(page.url.path).status_code == 404
