"""The page of a `.base` file: each of its views, under a heading."""

from site_builder.markdown.anchors import UniqueIds, slug
from site_builder.markdown.model import Fragment, Heading, Id, Parsed, Piece, Query
from site_builder.query.bases.file import view_names
from site_builder.query.render.values import plain
from site_builder.source.encoding import decode
from site_builder.source.model import TextFile

_MOST_VIEWS = 200


def base_page(file: TextFile) -> Parsed:
    text = decode(file.data).text
    last_line, ids = text.rstrip("\n").count("\n") + 1, UniqueIds()

    def query(view: int) -> Query:
        return Query("Base", "base", text, line=1, is_block=True, view=view)

    names = [" ".join(name.split()) for name in view_names(text)[:_MOST_VIEWS]]
    # Without views the query still runs, to give the default table or to say what is wrong.
    pieces = [Piece(Fragment((), ()) if names else Fragment((query(0),), (query(0), "\n")), 1, last_line)]
    headings = []
    for view, name in enumerate(names):
        anchor, title = ids.claim(slug(name)), plain(name)
        html = ('<h2 id="', Id(anchor), f'">{title.html}</h2>\n', query(view))
        headings.append(Heading(anchor, name, name, 2, 1, len(pieces)))
        pieces.append(Piece(Fragment(html, (f"## {title.markdown}\n\n", query(view), "\n\n")), 1, last_line))
    return Parsed(tuple(pieces), tuple(headings), ids=ids.names())
