"""Tricky texts, each with its tree. Marks are left out, and a node without other children is followed by its text."""

OBSIDIAN = {
    r"\\server\share\_old": r"Paragraph(Escape«\\» Escape«\_»)",
    "2*3*4": "Paragraph(Emphasis«*3*»)",
    "__init__.py a_b_c": "Paragraph(StrongEmphasis«__init__»)",
    "**注意：**中文==“好”==的": "Paragraph(StrongEmphasis«**注意：**» Highlight«==“好”==»)",
    "**a:**b ===c=== 5~10 ~~d~~": "Paragraph(Strikethrough«~~d~~»)",
    "&amp; &ampere; &#x41;": "Paragraph(Entity«&amp;» Entity«&#x41;»)",
    "%% a\n\n# b\n%%\nc": "CommentBlock«%% a\n\n# b\n%%» Paragraph«c»",
    "a\n%%\n\nb\n%% c": "Paragraph(Comment«%%\n\nb\n%%»)",
    "a %% b\n\nc %% d": "Paragraph(UnclosedComment«%% b») Paragraph(UnclosedComment«%% d»)",
    "a <!-- b\n\nc --> d": "Paragraph(Comment«<!-- b\n\nc -->»)",
    "%%\n```\n%%\n```\n%%": "CommentBlock«%%\n```\n%%\n```\n%%»",
    "`%%` a \\%% b": "Paragraph(InlineCode«`%%`» Escape«\\%»)",
    "    %% a %%": "CodeBlock(CodeText«%% a %%»)",
    "- %% a\nb\n\nc %%\n- d": "BulletList(ListItem(CommentBlock«%% a\nb\n\nc %%») ListItem(Paragraph«d»))",
    "> %% a\n\nb %%": "Blockquote(CommentBlock«%% a\n\nb %%»)",
    "$$\na %% b %%\n$$": "MathsBlock(Comment«%% b %%»)",
    '[a](b "c %% d %%")': "Paragraph(Link(URL«b» LinkTitle(Comment«%% d %%»)))",
    "<div>\n<!-- a\n\nb -->\n</div>": "HTMLBlock(Comment«<!-- a\n\nb -->»)",
    "<div hidden>\n\n*a*\n\n</div>\n\nb": "ForeignBlock«<div hidden>\n\n*a*\n\n</div>» Paragraph«b»",
    "```ad-tip\n%% a %%\n```": "ForeignBlock«```ad-tip\n%% a %%\n```»",
    "[[a|b]]|%%|%%\n-|-\n%% c %%\n^d": (
        "Table(TableHeader(TableCell(Wikilink(WikilinkTarget«a» WikilinkLabel«b»)) TableDelimiter«|» "
        "TableCell(Comment«%%|%%»)) TableDelimiter«-|-» Comment«%% c %%») Paragraph(BlockId«^d»)"
    ),
    "a|b\n-|-|-": "Paragraph«a|b\n-|-|-»",
    "$3 or $12, $x$, 5$，好$": "Paragraph(Maths«$x$»)",
    "$$ a\n\nb $$": "Paragraph«$$ a» Paragraph«b $$»",
    "#a/b #1 c#d #中文，": "Paragraph(Tag«#a/b» Tag«#中文»)",
    "https://a.b/c，d (www.a.b) a@b.cd": "Paragraph(URL«https://a.b/c» URL«www.a.b» URL«a@b.cd»)",
    "[a] [^b] [c][d]": "Paragraph«[a] [^b] [c][d]»",
    "[A] [^b]\n\n[a]: c\n[^B]: d": (
        "Paragraph(Link«[A]» FootnoteReference«[^b]») LinkReference(LinkLabel«[a]» URL«c») "
        "FootnoteDefinition(FootnoteLabel«[^B]:» Paragraph«d»)"
    ),
    "^[a [b] c] ![[d]]": "Paragraph(InlineFootnote«^[a [b] c]» Embed(WikilinkTarget«d»))",
    "List<T> <path> <b>a</b>": "Paragraph(HTMLTag«<b>» HTMLTag«</b>»)",
    "- [/] a\n- [ ]\n-\n": "BulletList(ListItem(Task(TaskMarker«[/]»)) ListItem(Task(TaskMarker«[ ]»)) ListItem«-»)",
    "- a\n  -": "BulletList(ListItem(Paragraph«a» BulletList(ListItem«-»)))",
    "> [!tip]- a\nb": "Blockquote(Paragraph«[!tip]- a» Paragraph«b»)",
    "> ```\na\n> ```": "Blockquote(FencedCode(CodeText«a»))",
    "\n---\na: b\n----\nc": "Frontmatter«---\na: b\n----» Paragraph«c»",
    "---\nprose\n\n---": "HorizontalRule«---» Paragraph«prose» HorizontalRule«---»",
    "---\na: never closed": "HorizontalRule«---» Paragraph«a: never closed»",
    "!!! note\n    a~2~": "Paragraph«!!! note\n    a~2~»",
}

MKDOCS = {
    "a\n!!! note\n\n    [b]: c\n[b]": "Paragraph«a» ForeignBlock«!!! note\n\n    [b]: c» Paragraph(Link«[b]»)",
    '=== "a"\n    b\n\n=== "c"\n\nd': 'ForeignBlock«=== "a"\n    b\n\n=== "c"» Paragraph«d»',
    "/// tip\na\n///\n::: b\n  c": "ForeignBlock«/// tip\na\n///» ForeignBlock«::: b\n  c»",
    '--8<-- "a"\n*[B]: c': 'ForeignBlock«--8<-- "a"» ForeignBlock«*[B]: c»',
    "a\n\n:   b\n\n    c\n\nd": "ForeignBlock«a\n\n:   b\n\n    c» Paragraph«d»",
    "author: Ann\n\n\\[\nx\n\\]": "ForeignBlock«author: Ann» ForeignBlock«\\[\nx\n\\]»",
    "- a\n\n      b\n* c": "BulletList(ListItem(Paragraph«a» Paragraph«b») ListItem(Paragraph«c»))",
    "```\n\n##a": "Paragraph«```» ATXHeading2«##a»",
    "H~2~O \\(x\\) 12:30:45": "Paragraph(ForeignInline«~2~» Maths«\\(x\\)»)",
    "# a :smile: {#b}": "ATXHeading1(ForeignInline«:smile:» BlockId«{#b}»)",
    "[a](b c){ .d } {e}": "Paragraph(ForeignInline«[a](b c){ .d }»)",
}

# The server's tokens are otherwise, and the editor is right all the same.
UNLIKE_THE_SERVER = [
    ("1. a\n\t1. ", {}, "OrderedList(ListItem(Paragraph«a» OrderedList(ListItem«1. »)))"),
    ("<div markdown>\n*a*\n</div>\nb", {"mkdocs": True}, "ForeignBlock«<div markdown>\n*a*\n</div>» Paragraph«b»"),
]
