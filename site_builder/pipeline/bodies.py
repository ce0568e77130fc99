"""Chooses the parser for a body."""

from site_builder.forms import DRAWINGS, Body
from site_builder.markdown.model import Options, Parsed
from site_builder.markdown.parser import parse


def parse_body(body: Body, options: Options) -> Parsed:
    # Imported here, since each worker would load them and most vaults have neither.
    if body.form == "canvas":
        from site_builder.drawings.canvas.page import canvas_page

        return canvas_page(body.text, options)
    if body.form in DRAWINGS:
        from site_builder.drawings.excalidraw.page import drawing_page

        return drawing_page(body.text, options, is_bare=body.form == "scene")
    return parse(body.text, options, is_board=body.form == "kanban", snippets=body.snippets, opens_file=body.opens_file)
