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


def test_clearing_gives_all_the_room_back():
    kept = Kept(room=25)
    kept.get("a", lambda: "a" * 20)
    kept.clear()
    kept.get("b", lambda: "b" * 20)
    assert (kept.find("a"), kept.find("b")) == (None, "b" * 20)
