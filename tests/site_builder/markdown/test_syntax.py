import pytest

from tests.site_builder.markdown.showing import html, markdown, parsed, problems, show


def outside(url, label=None):
    return f'<a class="external-link" href="{url}">{label or url}</a>'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("==a **b**== and a == b == c", "<mark>a <strong>b</strong></mark> and a == b == c"),
        ("~~gone~~, 5~6 or 7~8", "<s>gone</s>, 5~6 or 7~8"),
        ("**警告：**别动，某_个_词", "<strong>警告：</strong>别动，某_个_词"),
        ("他说**“好”**了", "他说<strong>“好”</strong>了"),
        ("from $3 to $9", "from $3 to $9"),
        ("$3 or `$PATH`", "$3 or <code>$PATH</code>"),
        ("茶3$，酒9$", "茶3$，酒9$"),
        ("茶$3，设$x$", "茶$3，设<math><mi>x</mi></math>"),
        ("$x$", "<math><mi>x</mi></math>"),
        ("so $$x$$", 'so <span class="math-block"><math display="block"><mi>x</mi></math></span>'),
        ("#a/b #2031 x#y #中文。`#c` \\#d", "{tag a/b} #2031 x#y {tag 中文}。<code>#c</code> #d"),
        ("[see #5a](https://a.org)", outside("https://a.org", "see #5a")),
        ("见https://a.org/x_y_z，好", f"见{outside('https://a.org/x_y_z')}，好"),
        ("(https://a.org/b_(c)).", f"({outside('https://a.org/b_(c)')})."),
        ("**https://a.org**", f"<strong>{outside('https://a.org')}</strong>"),
        ("ask me@a.org, not notes.md", f"ask {outside('mailto:me@a.org', 'me@a.org')}, not notes.md"),
        ("[[1]](https://a.org)", outside("https://a.org", "[1]")),
        ("[z](zotero://select/1)", outside("zotero://select/1", "z")),
        (
            "![cat|90x40](https://a.org/c.png)",
            '<img src="https://a.org/c.png" alt="cat" width="90" height="40" loading="lazy">',
        ),
        ("`[[a]] ==b== %% <!--`", "<code>[[a]] ==b== %% &lt;!--</code>"),
        ("one\ntwo", "one<br>two"),
    ],
)
def test_inline_syntax_looks_as_in_obsidian_and_keeps_its_markdown(text, expected):
    assert html(text) == f"<p>{expected}</p>"
    assert markdown(text) == text
    assert problems(text) == []


def test_strict_line_breaks_need_two_spaces():
    assert html("a\nb  \nc", strict_line_breaks=True) == "<p>ab<br>c</p>"


def test_an_empty_bullet_makes_no_heading_of_the_item_above():
    assert html("- a\n\t- \n- b") == "<ul><li>a<ul><li></li></ul></li><li>b</li></ul>"


def test_a_footnotes_name_may_hold_spaces():
    assert [show(note.markdown) for note in parsed("a[^b c]\n\n[^b c]: d").footnotes] == ["d"]


def test_a_task_takes_any_character():
    assert html("- [ ] a\n- [?] b") == (
        '<ul><li class="task-list-item" data-task=" "><input type="checkbox" disabled=""> a</li>'
        '<li class="task-list-item" data-task="?"><input type="checkbox" disabled="" checked=""> b</li></ul>'
    )


def test_a_callout_has_its_canonical_type_and_the_typed_one_as_title():
    assert html("> [!FAQ]\nlazy\n> on") == (
        '<div class="callout" data-callout="question"><div class="callout-title">Faq</div>'
        '<div class="callout-content"><p>lazy<br>on</p></div></div>'
    )


@pytest.mark.parametrize(("fold", "attribute"), [("-", ""), ("+", ' open=""')])
def test_a_foldable_callout_of_unknown_type_is_a_note_in_details(fold, attribute):
    assert html(f"> [!recipe]{fold} *Soup*") == (
        f'<details class="callout" data-callout="note"{attribute}>'
        '<summary class="callout-title"><em>Soup</em></summary></details>'
    )


def test_a_table_loses_no_text_to_a_pipe():
    row = html("a|b\n-|-:\n[[N|label]]|`x\\|y`|more").partition("<tbody>")[2].removesuffix("</tbody></table>")
    assert row == ('<tr><td>{link N|label}</td><td style="text-align:right"><code>x|y</code></td><td>more</td></tr>')


def test_code_is_highlighted_where_its_language_is_known():
    assert '<code class="language-py"><span class="k">pass</span>' in html("```py\npass\n```")
    assert html("```nosuch\n<b>\n```") == '<pre class="highlight"><code class="language-nosuch">&lt;b&gt;</code></pre>'


def test_a_diagram_keeps_its_source():
    assert html("```mermaid\nA-->B\n```") == '<pre class="diagram"><code>A--&gt;B</code></pre>'


@pytest.mark.parametrize("text", ["so\n$$\na\n=\n- b\n$$", "so $$a\n=\n- b\n$$", "- so\n  $$\n  a\n\n  =\n  b\n  $$"])
def test_lines_of_a_formula_are_not_read_as_markdown(text):
    assert html(text).count("<math") == 1
    assert "<mo>=</mo>" in html(text)


def test_equations_are_numbered_only_by_a_tag():
    shown = html(r"$$\begin{align}a&=b\\c&=d\tag{7}\end{align}$$")
    assert "(7)" in shown
    assert "(1)" not in shown


def test_a_faulty_formula_shows_its_source_with_a_warning():
    assert html("$\\nosuch<$") == '<p><code class="math-error">\\nosuch&lt;</code></p>'
    assert problems("a\n$\\nosuch$") == [("invalid_math", 2)]


def test_a_youtube_image_is_a_sandboxed_player():
    shown = html("![](https://youtu.be/a-b_c?t=1m5s)")
    assert 'src="https://www.youtube.com/embed/a-b_c?start=65"' in shown
    assert "sandbox=" in shown


def test_footnotes_are_numbered_by_first_use_and_unused_ones_vanish():
    text = "a[^Y] b^[*in*] c[^y] [^none]\n\n[^x]: unused [[Plan]] #t\n[^y]: one\n\n    two[^z]\n\n[^z]: deep[^y]\n"
    result = parsed(text)
    assert markdown(text).strip() == "a{note 0} b{note 1} c{note 0} [^none]"
    assert [show(note.markdown) for note in result.footnotes] == ["one\n\ntwo{note 2}", "*in*", "deep{note 0}"]
    assert show(result.footnotes[1].html) == "<p><em>in</em></p>\n"
    assert "Plan" not in repr(result)
    assert result.tags == ()
