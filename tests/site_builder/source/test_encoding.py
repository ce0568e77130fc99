import pytest

from site_builder.diagnostics import Refused
from site_builder.source.encoding import Decoded, decode


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "bom"), [("utf-8", False), ("utf-8", True), ("utf-16-le", True), ("utf-16-be", True)]
)
def test_decoding_reports_how_the_file_was_saved(encoding, bom, line_end):
    data = ("\ufeff" * bom + f"中文{line_end}café{line_end}").encode(encoding)
    assert decode(data) == Decoded("中文\ncafé\n", encoding, bom, line_end)


@pytest.mark.parametrize(("encoding", "line"), [("cp1252", 2), ("gbk", 2), ("utf-32", 1)])
def test_another_encoding_is_refused_by_file_and_line(encoding, line):
    with pytest.raises(Refused, match=rf"A\.md:{line}: error\[encoding\]"):
        decode("one\ncafé two".encode(encoding), "A.md")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_is_not_mistaken_for_utf_8(encoding):
    with pytest.raises(Refused):
        decode("---\npublish: false\n---\n".encode(encoding))
