import pytest

from tests.reader_service.services import API


@pytest.mark.parametrize(
    ("query", "links"),
    [
        ("see", ["Seeds"]),
        ("种", ["Seeds|种子"]),
        ("spring", ["garden/Plan"]),
        ("tools", ["shed/Tools"]),
        ("unannounced", []),
        ("Tools#", []),
        ("Seeds#sow", ["Seeds#Sowing"]),
        ("see#tools", ["Seeds#C tools"]),
        ("#", ["#Unsaved"]),
    ],
)
def test_a_completion_is_the_shortest_link_to_something_published(service, query, links):
    request = {"path": "Home.md", "query": query, "markdown": "## Unsaved\n"}
    answer = service.ada.post(f"{API}/completions", json=request)
    assert [found["link"] for found in answer.json()["completions"]] == links
