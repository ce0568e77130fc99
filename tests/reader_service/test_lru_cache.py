from reader_service.lru_cache import SizedLruCache


def test_what_was_asked_for_longest_ago_makes_room():
    cache, rendered = SizedLruCache(most_bytes=25), []

    def render(key):
        rendered.append(key)
        return key * 10

    for key in "abacab":
        assert cache.get(key, lambda key=key: render(key)) == key * 10
    assert rendered == ["a", "b", "c", "b"]
    assert (cache.find("b"), cache.find("c")) == ("b" * 10, None)


def test_clearing_gives_all_the_room_back():
    cache = SizedLruCache(most_bytes=25)
    cache.get("a", lambda: "a" * 20)
    cache.clear()
    cache.get("b", lambda: "b" * 20)
    assert (cache.find("a"), cache.find("b")) == (None, "b" * 20)


def test_a_value_over_the_limit_is_cached_alone():
    cache = SizedLruCache(most_bytes=25)
    cache.get("a", lambda: "a")
    cache.get("b", lambda: "b" * 99)
    assert (cache.find("a"), cache.find("b")) == (None, "b" * 99)
