import pytest
from markdown_it import MarkdownIt

render = MarkdownIt("commonmark").enable("table").render


@pytest.mark.parametrize("fence", ["```", "~~~~"])
def test_a_fence_left_open_ends_with_its_note(build, fence):
    built = build({"A.md": "![[B]]\n\nafter", "B.md": f"cited[^1]\n\n[^1]: source\n\n{fence}\ncode"})
    assert "<pre><code>code\n</code></pre>\n<p>after</p>" in render(built.markdown())
    assert "<pre><code>code\n</code></pre>" in render(built.markdown("B.md"))


def test_a_closed_fence_is_left_as_typed(build):
    assert build({"A.md": "```\ncode\n```"}).markdown() == "```\ncode\n```"


def test_an_embedded_paragraph_stays_in_its_task_or_emphasis(build):
    built = build({"A.md": "- [ ] ![[B]]\n\n**![[B]]** too", "B.md": "one\ntwo"})
    assert built.markdown() == "- [ ] one\n  two\n\n**one\ntwo** too"


def test_blocks_embedded_in_a_cell_lose_their_marks_and_keep_code_literal(build):
    built = build({"A.md": "| a |\n|---|\n| ![[B]] |", "B.md": "## Run\n\n> see [[A]]\n\n```sh\nls *a* | wc\n```"})
    assert '<td>Run see <a href="A.md">A</a> <code>ls *a* | wc</code></td>' in render(built.markdown())


@pytest.mark.parametrize("label", ["1. Intro", "- minus", "# one"])
def test_the_label_of_a_broken_link_opens_no_block(build, label):
    built = build({"A.md": f"[[Gone|{label}]] and [[Gone|{label}]]"})
    assert render(built.markdown()) == f"<p>{label} and {label}</p>\n"
