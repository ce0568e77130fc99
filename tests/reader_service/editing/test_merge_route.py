from reader_service.merging.places import LONGEST_MERGED, MOST_LINES
from tests.reader_service.services import API


def test_the_route_merges_and_refuses_what_is_too_long(service):
    texts = {"base": "a\nb\n", "ours": "A\nb\n", "theirs": "a\nB\n"}
    assert service.ada.post(f"{API}/merge", json=texts).json() == {"merged": "A\nB\n", "conflicts": []}
    assert service.ada.post(f"{API}/merge", json=texts | {"by": "page"}).json()["code"] == "invalid"
    for text in ("x" * (LONGEST_MERGED + 1), "\n" * (MOST_LINES + 1)):
        assert service.ada.post(f"{API}/merge", json=texts | {"ours": text}).json()["code"] == "too_large"
