"""Keeps an Ogg file playable once bytes in it are blanked: players refuse a page whose checksum is wrong."""

import zlib
from collections.abc import Iterable, Iterator, Set

from site_builder.attachments.findings import Finding

SIGNATURE = b"OggS"
_HEADER = 27
_CHECKSUM = slice(22, 26)
_MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))


def with_checksums(chunks: Iterable[bytes], found: Set[Finding]) -> Iterator[bytes]:
    """Pages pass as they are until something has been found."""
    held = bytearray()
    for chunk in chunks:
        held += chunk
        while size := _page_size(held):
            page = held[:size]
            del held[:size]
            if found:
                page[_CHECKSUM] = bytes(4)
                page[_CHECKSUM] = _checksum(page)
            yield bytes(page)
        if len(held) >= _HEADER and not held.startswith(SIGNATURE):
            yield bytes(held)
            held.clear()
    yield bytes(held)


def _page_size(data: bytearray) -> int:
    """0 unless the data starts with a whole page. The header's last byte counts the segments, whose sizes follow."""
    if len(data) < _HEADER or not data.startswith(SIGNATURE):
        return 0
    body = _HEADER + data[_HEADER - 1]
    size = body + sum(data[_HEADER:body])
    return size if size <= len(data) else 0


def _checksum(page: bytearray) -> bytes:
    """Ogg's CRC is zlib's with the bits in the other order, and without its inversions."""
    mirrored = zlib.crc32(page.translate(_MIRRORED), 0xFFFFFFFF) ^ 0xFFFFFFFF
    return mirrored.to_bytes(4, "big").translate(_MIRRORED)
