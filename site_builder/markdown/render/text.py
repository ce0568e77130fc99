"""The text within blocks, with its inline fields."""

from collections.abc import Sequence

from markdown_it.token import Token

from site_builder.markdown.render.author_html import AuthorHtml
from site_builder.markdown.render.facts import Fields
from site_builder.markdown.render.fields import with_fields
from site_builder.markdown.render.inline import InlineWriter
from site_builder.markdown.render.output import Output
from site_builder.markdown.render.templates import escape, joined
from site_builder.markdown.render.tree import Node
from site_builder.markdown.rules.inline_field import MAY_HOLD_FIELD, Prose
from site_builder.markdown.tokens import new_token


class TextWriter:
    def __init__(self, output: Output, fields: Fields, writer: type[InlineWriter]) -> None:
        self._output, self._writer = output, writer
        self._html = output.html
        self._fields = fields
        self.item: int | None = None
        """The list item that is being written."""

    def inline(self, node: Node, author_html: AuthorHtml, *, single_line: bool = True) -> None:
        inline, content = node.inline, node.content
        if inline is None:
            return
        may_hold_field = ":" in inline.content and MAY_HOLD_FIELD.search(inline.content)
        if len(content) == 1 and content[0].type == "text" and not may_hold_field and self._writer is InlineWriter:
            self._html.append(escape(content[0].content))
        else:
            writer = self._writer(self._output, node.indent, single_line, inline.meta["in_table"])
            if may_hold_field:
                start = inline.meta["excerpt"].offset(0)
                self._with_fields(content, start, writer, author_html, in_task="task" in inline.meta)
            else:
                writer.write(content, author_html)
            author_html.end_run(writer)
        if "attribute_list" in inline.meta:
            start, end = inline.meta["attribute_list"].meta["span"]
            self._output.markdown.remove(start - (self._output.source.text[start - 1] == " " and single_line), end)
        if node.marker:
            start, end = node.marker.meta["span"]
            text = self._output.source.text
            while not node.marker.meta["starts_line"] and text[start - 1] in " \t":
                start -= 1
            self._output.markdown.remove(start, end)

    def html_block(self, node: Node, author_html: AuthorHtml) -> None:
        writer, tokens = InlineWriter(self._output, node.indent), node.token.children or ()
        self._with_fields(tokens, self._output.source.line_start(node.lines[0]), writer, author_html)

    def plain_cells(self, token: Token) -> None:
        start = len(self._html)
        for alignment, text in token.meta["cells"]:
            opening = f'<{token.tag} style="text-align:{alignment}">' if alignment else f"<{token.tag}>"
            if "::" in text:
                self._html.append(opening)
                writer, author_html = InlineWriter(self._output, ""), AuthorHtml(self._output)
                self._with_fields([new_token("text", "", 0, content=text)], token.meta["start"], writer, author_html)
                opening = text = ""
            self._html.append(f"{opening}{escape(text)}</{token.tag}>\n")
        # One text takes less memory than one for each cell.
        self._html[start:] = joined(self._html[start:])

    def _with_fields(
        self, tokens: Sequence[Token], start: int, writer: InlineWriter, author_html: AuthorHtml, in_task: bool = False
    ) -> None:
        prose = Prose(tokens)
        fields = self._fields.find(prose, start, in_task=in_task)
        writer.write(with_fields(prose, fields) if fields else tokens, author_html)
        for field in fields:
            self._fields.add(prose, field, self._output.markdown, self.item)
