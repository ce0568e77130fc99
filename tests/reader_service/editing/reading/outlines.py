"""The server's tokens and the editor's tree, each as an outline that is the same if they read a note alike.

An outline has every block with its first line, every inline element, all the text that is shown (without its spaces),
and the place of every comment.
"""

from itertools import chain

from markdown_it.token import Token

from site_builder.markdown import grammar
from site_builder.markdown.mkdocs import grammar as mkdocs_grammar
from site_builder.markdown.model import Dialect, Options
from site_builder.markdown.render.hidden_spans import hidden_spans
from site_builder.markdown.source import Source
from site_builder.source.frontmatter import split_frontmatter

_CONTAINERS = {
    "paragraph": "Paragraph",
    "callout_title": "Title",
    "blockquote": "Blockquote",
    "bullet_list": "BulletList",
    "ordered_list": "OrderedList",
    "list_item": "ListItem",
    "footnote": "FootnoteDefinition",
    "table": "Table",
}
_LEAVES = {
    "fence": "FencedCode",
    "code_block": "CodeBlock",
    "hr": "HorizontalRule",
    "html_block": "HTMLBlock",
    "maths_block": "MathsBlock",
    "definition": "LinkReference",
}
_STYLES = {"em": "Emphasis", "strong": "StrongEmphasis", "s": "Strikethrough", "mark": "Highlight"}
_SPANS = {
    "wikilink": "Wikilink",
    "wiki_embed": "Embed",
    "url": "URL",
    "tag": "Tag",
    "block_id": "BlockId",
    "maths": "Maths",
    "html_tag": "HTMLTag",
    "html_removed": "HTMLTag",
    "footnote_mark": "FootnoteReference",
    "link": "Link",
    "image": "Image",
    "inline_footnote": "InlineFootnote",
}
_LABELLED = ("Link", "Image", "InlineFootnote")
_COMMENTS = ("Comment", "CommentBlock", "UnclosedComment")


def _squeezed(text):
    return "".join(text.split())


def _joined(parts):
    joined = []
    for part in parts:
        if isinstance(part, str) and joined and isinstance(joined[-1], str):
            joined[-1] += _squeezed(part)
        elif part := _squeezed(part) if isinstance(part, str) else part:
            joined.append(part)
    return joined


def _nested(tokens):
    """Each token that opens or stands alone, with those that it holds."""
    levels = [[]]
    for token in tokens:
        if token.nesting < 0:
            levels.pop()
            continue
        levels[-1].append((token, inner := []))
        if token.nesting:
            levels.append(inner)
    return levels[0]


class _Outline:
    def __init__(self, text):
        self.text, self.lines = text, text.split("\n")

    def leaf(self, name, first, last):
        while last > first and not self.lines[last].strip(" \t>"):
            last -= 1
        return name, first, last

    def code(self, code, first, last):
        """The server takes remarks out of a diagram, and puts snippets into code."""
        is_rewritten = "mermaid" in self.lines[first] or any("-8<-" in line for line in self.lines[first : last + 1])
        return [] if is_rewritten else _joined([code])

    def comment(self, start, end):
        return "Comment", start, start + len(self.text[start:end].rstrip(" \t\n>"))


class ServerOutline(_Outline):
    def __init__(self, text, mkdocs=False, without=()):
        """Raises Refused if the frontmatter is never closed."""
        super().__init__(text)
        split = split_frontmatter(text)
        self._shift, self._first_line, self._foreign = len(text) - len(split.body), split.body_line - 1, []
        if mkdocs:
            source = Source(split.body.removesuffix("\n") + "\n", Options(mkdocs=Dialect(tuple(without))))
            tokens = mkdocs_grammar.tokenize(source, (), opens_file=split.frontmatter is None)
        else:
            tokens = grammar.tokenize(source := Source(split.body, Options()))
        self._source, self.parts = source, []
        self._hidden = {start: end for start, end in hidden_spans(tokens, source) if source.text[end - 1] == ">"}
        if split.frontmatter is not None:
            self.parts.append(("Frontmatter", split.frontmatter_line - 2, self._first_line - 1))
        self.parts += self._blocks(_nested(tokens))
        # The remarks of TeX and Mermaid are recorded as comments too, but belong to the source that the editor shows.
        self.parts += sorted(
            self.comment(start + self._shift, end + self._shift)
            for start, end in set(source.comments)
            if source.text.startswith(("%%", "<!--"), start) and not any(start in span for span in self._foreign)
        )

    def _joining_hidden(self, blocks):
        """The blocks of a hidden element are one to the editor."""
        while blocks:
            token, inner = blocks.pop(0)
            tags = [child for child in token.children if child.meta] if token.type == "html_block" else []
            end = self._hidden.get(tags[0].meta["span"][0], 0) if tags else 0
            while blocks and end and self._source.line_start(blocks[0][0].map[0]) < end:
                token = Token("hidden", "", 0, map=[token.map[0], blocks.pop(0)[0].map[1]])
            yield token, inner

    def _blocks(self, blocks):
        for token, inner in self._joining_hidden(blocks):
            kind = token.type.removesuffix("_open")
            first, after = (line + self._first_line for line in token.map or (0, 0))
            if kind == "inline":
                yield from [("Task", token.meta["task"])] if "task" in token.meta else []
                yield from self._elements(_nested(token.children))
            elif kind == "plain_cells":
                yield from chain(*([("Cell",), _squeezed(text)] for _, text in token.meta["cells"] if text.strip()))
            elif kind in ("thead", "tbody", "tr", "th", "td"):
                if kind == "tr" or (kind in ("th", "td") and inner[0][0].content.strip()):
                    yield ("Row" if kind == "tr" else "Cell",)
                yield from self._blocks(inner)
            elif kind in _CONTAINERS or kind == "heading":
                yield from [(_CONTAINERS.get(kind, token.tag), first), *self._blocks(inner), ("End",)]
            else:
                is_foreign = kind not in _LEAVES or (kind == "maths_block" and "$$" not in self.lines[first])
                yield self.leaf("ForeignBlock" if is_foreign else _LEAVES[kind], first, after - 1)
                start, end = map(self._source.line_start, token.map)
                if is_foreign or kind == "fence":
                    self._foreign.append(range(start if is_foreign else self._source.line_end(token.map[0]), end))
                if kind in ("fence", "code_block"):
                    yield from self.code(token.content, first, after - 1)

    def _span(self, token):
        return [offset + self._shift for offset in token.meta["span"]]

    def _elements(self, elements):
        parts = []
        for token, inner in elements:
            kind = token.type.removesuffix("_open")
            if kind in _SPANS:
                span, label = self._span(token), self._elements(_nested(token.children or []))
                parts.append((_SPANS[kind], *span, *label))
            elif kind in _STYLES:
                parts.append((_STYLES[kind], *self._elements(inner)))
            elif kind in ("code_inline", "query"):
                typed = self._source.text[slice(*token.meta["span"])] if kind == "query" else token.content
                parts.append(("InlineCode", _squeezed(typed).replace(">", "").strip("`")))
            elif kind == "text_special" and token.content != token.markup:
                parts.append((token.info.capitalize(), token.markup))
            elif kind in ("text", "text_special", "softbreak"):
                parts += filter(None, [token.content])
            elif kind == "hardbreak":
                parts.append(("HardBreak",))
            elif kind == "attribute_list" and token.meta["is_of_block"]:
                parts.append(("BlockId", *self._span(token)))
            else:
                parts[len(parts) - (kind == "attribute_list") :] = [("ForeignInline",)]
        return _joined(parts)


def _is_text_to_mkdocs(typed):
    """The editor has the server draw whatever looks like an emoji or a key, and an unknown one comes back as typed."""
    return typed[0] in ":+" and ServerOutline(typed, mkdocs=True).parts[1] == _squeezed(typed)


class EditorOutline(_Outline):
    def __init__(self, text, tree):
        super().__init__(text)
        self.parts = [*chain(*map(self._block, tree.children))]
        self.parts += sorted(self.comment(node.start, node.end) for node in tree.walk() if node.name in _COMMENTS)

    def _typed(self, node):
        return self.text[node.start : node.end]

    def _block(self, node):
        name, children, first = node.name, node.children, self.text.count("\n", 0, node.start)
        if name in (*_LEAVES.values(), "ForeignBlock", "Frontmatter"):
            yield self.leaf(name, first, last := first + self._typed(node).count("\n"))
            yield from self.code(
                "".join(self._typed(each) for each in children if each.name == "CodeText"), first, last
            )
        elif name in ("TableHeader", "TableRow"):
            yield ("Row",)
            cells = [cell for cell in children if cell.name == "TableCell" and self._typed(cell).strip()]
            yield from chain(*([("Cell",), *self._inlines(cell)] for cell in cells))
        elif name == "CommentBlock":
            yield from [("Paragraph", first), ("End",)]
        elif name in ("Paragraph", "Task") or "Heading" in name:
            is_title = children and children[0].name == "CalloutMark"
            yield "Title" if is_title else f"h{name[-1]}" if "Heading" in name else "Paragraph", first
            yield from [("Task", self.text[node.start + 1])] if name == "Task" else []
            yield from [*self._inlines(node), ("End",)]
        elif name in _CONTAINERS.values():
            yield from [(name, first), *chain(*map(self._block, children)), ("End",)]

    def _inlines(self, node):
        parts, position, end = [], node.start, node.end
        if node.name in _LABELLED:
            end = [child for child in node.children if child.name in ("LinkMark", "FootnoteMark")][1].start
        for child in (child for child in node.children if child.start < end):
            parts.append(self.text[position : child.start])
            name, position = child.name, child.end
            if name in _SPANS.values() or name == "Autolink":
                label = self._inlines(child) if name in _LABELLED else []
                parts.append(("URL" if name == "Autolink" else name, child.start, child.end, *label))
            elif name in _STYLES.values():
                parts.append((name, *self._inlines(child)))
            elif name == "InlineCode":
                parts.append((name, _squeezed(self._typed(child)).replace(">", "").strip("`")))
            elif name in ("Escape", "Entity"):
                parts.append((name, self._typed(child)))
            elif name == "ForeignInline" and _is_text_to_mkdocs(typed := self._typed(child)):
                parts.append(typed)
            elif name in ("HardBreak", "ForeignInline"):
                parts.append((name,))
        return _joined([*parts, self.text[position:end]])
