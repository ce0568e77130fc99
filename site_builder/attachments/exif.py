"""Blanks the GPS directory of an EXIF block where it lies, so that orientation, colour and pixels keep their bytes."""

import io
import struct
import warnings

from PIL import ExifTags, Image

from site_builder.attachments.findings import Unreadable

HEADERS = (b"II*\0", b"MM\0*")
_MOST_READS = 500_000
_PADDING_TAG = 0xEA1C
_COORDINATES = (ExifTags.GPS.GPSLatitude, ExifTags.GPS.GPSLongitude, ExifTags.GPS.GPSDestLatitude)

# Pillow warns of each block that is damaged, and most of those are pixels that happen to look like a header.
warnings.filterwarnings("ignore", module=r"PIL\.TiffImagePlugin")


class ExifBlocks:
    """Those of one file, which share a limit on the work that they may cause."""

    def __init__(self) -> None:
        self._reads_left = _MOST_READS

    def blank_position(self, block: memoryview) -> bool:
        """`block` starts at a header, and may run on past the block's end. Gives whether it held a position."""
        file, exif = _RecordingReader(block), Image.Exif()
        try:
            exif.load_from_fp(file)  # type: ignore[arg-type]
            first = len(file.reads)
            gps = exif.get_ifd(ExifTags.IFD.GPSInfo)
        except (ValueError, struct.error):
            return False
        finally:
            self._reads_left -= len(file.reads)
            if self._reads_left < 0:
                raise Unreadable(f"its EXIF data has more than {_MOST_READS:,} fields")
        if not any(tag in gps for tag in _COORDINATES):
            return False
        order = f"{exif.endian}H"
        for entry in (block[span] for span in file.reads[:first]):
            if len(entry) == 12 and entry[:2] == struct.pack(order, ExifTags.IFD.GPSInfo):
                entry[:2] = struct.pack(order, _PADDING_TAG)
        for span in file.reads[first:]:
            block[span] = bytes(len(block[span]))
        return True


class _RecordingReader(io.RawIOBase):
    """Pillow does not say where a directory and its values lie, but it reads exactly those bytes."""

    def __init__(self, data: memoryview) -> None:
        self._data, self._position = data, 0
        self.reads: list[slice] = []

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        self._position = offset + (0, self._position, len(self._data))[whence]
        return self._position

    def read(self, size: int = -1) -> bytes:
        self.reads.append(span := slice(self._position, self._position + size))
        self._position += size
        return bytes(self._data[span])
