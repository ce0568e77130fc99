"""The tokens of a text, with their attribute lists, short codes, keys and abbreviations."""

import re
from collections.abc import Iterable

from markdown_it.token import Token
from msgspec.structs import replace

from site_builder.markdown.mkdocs.render.attributes import allowed, identity
from site_builder.markdown.model import Embed, Link
from site_builder.markdown.render.author_html import AuthorHtml, image_slot
from site_builder.markdown.render.code import highlighted
from site_builder.markdown.render.inline import InlineWriter, as_markdown
from site_builder.markdown.render.templates import attribute_text, escape

_SHEBANG = re.compile(r"(?:#!|:::)([\w#.+-]++) ++(.+)", re.DOTALL)
_START_TAG = re.compile(r'<([a-z]+)((?: [\w-]+="[^"]*")*)>')
_ATTRIBUTE = re.compile(r' ([\w-]+)="[^"]*"')


class MkDocsInlineWriter(InlineWriter):
    def write(self, tokens: Iterable[Token], author_html: AuthorHtml) -> None:
        html = self._output.html
        for token in tokens:
            if own_id := identity(token, self._output):
                html += ("<span", *own_id, "></span>")
            start = len(html)
            self._token(token, author_html)
            if "attributes" in token.meta:
                self._add_attributes(token, start)

    def _token(self, token: Token, author_html: AuthorHtml) -> None:
        output, html = self._output, self._output.html
        match token.type:
            case "text":
                html.append(output.findings.text_html(token.content))
            case "attribute_list":
                output.markdown.replace(token.meta["span"])
            case "emoji":
                html.append(f"<span>{token.content}</span>" if "attributes" in token.meta else token.content)
                output.markdown.replace(token.meta["span"], token.content)
            case "icon":
                html.append(f'<span class="twemoji">{token.meta["svg"]}</span>')
                output.markdown.replace(token.meta["span"])
            case "keys":
                keys = (f"<kbd{_key_class(name)}>{escape(label)}</kbd>" for name, label in token.meta["keys"])
                html.append(f'<span class="keys">{"<span>+</span>".join(keys)}</span>')
                output.markdown.replace(token.meta["span"], as_markdown(token.content))
            case "code_inline" if marked := _SHEBANG.fullmatch(token.content):
                code = highlighted(marked[2], marked[1].lower(), output.findings)
                html.append(f'<code class="highlight">{code}</code>')
            case _:
                super().write((token,), author_html)

    def _add_attributes(self, token: Token, index: int) -> None:
        """To the slot or the start tag that the token was written as."""
        html = self._output.html
        match part := html[index] if index < len(html) else "":
            case Link():
                attributes = allowed(token, "a", "internal-link")
                title = attributes.pop("title", part.title)
                html[index] = replace(part, title=title, attributes=attribute_text(attributes))
            case Embed():
                sizes = {name: str(size) for name, size in (("width", part.width), ("height", part.height)) if size}
                attributes = {"alt": part.alt, "title": part.title, **sizes, **allowed(token, "img")}
                html[index] = replace(image_slot(part.reference, attributes), indent=part.indent)
            case str() if tag := _START_TAG.match(part):
                own = {found[1]: found[0] for found in _ATTRIBUTE.finditer(tag[2])}
                own_class = own.get("class", "").removeprefix(' class="').removesuffix('"')
                added = allowed(token, tag[1], own_class) if tag[1] != "iframe" else {}
                kept = "".join(text for name, text in own.items() if name not in added)
                html[index] = f"<{tag[1]}{kept}{attribute_text(added)}>{part[tag.end() :]}"


def _key_class(name: str) -> str:
    return f' class="key-{name}"' if name else ""
