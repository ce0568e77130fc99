"""The tokens of one paragraph, heading, cell or HTML block."""

import re
from collections.abc import Iterable, Sequence

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token
from msgspec.structs import replace

from site_builder.markdown.allow_list import url_kind
from site_builder.markdown.model import NOT_TYPED, Embed, FootnoteMark, Fragment, Link, Reference, Tag, Template
from site_builder.markdown.render.addresses import caption, encoded_url, local_reference
from site_builder.markdown.render.author_html import AuthorHtml
from site_builder.markdown.render.output import Output
from site_builder.markdown.render.outside_embeds import outside_image, outside_player
from site_builder.markdown.render.queries import query_slot
from site_builder.markdown.render.templates import dedented, escape, joined
from site_builder.markdown.source import Destination, unmasked

_MARKDOWN_SYNTAX = re.compile(r"[\\`*\[\]<|$]|(?<!\w)_|_(?!\w)|&(?=#?\w+;)|([~=%])(?=\1)")
_MAY_BE_SYNTAX = re.compile(r"[\\`*\[\]<|$_&~=%]")
_BREAKS = ("softbreak", "hardbreak")


def as_markdown(text: str) -> str:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", text) if _MAY_BE_SYNTAX.search(text) else text


def wikilink_label(token: Token) -> str:
    reference: Reference = token.meta["reference"]
    if token.content or not reference.fragment:
        return token.content or reference.target
    steps = (step.strip() for step in (reference.target, *reference.fragment.split("#")))
    return " > ".join(filter(None, steps))


def plain_text(tokens: Sequence[Token]) -> str:
    parts = []
    for token in tokens:
        if token.type in ("text", "text_special", "code_inline", "maths", "url", "emoji", "keys"):
            parts.append(token.content)
        elif token.type == "link":
            parts.append(plain_text(token.children or ()))
        elif token.type == "wikilink":
            parts.append(wikilink_label(token))
        elif token.type == "tag":
            parts.append(f"#{token.content}")
        elif token.type in _BREAKS or token.tag == "br":
            parts.append(" ")
    return "".join(parts)


def shown(tokens: Sequence[Token]) -> list[Token]:
    """Without a block's marker or attribute list, and without the space that it or a comment leaves at either end."""
    kept = [
        token for token in tokens if not token.meta or not (token.type == "block_id" or token.meta.get("is_of_block"))
    ]
    while kept:
        last = kept[-1]
        if last.type == "text":
            if text := last.content.rstrip(" \t"):
                last.content = text
                break
        elif last.type not in _BREAKS:
            break
        kept.pop()
    return kept


class InlineWriter:
    def __init__(self, output: Output, indent: str, single_line: bool = False, in_table: bool = False) -> None:
        self._output = output
        self._indent = indent
        self._single_line = single_line
        self._in_table = in_table

    def write(self, tokens: Iterable[Token], author_html: AuthorHtml) -> None:
        output, html = self._output, self._output.html
        for token in tokens:
            match token.type:
                case "text" | "text_special":
                    html.append(escape(token.content))
                case _ if token.nesting:
                    html.append(f"<{token.tag}>" if token.nesting > 0 else f"</{token.tag}>")
                case "softbreak" if output.source.options.strict_line_breaks:
                    html.append("\n")
                case "softbreak" | "hardbreak":
                    html.append("<br>\n")
                case "code_inline":
                    code = token.content.replace("\\|", "|") if self._in_table else token.content
                    html.append(f"<code>{escape(code)}</code>")
                case "query":
                    html.append(query_slot(token, output, self._next_line))
                case "wikilink":
                    self._wikilink(token)
                case "wiki_embed":
                    self._slot(token, Embed(token.meta["reference"], *caption(token.content), indent=self._next_line))
                case "link":
                    self._link(token)
                case "image":
                    self._image(token)
                case "url":
                    self._outside_link(token, token.meta["href"], "", (escape(token.content),))
                case "tag":
                    output.findings.tags[token.content] = None
                    html.append(Tag(token.content))
                case "maths":
                    self._maths(token)
                case "footnote_mark":
                    self._slot(token, FootnoteMark(output.findings.footnote_number(token.content)))
                case "inline_footnote":
                    self._inline_footnote(token)
                case "html_tag":
                    author_html.write(token, self)
                case "html_removed":
                    output.markdown.remove(*token.meta["span"])
                case "card_date":
                    html.append(f'<time class="kanban-date">{escape(token.content)}</time>' if token.content else "")
                    output.markdown.replace(token.meta["span"], as_markdown(token.content))
                case "field_markup":
                    html.append(token.content)

    @property
    def _next_line(self) -> str | None:
        return None if self._single_line else self._indent

    def _slot(self, token: Token, slot: Embed | FootnoteMark) -> None:
        self._output.html.append(slot)
        self._output.markdown.replace(token.meta["span"], slot)

    def _html_within(self, token: Token) -> Template:
        html, author_html = self._output.html, AuthorHtml(self._output)
        start = len(html)
        inner = type(self)(self._output, self._indent, single_line=True, in_table=self._in_table)
        inner.write(token.children or (), author_html)
        author_html.end_run(inner)
        author_html.close_all()
        template = joined(html[start:])
        del html[start:]
        return template

    def _wikilink(self, token: Token) -> None:
        reference, label = token.meta["reference"], wikilink_label(token)
        self._output.html.append(Link(reference, (escape(label),)))
        self._output.markdown.replace(token.meta["span"], Link(reference, (as_markdown(label),)))

    def _reference(self, token: Token) -> Reference:
        destination: Destination = token.meta["destination"]
        source = self._output.source
        line = source.note_line(source.line_at(token.meta["span"][0]))
        reference = local_reference("markdown", destination.typed, destination.start, line, unescapeAll)
        return replace(reference, span=NOT_TYPED) if destination.in_snippet else reference

    def _link(self, token: Token) -> None:
        destination: Destination = token.meta["destination"]
        url, markdown = unescapeAll(unmasked(destination.typed)), self._output.markdown
        label = self._html_within(token)
        kind = url_kind(url)
        if kind == "local":
            reference = self._reference(token)
            self._output.html.append(Link(reference, label, destination.title))
            markdown.replace(
                token.meta["span"], Link(reference, markdown.take(*token.meta["label"]), destination.title)
            )
            return
        self._outside_link(token, url, destination.title, label)
        if kind == "unsafe":
            markdown.replace(token.meta["span"], *markdown.take(*token.meta["label"]))
        else:
            self._spell_out(token, url)

    def _outside_link(self, token: Token, url: str, title: str, label: Template) -> None:
        if url_kind(url) == "unsafe":
            self._warn_unsafe(token, url)
            self._output.html += label
        else:
            tooltip = f' title="{escape(title)}"' if title else ""
            start_tag = f'<a class="external-link" href="{escape(encoded_url(url))}"{tooltip}>'
            self._output.html += (start_tag, *label, "</a>")

    def _image(self, token: Token) -> None:
        destination: Destination = token.meta["destination"]
        url, label = unescapeAll(unmasked(destination.typed)), caption(plain_text(token.children or ()))
        kind = url_kind(url, is_image=True)
        if kind == "local" and url.strip():
            self._slot(token, Embed(self._reference(token), *label, destination.title, indent=self._next_line))
        elif kind == "outside" and (player := outside_player(encoded_url(url), label, destination.title)):
            self._output.html.append(player)
            # A reader of Markdown would take it for an image.
            start, label_end = token.meta["span"][0], token.meta["label"][1]
            self._output.markdown.replace((start, label_end), "[", as_markdown(label.alt or url))
            self._spell_out(token, url)
        elif kind == "outside":
            self._output.html.append(outside_image(encoded_url(url), label, destination.title))
            if any(child.meta for child in token.children or ()):
                # A link in the alt text is not resolved, so the Markdown must not name its target either.
                self._output.markdown.replace(token.meta["label"], as_markdown(label.alt))
            self._spell_out(token, url)
        else:
            if kind == "unsafe":
                self._warn_unsafe(token, url)
            self._output.html.append(escape(label.alt))
            self._output.markdown.replace(token.meta["span"], as_markdown(label.alt))

    def _spell_out(self, token: Token, url: str) -> None:
        """Definitions are left out of the Markdown, so a link that uses one becomes an inline link."""
        if token.meta["is_defined_elsewhere"]:
            title = re.sub(r'["\\|]', r"\\\g<0>", token.meta["destination"].title.replace("\n", " "))
            address = re.sub(r"[()]", r"\\\g<0>", encoded_url(url))
            tail = f']({address} "{title}")' if title else f"]({address})"
            self._output.markdown.replace((token.meta["label"][1], token.meta["span"][1]), tail)

    def _warn_unsafe(self, token: Token, url: str) -> None:
        scheme = url.partition(":")[0].strip()
        message = f"a page cannot link to a {scheme}: address, so only the label is shown. Link to a file or a web page"
        self._output.source.warn("unsafe_link", message, token.meta["span"][0])

    def _maths(self, token: Token) -> None:
        display = token.meta["display"]
        formula = self._output.findings.formulas.html(token.content, token.meta["span"][0], display=display)
        self._output.html += ('<span class="math-block">', *formula, "</span>") if display and formula else formula

    def _inline_footnote(self, token: Token) -> None:
        footnotes = self._output.findings.footnotes
        html = joined(("<p>", *self._html_within(token), "</p>\n"))
        footnotes.append(Fragment(html, dedented(self._output.markdown.take(*token.meta["label"]), self._indent)))
        self._slot(token, FootnoteMark(len(footnotes) - 1))
