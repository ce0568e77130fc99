"""Attachments that carry something unseen, laid out as the programs that make them do it."""

import base64
import io
import struct

from PIL import ExifTags, Image, PngImagePlugin

SECONDS = 431_297
"""Of the latitude, as a numerator that is easy to look for."""
SECRET = "zqxvsecret"


def exif(order="<"):
    block = Image.Exif()
    block.endian = order
    block[ExifTags.Base.Orientation] = 6
    block[ExifTags.IFD.GPSInfo] = {1: "N", 2: (48, 51, SECONDS / 10_000), 3: "E", 4: (2, 17, 40.2)}
    return block


def picture(kind, **options):
    file = io.BytesIO()
    Image.linear_gradient("L").resize((24, 16)).convert("RGB").save(file, kind, **options)
    return file.getvalue()


def png_with_text(keyword, text, **options):
    texts = PngImagePlugin.PngInfo()
    texts.add_text("Title", "Kept")
    texts.add_text(keyword, text, **options)
    return picture("PNG", pnginfo=texts)


def has_position(data):
    return any(struct.pack(order, SECONDS) in data for order in ("<I", ">I"))


def box(kind, body):
    return struct.pack(">I", len(body) + 8) + kind + body


def svg(inside="", attributes=""):
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f'<svg {namespaces} viewBox="0 0 9 9" {attributes}>{inside}<text>方案 A</text></svg>'


def data_url(media_type, data):
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


EXCALIDRAW = svg(
    "<!-- svg-source:excalidraw --><metadata><!-- payload-type:application/vnd.excalidraw+json -->"
    f"<!-- payload-version:2 --><!-- payload-start -->{SECRET}<!-- payload-end --></metadata>"
)
