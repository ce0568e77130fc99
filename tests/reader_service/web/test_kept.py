from reader_service.web.kept import Kept


def test_what_was_asked_for_longest_ago_makes_room():
    kept, rendered = Kept(room=25), []

    def render(key):
        rendered.append(key)
        return key * 10

    for key in "abacab":
        assert kept.get(key, lambda key=key: render(key)) == key * 10
    assert rendered == ["a", "b", "c", "b"]
    assert (kept.find("b"), kept.find("c")) == ("b" * 10, None)
