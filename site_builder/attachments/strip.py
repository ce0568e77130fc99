"""Chooses how a file is stripped. One that carries nothing keeps its bytes."""

from collections.abc import Iterable, Iterator
from itertools import chain

from site_builder import media
from site_builder.attachments import ogg, png
from site_builder.attachments.findings import Finding
from site_builder.attachments.positions import without_positions
from site_builder.attachments.svg import stripped_svg

# `[attachments] types` can allow these. Any other file may be text, in which a position is what the author wrote.
_OTHER_PHOTOS = ("heic", "heif", "jfif", "jxl", "dng")
_OTHER_RECORDINGS = ("m4v",)


def stripped(extension: str, chunks: Iterable[bytes], found: set[Finding]) -> Iterator[bytes]:
    """Adds to `found` what it takes out. Only a PNG or an SVG is held whole. May raise Unreadable."""
    kind = media.kind(f".{extension}")
    chunks = iter(chunks)
    first = next(chunks, b"")
    chunks = chain([first], chunks)
    if extension == "svg":
        yield stripped_svg(b"".join(chunks), found, lambda inner, data: b"".join(stripped(inner, [data], found)))
    elif kind == "image" and first.startswith(png.SIGNATURE):  # Pasted pictures often have the wrong extension.
        yield from png.stripped_png(b"".join(chunks), found)
    elif kind in ("audio", "video") or extension in _OTHER_RECORDINGS:
        blanked = without_positions(chunks, found, is_recording=True)
        yield from ogg.with_checksums(blanked, found) if first.startswith(ogg.SIGNATURE) else blanked
    elif kind in ("image", "pdf") or extension in _OTHER_PHOTOS:
        yield from without_positions(chunks, found)
    else:
        yield from chunks
