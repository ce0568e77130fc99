from hypothesis import given, settings
from hypothesis import strategies as st

from reader_service.documents.differences import differences


def text_of(line):
    return "".join(span.text for span in line.spans)


def marks(old, new):
    lines = (line for hunk in differences(old, new) for line in hunk.lines)
    return [(line.kind, span.text) for line in lines for span in line.spans if span.changed]


def patched(old, hunks):
    result, done = [], 0
    for line in (line for hunk in hunks for line in hunk.lines):
        if line.old:
            assert old[line.old - 1] == text_of(line)
            result += old[done : line.old - 1]
            done = line.old
        if line.new:
            result.append(text_of(line))
            assert len(result) == line.new
    return result + old[done:]


def as_text(lines):
    return "".join(f"{line}\n" for line in lines)


def test_marks_fall_on_english_words_and_chinese_characters():
    assert marks("wait for ten seconds", "wait for two seconds") == [("removed", "ten"), ("added", "two")]
    assert marks("使用Docker部署服务", "使用Podman部署网站") == [
        ("removed", "Docker"),
        ("removed", "服务"),
        ("added", "Podman"),
        ("added", "网站"),
    ]


def test_equal_texts_have_no_hunks():
    assert differences("a\nb\n", "a\nb\n") == differences("", "") == []


@settings(derandomize=True, deadline=None)
@given(*[st.lists(st.text("ab 中", max_size=3), max_size=25)] * 2)
def test_the_hunks_turn_the_old_text_into_the_new(old, new):
    assert patched(old, differences(as_text(old), as_text(new))) == new


def test_a_huge_note_with_a_small_change_has_a_small_hunk():
    old = ["same"] * 100_000
    (hunk,) = differences(as_text(old), as_text([*old[:500], "other", *old[500:]]))
    assert len(hunk.lines) == 7


def test_a_comparison_too_costly_to_finish_is_still_true():
    old, new = ([str(n * step % 211) for n in range(30_000)] for step in (1, 7))
    assert patched(old, differences(as_text(old), as_text(new))) == new
