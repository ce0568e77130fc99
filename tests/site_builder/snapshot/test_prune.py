from datetime import UTC, datetime, timedelta

import pytest

from site_builder.diagnostics import Refused
from site_builder.snapshot.prune import GRACE, Retention, carry_out, plan_prune
from site_builder.snapshot.publications import Publications
from site_builder.snapshot.records import Pointer
from site_builder.snapshot.rollback import roll_back
from site_builder.snapshot.store import BUILT, Store
from site_builder.snapshot.verify import verify_publications, verify_store
from tests.site_builder.snapshot.samples import snapshot_of

DAY = timedelta(days=1)


class History:
    """Three publications, a snapshot that nothing names, and the last build."""

    def __init__(self, blobs):
        self.store, self.publications = Store(blobs), Publications(blobs)
        self.ids = {}
        for text in ("one", "two", "three"):
            self.publications.publish(self.add(text), "commit")
        self.add("stray")
        self.store.point(BUILT, self.add("built"))

    def add(self, text):
        snapshot = snapshot_of({"a.md": text, "shared.md": "shared"})
        self.store.add(snapshot)
        self.ids[text] = snapshot.id
        return Pointer(snapshot.id, snapshot.id)

    def prune(self, later=timedelta(), **retention):
        plan = plan_prune(self.store, self.publications, Retention(**retention), datetime.now(UTC) + later)
        carry_out(plan, self.store, self.publications)
        assert not verify_store(self.store).diagnostics
        assert not self.faults()
        return {text for text, snapshot_id in self.ids.items() if snapshot_id in self.store.ids()}

    def faults(self):
        return verify_publications(self.store, self.publications)


@pytest.fixture
def history(blobs):
    return History(blobs)


@pytest.mark.parametrize(
    ("retention", "kept"),
    [
        ({}, {"one", "two"}),
        ({"keep": 2}, {"two"}),
        ({"keep": 9}, {"one", "two"}),
        ({"older_than": DAY}, set()),
        ({"older_than": 3 * DAY}, {"one", "two"}),
        ({"older_than": DAY, "keep": 2}, {"two"}),
    ],
)
def test_publications_go_only_by_count_or_age(history, retention, kept):
    assert history.prune(2 * DAY, **retention) == {"three", "built", *kept}


def test_the_snapshot_of_a_rollback_stays(history):
    roll_back(history.store, history.publications, history.ids["one"])
    assert history.prune(keep=1) == {"one", "three", "built"}


def test_a_reader_in_flight_has_a_grace_period_from_when_the_object_was_last_needed(history):
    opened = history.store.open(history.ids["stray"])
    digest = opened.documents["a.md"].body_sha256
    history.prune()
    history.add("stray")
    history.prune(DAY)
    history.prune(DAY + GRACE / 2)
    assert opened.read(digest) == b"stray"
    history.prune(DAY + GRACE)
    assert digest not in history.store.objects()


@pytest.mark.parametrize("name", ["manifests/{one}.json", "publications/0000000001.json", "pointers/published.json"])
def test_damage_that_hides_what_is_needed_stops_a_prune(history, blobs, name):
    blobs.put([(name.format(**history.ids), b"{")])
    with pytest.raises(Refused, match="damaged_store"):
        history.prune()
    assert len(history.store.ids()) == 5


def test_verify_finds_a_publication_whose_snapshot_is_missing(history):
    history.store.remove(history.ids["one"])
    assert history.ids["one"] in history.faults()[0].message


def test_losing_the_pointer_costs_no_publication(history, blobs):
    blobs.delete("pointers/published.json")
    with pytest.raises(Refused, match="is missing"):
        history.prune()
    history.publications.publish(history.add("four"), "commit")
    assert history.prune() == {"one", "two", "three", "four", "built"}
