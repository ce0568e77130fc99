from benchmarks import queries

FILES = [
    ("a.md", "---\ntitle: Left out\n---\nAn internal link, 2 times. 内部链接".encode()),
    ("b.md", b"The internal link"),
    ("c.png", b"picture"),
]


def test_the_commonest_words_and_pairs_are_asked_for(monkeypatch):
    monkeypatch.setattr(queries, "COMMON", 1)
    asked = queries.common(queries.words_of(FILES))
    assert sorted(asked) == [
        "internal",
        "internal internal internal",
        "internal link",
    ]


def test_drawn_queries_are_neighbours_in_a_body():
    notes = queries.words_of(FILES)
    assert notes == [["an", "internal", "link", "times", "内部", "链接"], ["the", "internal", "link"]]
    drawn = set(queries.drawn(notes, 200))
    assert {"times 内部 链接", "the internal"} <= drawn
    assert all(any(query in " ".join(note) for note in notes) for query in drawn)
