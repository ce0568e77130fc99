"""Drops the chunks of a PNG that hold a drawing's source or a position. The others keep their bytes."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress

from site_builder.attachments.findings import Finding, Unreadable
from site_builder.attachments.positions import without_positions

SIGNATURE = b"\x89PNG\r\n\x1a\n"
_MOST_TEXT = 16 * 1024 * 1024
# Excalidraw's keyword, and draw.io's two.
_DRAWINGS = (b"application/vnd.excalidraw+json", b"mxfile", b"mxGraphModel")
_PROFILES = (b"Raw profile type exif", b"Raw profile type APP1", b"Raw profile type xmp")
_XMP = b"XML:com.adobe.xmp"


def stripped_png(data: bytes, found: set[Finding]) -> Iterator[bytes]:
    yield SIGNATURE
    start, kind, texts = len(SIGNATURE), b"", _Texts()
    while start + 12 <= len(data) and kind != b"IEND":
        size, kind = struct.unpack_from(">I4s", data, start)
        chunk = data[start : start + size + 12]
        start += size + 12
        if kind == b"eXIf" and (blanked := _blanked(chunk[8:-4], found)):
            yield chunk[:8] + blanked + struct.pack(">I", zlib.crc32(kind + blanked))
        elif kind not in (b"tEXt", b"zTXt", b"iTXt") or not texts.reveals(kind, chunk[8:-4], found):
            yield chunk
    yield from without_positions([data[start:]], found)


def _blanked(data: bytes, found: set[Finding]) -> bytes | None:
    blanked = b"".join(without_positions([data], found))
    return None if blanked == data else blanked


class _Texts:
    def __init__(self) -> None:
        self._room = _MOST_TEXT

    def reveals(self, kind: bytes, body: bytes, found: set[Finding]) -> bool:
        keyword, _, text = body.partition(b"\0")
        if keyword in _DRAWINGS:
            found.add("drawing")
            return True
        if keyword.startswith((b"exif:GPSL", b"exif:GPSAlt")):  # ImageMagick repeats each EXIF field as text.
            found.add("position")
            return True
        with suppress(zlib.error, ValueError):  # What is damaged shows nothing to anyone.
            if keyword == _XMP:
                return bool(_blanked(self._unpacked(kind, text), found))
            if keyword in _PROFILES:
                # A name and a length come before the hexadecimal digits.
                _, _, digits = self._unpacked(kind, text).split(maxsplit=2)
                return bool(_blanked(bytes.fromhex(digits.decode()), found))
        return False

    def _unpacked(self, kind: bytes, text: bytes) -> bytes:
        is_packed = kind == b"zTXt" or (kind == b"iTXt" and text.startswith(b"\1"))
        if kind != b"tEXt":
            text = text[1:] if kind == b"zTXt" else text[2:].split(b"\0", 2)[-1]
        if is_packed:
            text = zlib.decompressobj().decompress(text, self._room + 1)
            self._room -= len(text)
            if self._room < 0:
                raise Unreadable(f"its metadata unpacks to more than {_MOST_TEXT // 2**20} MB")
        return text
