import base64
import io
import random
import re
import struct
from xml.etree import ElementTree

import pytest
from PIL import ExifTags, Image, PngImagePlugin

from site_builder.attachments import exif as exif_module
from site_builder.attachments.findings import Unreadable
from site_builder.attachments.strip import stripped
from tests.site_builder.attachments.samples import (
    EXCALIDRAW,
    SECRET,
    box,
    data_url,
    exif,
    has_position,
    picture,
    png_with_text,
    svg,
)

pytestmark = pytest.mark.filterwarnings("ignore:::PIL.TiffImagePlugin")

XMP = '<x:xmpmeta><rdf:Description exif:GPSLatitude="48,51.71N"><exif:GPSLongitude>2,17.67E</exif:GPSLongitude>'
MEGABYTE = 1024 * 1024


def strip(extension, data, size=None):
    """Gives the bytes and the findings. A second pass must find nothing."""
    data, found, left = data.encode() if isinstance(data, str) else data, set(), set()
    size = size or len(data) or 1
    result = b"".join(stripped(extension, (data[at : at + size] for at in range(0, len(data), size)), found))
    assert (b"".join(stripped(extension, [result], left)), left) == (result, set())
    return result, found


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize(
    ("extension", "kind"), [("jpg", "JPEG"), ("png", "PNG"), ("webp", "WEBP"), ("avif", "AVIF"), ("jpg", "PNG")]
)
def test_a_photo_loses_its_position_and_looks_the_same(extension, kind, order):
    photo = picture(kind, exif=exif(order))
    result, found = strip(extension, photo)
    before, after = Image.open(io.BytesIO(photo)), Image.open(io.BytesIO(result))
    assert has_position(photo)
    assert (found, has_position(result)) == ({"position"}, False)
    assert after.tobytes() == before.tobytes()
    assert after.getexif()[ExifTags.Base.Orientation] == 6
    assert ExifTags.IFD.GPSInfo not in after.getexif()


@pytest.mark.parametrize("start", [10, 3 * MEGABYTE - 20, 4 * MEGABYTE - 50, 5 * MEGABYTE])
def test_a_photo_inside_a_large_file_is_found_wherever_the_chunks_end(start):
    document = bytes(start) + picture("JPEG", exif=exif()) + bytes(2 * MEGABYTE)
    result, found = strip("pdf", document, 256 * 1024)
    assert (found, has_position(result), len(result)) == ({"position"}, False, len(document))
    assert result == strip("pdf", document)[0]


def test_a_position_in_xmp_is_blanked():
    result, found = strip("jpg", picture("JPEG", xmp=XMP.encode()))
    assert found == {"position"}
    assert not re.search(rb"51\.71|17\.67", result)


@pytest.mark.parametrize(
    "place",
    [
        box(b"\xa9xyz", b"\0\x12\x15\xc7+48.8584+002.2945/"),
        box(b"data", b"\0\0\0\1\0\0\0\0-33.8584+151.2945+012.000/"),
        box(b"loci", bytes(8) + b"8584" * 3 + b"earth\0\0"),
    ],
)
def test_a_video_loses_its_position_and_no_byte_moves(place):
    frames = box(b"mdat", b"frames")
    video = box(b"moov", box(b"udta", place)) + frames
    result, found = strip("mp4", video)
    assert (found, b"8584" in result, result.index(frames)) == ({"position"}, False, video.index(frames))


def ogg_page(body):
    page, checksum = b"OggS" + bytes(22) + bytes([1, len(body)]) + body, 0
    for byte in page:
        checksum ^= byte << 24
        for _ in range(8):
            checksum = checksum << 1 ^ (0x104C11DB7 if checksum >> 31 else 0)
    return page[:22] + struct.pack("<I", checksum) + page[26:]


def test_an_ogg_page_that_loses_a_position_gets_its_checksum():
    place, rest = b"+48.8584+002.2945/", ogg_page(b"sound") + b"A tag that is no page, as some programs append"
    result, found = strip("ogg", ogg_page(b"location=" + place) + rest)
    assert (result, found) == (ogg_page(b"location=" + bytes(len(place))) + rest, {"position"})


@pytest.mark.parametrize(
    ("keyword", "text", "finding"),
    [
        ("application/vnd.excalidraw+json", SECRET, "drawing"),
        ("mxfile", SECRET, "drawing"),
        ("XML:com.adobe.xmp", PngImagePlugin.iTXt(XMP, "", ""), "position"),
        ("Raw profile type exif", f"\nexif\n   200\n{exif().tobytes().hex()}\n", "position"),
        ("exif:GPSLatitude", "48/1, 51/1, 43/1", "position"),
    ],
)
@pytest.mark.parametrize("packed", [False, True])
def test_a_png_loses_only_the_text_that_carries_something(keyword, text, finding, packed):
    result, found = strip("png", png_with_text(keyword, text, zip=packed))
    assert (found, Image.open(io.BytesIO(result)).text) == ({finding}, {"Title": "Kept"})


@pytest.mark.parametrize(
    ("drawing", "finding"),
    [
        (svg(f"<script>{SECRET}()</script>"), "script"),
        (svg(f'<h:script xmlns:h="http://www.w3.org/1999/xhtml" src="{SECRET}.js"/>'), "script"),
        (svg(attributes=f'onload="{SECRET}()"'), "script"),
        (svg(f'<a xlink:href=" Java&#9;Script:{SECRET}()"/>'), "script"),
        (svg(f'<a><animate attributeName="href" values="#a;javascript:{SECRET}()"/></a>'), "script"),
        (svg(f'<foreignObject><iframe srcdoc="{SECRET}"/></foreignObject>'), "script"),
        (f'<!DOCTYPE svg [<!ENTITY a "<script>{SECRET}()</script>">]>' + svg("&a;"), "script"),
        (f'<!DOCTYPE svg [<!ATTLIST svg onload CDATA "{SECRET}()">]>' + svg(), "script"),
        (f'<?xml-stylesheet type="text/xsl" href="{SECRET}"?>' + svg(), "script"),
        (svg(f"<script>{SECRET}()</script>").removesuffix("</svg>"), "script"),
        (svg(f"<script>{SECRET}()</script>").encode("utf-16"), "script"),
        (EXCALIDRAW, "drawing"),
        (svg(attributes=f'content="&lt;mxfile&gt;{SECRET}&lt;/mxfile&gt;"'), "drawing"),
    ],
)
def test_an_svg_loses_what_it_carries_and_keeps_what_it_shows(drawing, finding):
    result, found = strip("svg", drawing)
    assert (found, SECRET.encode() in result) == ({finding}, False)
    assert ElementTree.fromstring(result).findtext("{http://www.w3.org/2000/svg}text") == "方案 A"


def test_pictures_inside_an_svg_are_stripped_too():
    photo, inner = data_url("image/jpeg", picture("JPEG", exif=exif())), data_url("image/svg+xml", EXCALIDRAW.encode())
    result, found = strip("svg", svg(f'<image href="{photo}"/><image xlink:href="{inner}"/>'))
    photo, inner = map(base64.b64decode, re.findall(rb'base64,([^"]*)', result))
    assert (found, has_position(photo), SECRET.encode() in inner) == ({"position", "drawing"}, False, False)


def test_an_svg_cannot_pull_in_a_file_of_the_machine(tmp_path):
    (tmp_path / "secret").write_text(SECRET)
    drawing = f'<!DOCTYPE svg [<!ENTITY a SYSTEM "{(tmp_path / "secret").as_uri()}">]>' + svg("&a;<script/>")
    with pytest.raises(Unreadable, match="includes another file"):
        strip("svg", drawing)


@pytest.mark.parametrize(
    ("extension", "data"),
    [
        ("svg", svg('<a href="https://example.org/javascript:"><text>onload &lt;script></text></a>').encode()),
        ("svg", b""),
        ("svg", b"Not XML"),
        ("png", png_with_text("Comment", "excalidraw")),
        ("png", picture("PNG")[:40]),
        ("jpg", picture("JPEG", exif=Image.Exif())),
        ("csv", b"place\n+48.8584+002.2945/\n"),
    ],
)
def test_a_file_that_carries_nothing_keeps_its_bytes(extension, data):
    assert strip(extension, data) == (data, set())


@pytest.mark.parametrize("kind", ["JPEG", "PNG"])
def test_a_damaged_photo_never_stops_the_build(kind):
    chance, photo = random.Random(1), picture(kind, exif=exif())
    for _ in range(500):
        damaged = bytearray(photo)
        for _ in range(4):
            damaged[chance.randrange(8, 200)] = chance.randrange(256)
        assert len(b"".join(stripped("png", [bytes(damaged)], set()))) == len(photo)


def test_a_file_that_would_take_too_much_work_is_unreadable(monkeypatch):
    monkeypatch.setattr(exif_module, "_MOST_READS", 1000)
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for extension, data in [
        ("jpg", (b"II*\0" + struct.pack("<I", 8)) * 1000),
        ("png", png_with_text("XML:com.adobe.xmp", " " * 20 * MEGABYTE, zip=True)),
        ("svg", f'<!DOCTYPE svg [<!ENTITY e0 "aaaaaaaaaa">{entities}]>' + svg("&e9;<script/>")),
        ("svg", svg("<g>" * 3000 + "<script/>" + "</g>" * 3000)),
    ]:
        with pytest.raises(Unreadable):
            strip(extension, data)
