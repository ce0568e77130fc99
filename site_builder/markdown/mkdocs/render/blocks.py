"""MkDocs' blocks to HTML. In the Markdown an admonition becomes a callout, and a tab a quote under its label."""

from collections.abc import Sequence

from markdown_it.token import Token

from site_builder.markdown.maths.tex import without_remarks
from site_builder.markdown.mkdocs.anchors import slug
from site_builder.markdown.mkdocs.render.attributes import allowed, identity
from site_builder.markdown.mkdocs.render.code import code_block, rewrite_markdown
from site_builder.markdown.mkdocs.render.contents import contents
from site_builder.markdown.mkdocs.render.inline import MkDocsInlineWriter
from site_builder.markdown.mkdocs.render.survey import Survey, heading_slug, survey
from site_builder.markdown.mkdocs.rules.snippet import Included
from site_builder.markdown.model import Fragment, Id, Notice, Part, Piece, Quote, Template
from site_builder.markdown.render.author_html import AuthorHtml
from site_builder.markdown.render.blocks import BlockWriter, Inserted, Written
from site_builder.markdown.render.document import write_snippet
from site_builder.markdown.render.inline import plain_text
from site_builder.markdown.render.output import Findings
from site_builder.markdown.render.templates import attribute_text, escape, indented, joined
from site_builder.markdown.render.tree import Node

_MISSING = Notice("missing_snippet")


class MkDocsWriter(BlockWriter):
    inline_writer = MkDocsInlineWriter
    _task_box = '<label class="task-list-control">{}<span class="task-list-indicator"></span></label> '
    _contents: int | None = None
    """The part of the output that is kept for the table of contents."""

    @staticmethod
    def prepare(tokens: Sequence[Token], findings: Findings) -> None:
        findings.survey = survey(tokens, findings)

    @property
    def _survey(self) -> Survey:
        found: Survey = self.output.findings.survey
        return found

    def write_all(self, nodes: list[Node]) -> None:
        super().write_all(nodes)
        if self._contents is not None and nodes and _is_at_top(nodes[0]):
            headings = ((int(each.node.token.tag[1]), each.anchor, each.title) for each in self.headings)
            self._html[self._contents] = contents(headings)

    def _write(self, node: Node, author_html: AuthorHtml) -> None:
        token = node.token
        match token.type:
            case "note_open":
                self._note(node)
            case "tabs_open":
                self._tabs(node)
            case "caption_open":
                self._html.append("<figure><figcaption>\n")
                self._content(node, ())
                self._html.append("</figcaption></figure>\n")
            case "snippet":
                self._snippet(node)
            case "abbreviation":
                self._remove_definition(node)
            case "metadata":
                pass
            case "paragraph_open" if node.inline and node.inline.content == "[TOC]" and self._contents is None:
                self._contents = len(self._html)
                self._html.append("")
                self.output.markdown.remove(*node.inline.meta["excerpt"].span(0, len("[TOC]")))
            case "plugin_block":
                self._plugin_block(token)
            case "dt_open":
                self._cell(node)
            case "fence" | "code_block" if "language" in token.meta:
                self._code(node, author_html)
            case _:
                super()._write(node, author_html)

    def _attributes(self, node: Node) -> str:
        own = super()._attributes(node)
        if "attributes" not in node.token.meta:
            return own
        is_task = "task" in node.token.meta
        added = allowed(node.token, node.token.tag, "task-list-item" if is_task else "")
        # Of two attributes with one name the first counts.
        return attribute_text(added) + own

    def _start_tag(self, node: Node, tag: str, attributes: str) -> tuple[Part, ...]:
        return (f"<{tag}", *identity(node.token, self.output), f"{attributes}>")

    def _anchor(self, node: Node, title: str) -> str:
        chosen = node.token.meta.get("attributes", {}).get("id")
        return chosen or self._survey.anchors.claim(heading_slug(node.content, self._survey.style))

    def _code(self, node: Node, author_html: AuthorHtml) -> None:
        token = node.token
        if token.meta.get("is_rewritten"):
            rewrite_markdown(token, self.output, node.indent)
        if token.meta["language"].lower() == "mermaid":
            token.info = "mermaid"
            super()._write(node, author_html)
        elif token.meta["language"] == "math":
            token.type, token.content = "maths_block", without_remarks(token.content).strip()
            super()._write(node, author_html)
        elif token.content or not token.meta.get("is_incomplete"):
            self._anchors(self._claim_names(node))
            self._html += code_block(token, self.output)
        if token.meta.get("is_incomplete"):
            self._html += ("<p>", _MISSING, "</p>\n")

    def _plugin_block(self, token: Token) -> None:
        self._html += ("<p>", Notice("plugin_block"), "</p>\n")
        self.output.markdown.replace(token.meta["span"], Notice("plugin_block"))
        message = "only a MkDocs plugin can fill in this ::: block, so the page shows a placeholder. Paste its text"
        self.output.source.warn("unsupported_block", message, token.meta["span"][0])

    def _note(self, node: Node) -> None:
        meta, title = node.token.meta, _title(node)
        if title is None:
            self._content(node, ())
            return
        fold, default = meta["fold"], escape(meta["default_title"])
        classes = " ".join(meta["classes"] if fold else ["admonition", *meta["classes"]])
        tag, title_tag, title_class = ("details", "summary", "") if fold else ("div", "p", ' class="admonition-title"')
        self._open(
            node, tag, attribute_text(({"class": classes} if classes else {}) | ({"open": ""} if fold == "+" else {}))
        )
        has_title = bool(title.content or default or fold)
        self._html.append(f"\n<{title_tag}{title_class}>{default}" if has_title else "")
        words = self._title_text(node, title)
        self._html.append(f"</{title_tag}>\n" if has_title else "\n")
        kind = next(iter(meta["classes"]), "note")
        self._content(node, (f"[!{kind}]{fold}{' ' if words else ''}", *words))
        self._html.append(f"</{tag}>\n")

    def _tabs(self, node: Node) -> None:
        ids, tabs, survey = self.output.findings.ids, node.children, self._survey
        survey.tab_sets += 1
        names = [ids.claim(f"__tabbed_{survey.tab_sets}_{number}") for number in range(1, len(tabs) + 1)]
        selected = max((index for index, tab in enumerate(tabs) if tab.token.meta["is_selected"]), default=0)
        self.output.source.budget.spend(len(tabs))
        self._open(node, "div", ' class="tabbed-set tabbed-alternate"')
        for index, name in enumerate(names):
            checked = ' checked=""' if index == selected else ""
            self._html += ('<input id="', Id(name), '" name="', Id(names[0], True), f'" type="radio"{checked}>')
        self._html.append('<div class="tabbed-labels">')
        labels: list[Template] = []
        for name, tab in zip(names, tabs, strict=True):
            self._html += ('<label for="', Id(name, True), '">')
            labels.append(self._title_text(tab, title) if (title := _title(tab)) else ())
            self._html.append("</label>\n")
        self._html.append('</div>\n<div class="tabbed-content">\n')
        for tab, label in zip(tabs, labels, strict=True):
            self._html.append('<div class="tabbed-block">\n')
            self._content(tab, ("**", *label, "**") if label else ())
            self._anchors(self._label_anchors(tab))
            self._html.append("</div>\n")
        self._html.append("</div>\n</div>\n")

    def _label_anchors(self, tab: Node) -> list[Id]:
        """A project may have had its tabs named after their labels, alone or after the heading above."""
        ids, title = self.output.findings.ids, _title(tab)
        name = slug(plain_text(title.content), "unicode") if title else ""
        names = (name, *(f"{heading.anchor}-{name}" for heading in self.headings[-1:])) if name else ()
        return [Id(ids.claim(each)) for each in names if each not in ids and each not in self._survey.reserved]

    def _title_text(self, node: Node, title: Node) -> Template:
        """Writes its HTML, and gives its Markdown."""
        author_html = AuthorHtml(self.output)
        self._text.inline(title, author_html)
        author_html.close_all()
        return self.output.markdown.take(*node.token.meta["title"])

    def _content(self, node: Node, header: Template) -> None:
        meta, markdown = node.token.meta, self.output.markdown
        outer = node.parent.indent if node.parent else ""
        markdown.replace(meta["header"], *((Quote(True, outer), *header) if header else ()))
        self.write_all([child for child in node.children if child.token.type != "title_open"])
        markdown.replace(meta["closing"], *((Quote(False, outer, len(node.indent) - len(outer)),) if header else ()))

    def _snippet(self, node: Node) -> None:
        is_at_top = _is_at_top(node)
        markdown: list[Part] = []
        for included in node.token.meta["included"]:
            written = self._written(included, is_apart=bool(markdown) or "span" not in node.token.meta)
            self.inserted.append(Inserted(node, written, is_at_top))
            self.heading_count += len(written.headings)
            for piece in written.pieces:
                markdown += piece.content.markdown
                self._html += () if is_at_top else piece.content.html
        if "span" in node.token.meta:
            *parts, last = joined(markdown) or ("",)
            text = (*parts, last.removesuffix("\n") if isinstance(last, str) else last)
            self.output.markdown.replace(node.token.meta["span"], *indented(text, node.indent))

    def _written(self, included: Included | None, *, is_apart: bool) -> Written:
        if included is None:
            return Written(
                [Piece(Fragment(("<p>", _MISSING, "</p>\n"), ("\n" * is_apart, _MISSING, "\n")), 1, 1)], [], []
            )
        return write_snippet(included.source, included.tokens, self.output.findings, type(self), is_apart=is_apart)


def _is_at_top(node: Node) -> bool:
    return node.parent is not None and node.parent.parent is None


def _title(node: Node) -> Node | None:
    """None if the first line is within hidden HTML."""
    return next((child for child in node.children[:1] if child.token.type == "title_open"), None)
