from markupsafe import Markup

from reader_service.web.memory import Memory
from reader_service.web.rendering import Page


def test_the_page_that_was_read_longest_ago_makes_room():
    memory, rendered = Memory({}, room=25), []

    def render(key):
        rendered.append(key)
        return Page(key, Markup("0123456789"))

    for key in "abacab":
        assert memory.page(key, lambda key=key: render(key)).title == key
    assert rendered == ["a", "b", "c", "b"]
