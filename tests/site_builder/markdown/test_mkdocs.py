import re
import time

import pytest

from site_builder.markdown.model import Dialect
from site_builder.markdown.sanitiser import last_gate
from tests.site_builder.markdown.showing import html, parsed, problems, slots


def shown(text, **settings):
    return html(text, strict_line_breaks=True, mkdocs=Dialect(**settings))


def code(text):
    return f'<div class="highlight"><pre><code>{text}</code></pre></div>'


def note(kind, title, content):
    return f'<div class="admonition {kind}"><p class="admonition-title">{title}</p>{content}</div>'


CASES = {
    "text\n!!! note\n    in\nout": f"<p>text</p>{note('note', 'Note', '<p>in</p>')}<p>out</p>",
    '!!! My-Own inline end "A *b*"\n\n        c': note("my-own inline end", "A <em>b</em>", code("c")),
    '!!! tip ""\n    a': '<div class="admonition tip"><p>a</p></div>',
    '???+ "T"\n    ??? bug\n        a': (
        '<details open=""><summary>T</summary><details class="bug"><summary>Bug</summary><p>a</p></details></details>'
    ),
    "/// tip | T\na\n///": note("tip", "T", "<p>a</p>"),
    "/// details | T\n    type: bug\n\na\n///": '<details class="bug"><summary>T</summary><p>a</p></details>',
    "- a\n\n      b\n\n        c": f"<ul><li><p>a</p><p>b</p>{code('c')}</li></ul>",
    "  1. a\n\n    b": "<ol><li><p>a</p><p>b</p></li></ol>",
    "- a\n\n* b\n+ c": "<ul><li><p>a</p></li><li><p>b</p></li><li>c</li></ul>",
    "1. a\n```\nb\n```\n1. c": f"<ol><li>a{code('b')}</li><li>c</li></ol>",
    "a\n    ```\n    b\n    ```": f"<p>a</p>{code('b')}",
    "```\n\n*a*": "<p>```</p><p><em>a</em></p>",
    "A\nB\n:   c\n\nD\n\n:   e": "<dl><dt>A</dt><dt>B</dt><dd>c</dd><dt>D</dt><dd><p>e</p></dd></dl>",
    "*[C I]: Long\nC I, C Is, `C I`": '<p><abbr title="Long">C I</abbr>, C Is, <code>C I</code></p>',
    "H~2~O x^2^ ^^a b^^ ~~c~~ ~/a ~/b": "<p>H<sub>2</sub>O x<sup>2</sup> <ins>a b</ins> <s>c</s> ~/a ~/b</p>",
    '++ctrl+"Go"++ C++ ++nope++': (
        '<p><span class="keys"><kbd class="key-control">Ctrl</kbd><span>+</span><kbd>Go</kbd></span> C++ ++nope++</p>'
    ),
    ":+1: :heart: :nope: `:smile:`": "<p>👍 ❤️ :nope: <code>:smile:</code></p>",
    "*a*{ .b } `c`{ title='d e' } {f}": '<p><em class="b">a</em> <code title="d e">c</code> {f}</p>',
    "a\n{ #b .c onclick=d }": '<p id="b" class="c">a</p>',
    "- a\n{: .b }": '<ul><li class="b">a</li></ul>',
    "[a](https://b.c){ .d href=e.md }": '<p><a href="https://b.c" class="external-link d">a</a></p>',
    "<div markdown>\n*a*\n<div>\n*b*\n</div>\n</div>": "<div><p><em>a</em></p><div>*b*</div></div>",
    "<div markdown>\n  <div markdown>\n\n- a\n\n  </div>\n</div>\nb": (
        "<div>  <div><ul><li>a</li></ul>  </div></div><p>b</p>"
    ),
    '<figure markdown="span">\n    *a*\n</figure>': "<figure><em>a</em></figure>",
    "<div>\n\n    <b>a</b>\n</div>\n*b*": "<div>    <b>a</b></div><p><em>b</em></p>",
    "`#!py None`": '<p><code class="highlight"><span class="kc">None</span></code></p>',
    '``` { .text #a title="b" hl_lines="2-9" }\nc\nd\n```': (
        '<div id="a" class="language-text highlight"><span class="filename">b</span>'
        '<pre><code>c<span class="hll">d</span></code></pre></div>'
    ),
    "a\n\n##b\n#c": '<p>a</p><h2 id="b">b</h2><p>{tag c}</p>',
    "a\nb\n---": "<p>ab</p><hr>",
    "**Note:**a **b **c": "<p><strong>Note:</strong>a <strong>b </strong>c</p>",
    "[a](b c.md) [[1]](d.md) [e]\n[f]\n[f]: g.md": "<p>{link b c.md|a} {link d.md|[1]} {link g.md|e}</p>",
    "a|b\n-|-\n`c|d`|e": (
        "<table><thead><tr><th>a</th><th>b</th></tr></thead>"
        "<tbody><tr><td><code>c|d</code></td><td>e</td></tr></tbody></table>"
    ),
    "[TOC]\n# a\n## b": (
        '<div class="toc"><ul><li><a href="#a">a</a><ul><li><a href="#b">b</a></li></ul></li></ul></div>'
        '<h1 id="a">a</h1><h2 id="b">b</h2>'
    ),
    ';--8<-- "a"': "<p>--8&lt;-- &quot;a&quot;</p>",
    "\\[1\\] Smith": "<p>[1] Smith</p>",
}


@pytest.mark.parametrize("text", CASES)
def test_syntax(text):
    assert shown(text) == CASES[text]


@pytest.mark.parametrize("text", ["\\(x\\)", "\\[\nx\n\\]", "\\begin{aligned}x\\end{aligned}", "```math\nx\n```"])
def test_maths(text):
    assert "<mi>x</mi>" in shown(text)


def test_the_syntax_of_an_extension_that_the_project_does_without_stays_as_typed():
    text = "*[a]: b\n$c$ *d*{.e} f^g^ :smile: ++esc++ ==h== i~j~\n: k"
    without = ("abbr", "arithmatex", "attr_list", "caret", "def_list", "emoji", "keys", "mark", "tilde")
    assert shown(text, without=without) == "<p>" + text.replace("\n", "").replace("*d*", "<em>d</em>") + "</p>"


@pytest.mark.parametrize(
    ("style", "anchors"),
    [
        ("ascii", ["e-b", "_1", "_2", "a", "a_2", "a_1"]),
        ("unicode", ["é--b", "中文", "中文_1", "a", "a_2", "a_1"]),
        ("unicode-cased", ["É--B", "中文", "中文_1", "a", "a_2", "a_1"]),
    ],
)
def test_anchors(style, anchors):
    text = "# É & `B` :smile:\n# 中文\n# 中文\n# a\n# a\n# b {#a_1}"
    assert [heading.anchor for heading in parsed(text, mkdocs=Dialect(anchors=style)).headings] == anchors


def test_tabs_are_radio_buttons_and_an_author_can_write_none():
    page = last_gate(shown('=== "A"\n    a\n===+ "B"\n    b\n===! "C"\n    <input type="radio" name="__tabbed_1_1">'))
    assert re.findall("<input[^>]*>", page) == [
        '<input id="__tabbed_1_1" name="__tabbed_1_1" type="radio">',
        '<input checked="" id="__tabbed_1_2" name="__tabbed_1_1" type="radio">',
        '<input checked="" id="__tabbed_2_1" name="__tabbed_2_1" type="radio">',
    ]


def test_line_numbers():
    def numbers(options, **settings):
        return re.findall(r'"normal">(\d+)', shown(f"```text {options}\na\nb\n```", **settings))

    assert numbers('linenums="7"') == ["7", "8"]
    assert numbers("", line_numbers=True) == ["1", "2"]
    assert numbers('linenums="0"', line_numbers=True) == []


def test_an_image_takes_its_attributes():
    (image,) = slots_of("![a](b.png){ width=30 align=left src=c.png }")
    assert (image.reference.target, image.width, image.attributes) == ("b.png", 30, ' align="left"')


def slots_of(text):
    return [part for part in parsed(text, mkdocs=Dialect()).pieces[0].content.html if hasattr(part, "reference")]


@pytest.mark.parametrize(
    "text",
    [
        '!!! note "a %%SECRET%%" <!-- SECRET -->\n    %%\n\nSECRET\n    %%\n    b %%SECRET%%',
        '=== "a <!-- SECRET -->"\n    <div hidden markdown>\n    SECRET\n    </div>',
        "a %%SECRET\nSECRET%%\n: b <!-- SECRET -->",
        "a\n\n*[a]: b %%SECRET%%",
        "a\n\n<div hidden markdown>\n*[a]: SECRET\n!!! SECRET\n</div>",
        "<p markdown>a <!-- SECRET --></p>",
        "[SECRET](SECRET.md){ hidden } *SECRET*{ style='display: none' } `SECRET`{ hidden }",
        "SECRET\n{ hidden }\n\n## SECRET { hidden }\n\n```{ .py hidden }\nSECRET\n```",
        "[a](b.md){ title='%%SECRET%%' }",
        "``` { .mermaid }\ngraph LR\n%% SECRET\n```",
        "::: a %%\n    SECRET\n    %%",
    ],
)
def test_what_is_hidden_stays_hidden(text):
    result = parsed(text, mkdocs=Dialect())
    assert "secret" not in repr(result).lower()
    assert not [problem for problem in result.diagnostics if problem.severity == "error"]


def test_a_plugins_block_is_a_placeholder_and_a_warning():
    text = "a\n\n::: my.module\n    options:\n      b: c\n\nd"
    assert problems(text, mkdocs=Dialect()) == [("unsupported_block", 3)]
    assert "options" not in repr(parsed(text, mkdocs=Dialect()).pieces)


@pytest.mark.parametrize(
    "text",
    ["!!! note\n    b", '=== "A"\n    b', '--8<-- "b"', "## b {#c}", "[b](c){ .d }", "<div markdown>", ":material-b:"],
)
def test_without_the_key_a_note_gets_one_warning(text):
    assert problems(f"a\n\n{text}\n\n{text}") == [("mkdocs_syntax", 3)]


def test_without_the_key_ordinary_notes_get_no_warning():
    text = "!!! Call the bank\n\n??? why\n\n`!!! note`\n\n```\n!!! note\n```\n\n%%\n!!! note\n%%\n\n[[a]] {b} f(x){.5}"
    assert problems(text) == []
    assert len(slots(text)) == 1


@pytest.mark.parametrize(
    "unit", ["<div markdown>a</div>\n", "```a\n", "/// a\n", "\\(", "[a](b ", "*a*{", "# 中\n", "^a "]
)
def test_crafted_input_takes_linear_time(unit):
    def seconds(count):
        start = time.process_time()
        parsed(unit * count, mkdocs=Dialect())
        return time.process_time() - start

    assert seconds(4000) < 0.1 + 30 * seconds(400)


def test_a_project_can_do_without_tags():
    assert shown("a #ff0000", without=("tag",)) == "<p>a #ff0000</p>"
