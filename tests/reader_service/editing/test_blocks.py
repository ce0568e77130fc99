import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reader_service.editing.blocks import lay_out
from site_builder.markdown.model import Dialect, Options
from tests.reader_service.editing.sample import SAMPLE

PIECES = [
    *"*_`[]()#>-\\$<&~=|!^ \t\n\r\0a中😀",
    *["**", "~~", "==", "%%", "<!--", "-->", "[[", "]]", "](u)", "\n\n", "---\n", "a: b\n", "&amp;", "<b>", "a@b.cc"],
]


def source_of(nodes):
    return "".join(n if isinstance(n, str) else n.open + source_of(n.children) + n.close for n in nodes)


def joined(layout):
    blocks = (block.gap + block.prefix + source_of(block.nodes) + block.suffix for block in layout.blocks)
    return layout.lead + "".join(blocks) + layout.tail


@settings(derandomize=True, max_examples=500, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_the_blocks_of_any_text_join_to_that_text(text):
    layout = lay_out(text, Options())
    assert joined(layout) == text
    assert not (layout.lead + "".join(block.gap for block in layout.blocks) + layout.tail).strip()


def test_only_paragraphs_and_headings_are_rich():
    kinds = " ".join(block.kind for block in lay_out(SAMPLE, Options()).blocks)
    assert kinds == (
        "properties heading heading paragraph paragraph list comment callout table diagram "
        "definition footnote paragraph"
    )


def test_a_span_keeps_the_markers_that_were_typed():
    [block] = lay_out("a_b %%*%% __b__ [c](u 't') `*`", Options()).blocks
    spans = [(node.kind, node.open, node.close) for node in block.nodes if not isinstance(node, str)]
    assert spans == [("comment", "", ""), ("bold", "__", "__"), ("link", "[", "](u 't')"), ("code", "`", "`")]


@pytest.mark.parametrize("text", ["---\ntitle: never closed\n", ">" * 200 + " deep\n"])
def test_text_that_cannot_be_parsed_is_one_source_block(text):
    layout = lay_out(text, Options())
    assert [block.kind for block in layout.blocks] == ["source"]
    assert joined(layout) == text


def test_mkdocs_containers_stay_whole_and_its_inline_syntax_stays_as_typed():
    text = (
        '!!! note\n    a\n\n    b\n\n=== "A"\n    c\n\n=== "B"\n    d\n\nTerm\n\n:   e\n\n--8<-- "f"\n\n'
        "## G {#h}\n\nH~2~O ^^i^^ ++esc++ :smile: *j*{ .k }\n{ .l }"
    )
    layout = lay_out(text, Options(mkdocs=Dialect()))
    assert [block.kind for block in layout.blocks] == ["callout", "source", "list", "source", "heading", "paragraph"]
    assert joined(layout) == text
