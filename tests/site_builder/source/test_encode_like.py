import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from site_builder.source.encoding import decode, encode_like

TEXTS = st.text("ab中 \r\n", max_size=30)
SAVED_AS = st.sampled_from([("", "utf-8"), ("\ufeff", "utf-8"), ("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be")])


@settings(derandomize=True)
@given(TEXTS, TEXTS, SAVED_AS)
def test_unchanged_text_keeps_its_bytes_and_changed_text_reads_back(text, edited, saved_as):
    original = (saved_as[0] + text).encode(saved_as[1])
    assert encode_like(decode(original).text, original) == original
    assert decode(encode_like(edited, original)).text == decode(edited.encode()).text


@pytest.mark.parametrize(
    ("original", "sent", "expected"),
    [
        (b"a\r\nb\nc\r\nd\r\n", "a\nB\nc\nnew\nd\n", b"a\r\nB\nc\r\nnew\r\nd\r\n"),
        (b"a\nb", "\ufeffa\r\nb\r\nc", b"a\nb\nc"),
        (None, "a\r\nb", b"a\nb"),
    ],
)
def test_each_line_keeps_its_own_end_whatever_was_sent(original, sent, expected):
    assert encode_like(sent, original) == expected
