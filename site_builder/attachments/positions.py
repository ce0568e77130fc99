"""Blanks GPS positions in photos, videos and PDFs. No byte moves, so it needs no knowledge of the container."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from site_builder.attachments.exif import HEADERS, ExifBlocks
from site_builder.attachments.findings import Finding

_REACH = 1024 * 1024
"""How far metadata is followed from where it starts. A JPEG allows it 64 KB."""
_WINDOW = 4 * _REACH

_EXIF = tuple(re.compile(re.escape(header)) for header in HEADERS)
_XMP = re.compile(
    rb":G(?:PS|ps)(?:Dest)?(?:Latitude|Longt?itude|Altitude)(?:=[\"']|>)\s{0,80}([-+0-9][^\"'<]{0,80})",
)
# QuickTime, MP4 and Matroska write a place as ISO 6709 text. 3GPP has a box of its own, which FFmpeg writes in MP4 too.
_ISO_6709 = re.compile(rb"[-+][0-9]{1,2}\.[0-9]{1,20}[-+][0-9]{1,3}\.[0-9]{1,20}(?:[-+][0-9.]{1,20})?\w{0,20}/")
_LOCATION_BOX = re.compile(rb"\0\0\0([\x1c-\xff])loci\0\0\0\0")


def without_positions(chunks: Iterable[bytes], found: set[Finding], *, is_recording: bool = False) -> Iterator[bytes]:
    """The result does not depend on how the file is cut into chunks."""
    window, blocks = bytearray(), ExifBlocks()

    def blanked(end: int) -> bytes:
        with memoryview(window) as view:
            if _blank_photo(view, end, blocks) | (is_recording and _blank_recording(view, end)):
                found.add("position")
            return bytes(view[:end])

    for chunk in chunks:
        window += chunk
        if len(window) >= _WINDOW:
            yield blanked(len(window) - _REACH)
            window = window[-_REACH:]
    yield blanked(len(window))


def _starting_before(end: int, pattern: re.Pattern[bytes], view: memoryview) -> Iterator[re.Match[bytes]]:
    return takewhile(lambda match: match.start() < end, pattern.finditer(view))


def _blank_photo(view: memoryview, end: int, blocks: ExifBlocks) -> bool:
    blanked = False
    for pattern in _EXIF:
        for match in _starting_before(end, pattern, view):
            blanked |= blocks.blank_position(view[match.start() : match.start() + _REACH])
    for match in _starting_before(end, _XMP, view):
        view[match.start(1) : match.end(1)] = b" " * len(match[1])
        blanked = True
    return blanked


def _blank_recording(view: memoryview, end: int) -> bool:
    blanked = False
    for match in _starting_before(end, _ISO_6709, view):
        view[match.start() : match.end()] = bytes(len(match[0]))
        blanked = True
    for match in _starting_before(end, _LOCATION_BOX, view):
        box = view[match.start() : match.start() + match[1][0]]
        box[4:] = b"free".ljust(len(box) - 4, b"\0")
        blanked = True
    return blanked
