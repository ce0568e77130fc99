import pytest

from tests.site_builder.markdown.showing import html, markdown, problems, slots


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[[Note#A#B]]", "{link Note #A#B|Note &gt; A &gt; B}"),
        ("[[#Top]]", "{link  #Top|Top}"),
        ("[[ 5% off | a*b ]]", "{link 5% off|a*b}"),
        ("[*a*](C%23%20notes.md?raw=1#x%20y)", "{link C# notes.md #x y|<em>a</em>}"),
        ("[a](<Why not?.md>)", "{link Why not?.md|a}"),
        ("[a](#part)", "{link  #part|a}"),
        ("[![[i.png]]](Note)", "{link Note|{embed i.png}}"),
        ("[a [b](B) c](C)", "[a {link B|b} c](C)"),
        ("[a `]` b](B)", "{link B|a <code>]</code> b}"),
    ],
)
def test_a_link_becomes_a_slot(text, expected):
    assert html(text) == f"<p>{expected}</p>"


def test_a_wikilinks_label_is_escaped_for_markdown():
    assert markdown("[[N|a*b [c] snake_case]]") == "{link N|a\\*b \\[c\\] snake_case}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("![[a.png|100]]", ("", 100, None)),
        ("![[a.png|A cat|100x145]]", ("A cat", 100, 145)),
        ("![[a.png|A cat]]", ("A cat", None, None)),
        ("![A *cat*|30](a.png)", ("A cat", 30, None)),
        ("|a|\n|-|\n|![[a.png\\|70]]|", ("", 70, None)),
        ('<img src="a.png" alt="A cat" width="20">', ("A cat", 20, None)),
    ],
)
def test_an_embed_has_its_text_and_size(text, expected):
    [embed] = slots(text)
    assert (embed.reference.target, embed.alt, embed.width, embed.height) == ("a.png", *expected)


@pytest.mark.parametrize(
    ("text", "indent"),
    [("![[a]]", ""), ("> 1. ![[a]]", ">    "), ("- > ![[a]]", "  > "), ("# ![[a]]", None), ("|![[a]]|\n|-|", None)],
)
def test_an_embed_knows_how_a_further_line_starts(text, indent):
    assert slots(text)[0].indent == indent


@pytest.mark.parametrize("link", ["[[ Aim#h]]", "![[Aim]]", "[x](<Aim#h>)", "![x](Aim 't')", "<a href='Aim'>x</a>"])
@pytest.mark.parametrize(
    "place",
    [
        "Aim @",
        "## Aim @ ##",
        "Aim\n   @  \nAim\n===",
        "> - a\n>\t- Aim\n>\t  Aim @\t\n> lazy",
        "> [!tip] Aim @",
        "|a|b|\n|-|-|\n|Aim \\| x|  @ |",
        "- [x] %% Aim %% @",
        "%%\nAim\n\n%% @",
    ],
)
def test_a_reference_knows_where_its_target_is_typed(place, link):
    text = place.replace("@", link)
    start = place.index("@") + link.index("Aim")
    [slot] = slots(text)
    assert slot.reference.span == (start, start + 3)
    assert slot.reference.line == text.count("\n", 0, start) + 1


def test_a_defined_link_is_typed_in_its_definition():
    text = "[x][Name]\n\n> [name]:\n>   <My note.md#h>"
    [link] = slots(text)
    assert text[slice(*link.reference.span)] == "My note.md"


def test_definitions_leave_the_markdown():
    text = '[x][a] ![y][a]\n\n[a]: https://a.org "T"\n[unused]: Plans.md\n'
    assert markdown(text) == '[x](https://a.org "T") ![y](https://a.org "T")\n\n'


@pytest.mark.parametrize(
    "url",
    ["javascript:go()", "JaVa&#9;script:go", "vbscript:a", "file:///a", "data:text/html,a", "pressmark:document/a"],
)
def test_an_unsafe_link_is_its_label(url):
    text = f"[label]({url})"
    assert (html(text), markdown(text), problems(text)) == ("<p>label</p>", "label", [("unsafe_link", 1)])


def test_a_link_in_an_outside_images_alt_text_names_no_target():
    assert markdown("![by [[People/Ann|her]] today](https://a.org/a.png)") == "![by her today](https://a.org/a.png)"
