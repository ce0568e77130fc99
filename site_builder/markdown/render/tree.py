"""The block tokens as a tree, in which each `^name` is hung on the block that it marks."""

from markdown_it.token import Token
from msgspec import Struct

from site_builder.markdown.render.inline import shown
from site_builder.markdown.source import Source
from site_builder.markdown.tokens import new_token

_CONTAINERS = ("blockquote_open", "admonition_open", "list_item_open", "footnote_open")


class Node(Struct, eq=False):
    token: Token
    parent: "Node | None" = None
    indent: str = ""
    """What starts a further line within it."""
    children: list["Node"] = []
    last_shown: "Node | None" = None
    """Among the children that have been read to their end."""
    inline: Token | None = None
    content: list[Token] = []
    """The inline tokens that are shown."""
    marker: Token | None = None
    names: list[str] = []
    html: tuple[int, int] = (0, 0)
    """Which parts of the output it was written to."""

    @property
    def lines(self) -> tuple[int, int]:
        first, after = self.token.map or (0, 0)
        return first, after

    @property
    def shows_nothing(self) -> bool:
        if self.token.type == "paragraph_open":
            return not self.content and not (self.inline and "task" in self.inline.meta)
        return self.token.type in ("definition", "footnote_open", "abbreviation", "metadata")


def build_tree(tokens: list[Token], source: Source) -> tuple[Node, dict[str, Node]]:
    """The root, and the footnotes by name."""
    root = node = Node(new_token("root", "", 1, map=[0, len(source.line_starts) - 1]))
    footnotes: dict[str, Node] = {}
    for token in tokens:
        if token.nesting < 0:
            closed, node = node, node.parent or root
            if closed.content or not closed.shows_nothing:
                node.last_shown = closed
        elif token.type == "inline":
            children = token.children or []
            node.inline, node.content = token, shown(children)
            if "^" in token.content:
                node.marker = next((child for child in children if child.type == "block_id"), None)
            if node.marker:
                _marked(node, node.marker, source).names.append(node.marker.content)
        else:
            child = Node(token, node, _indent_within(token, node.indent))
            node.children.append(child)
            if token.type == "footnote_open":
                footnotes.setdefault(token.meta["name"], child)
            if token.nesting > 0:
                node = child
            elif not child.shows_nothing:
                node.last_shown = child
    return root, footnotes


def take_apart(root: Node) -> None:
    """Without its cycles the tree is freed at once. To leave it to the collector makes a parse a fifth slower."""
    nodes = [root]
    for node in nodes:
        nodes += node.children
        node.parent = None


def _indent_within(token: Token, outer: str) -> str:
    if token.type == "blockquote_open":
        return outer + "> "
    if "indent" in token.meta:
        quotes, mark, _ = outer.rpartition("> ")
        return quotes + mark + " " * int(token.meta["indent"])
    return outer


def _marked(node: Node, marker: Token, source: Source) -> Node:
    parent = node.parent or node
    if node.token.type in ("td_open", "th_open"):
        while node.token.type != "table_open" and node.parent:
            node = node.parent
        return node
    if node.token.type == "callout_title_open":
        return parent
    if node.shows_nothing:
        before = parent.last_shown
        if before is None:
            return parent if parent.token.type in _CONTAINERS else node
        is_own_text = parent.token.type == "list_item_open" and before.token.type == "paragraph_open"
        return parent if is_own_text or before.token.type == "callout_title_open" else before
    if marker.meta["starts_line"] and (outer := _left_container(node, marker.meta["span"][0], source)):
        return outer
    return parent if parent.token.type == "list_item_open" else node


def _left_container(node: Node, offset: int, source: Source) -> Node | None:
    """The outermost list or quote whose prefix the marker's line lacks: the marker follows it as a whole."""
    prefix = source.text[source.line_start(source.line_at(offset) - 1) : offset].expandtabs(4)
    left = None
    while node.parent:
        node = node.parent
        if node.token.type == "blockquote_open" and prefix.count(">") < node.indent.count(">"):
            left = node
        elif node.token.type == "list_item_open" and len(prefix) < len(node.indent):
            left = node.parent
    return left
