"""What an uploaded file may hold, and the path that it gets."""

import posixpath
import re
from collections.abc import Iterable

from reader_service.drafts.paths import refusal
from site_builder.media import extension, kind
from site_builder.snapshot.model import sha256
from site_builder.source.names import fold, nfc

_FOLDER = "attachments"
_STEM_BYTES = 120
_TAG_LENGTH = 10
_HEAD_BYTES = 64 * 1024
_JPEG = rb"\xff\xd8\xff"
_OPENINGS = {
    "avif": rb".{4}ftyp.{0,64}avi[fs]",
    "bmp": rb"BM",
    "gif": rb"GIF8[79]a",
    "jpeg": _JPEG,
    "jpg": _JPEG,
    "pdf": rb".{0,1024}%PDF-",
    "png": rb"\x89PNG\r\n\x1a\n",
    "svg": rb"(?:\xef\xbb\xbf)?\s*(?=<).*<(?:\w{1,32}:)?svg[\s>/]",
    "webp": rb"RIFF.{4}WEBP",
}


def check_type(name: str, first_chunk: bytes, types: tuple[str, ...]) -> None:
    suffix = extension(name)
    if suffix not in types or kind(name) == "note":
        raise refusal(name, f"is not of a type that `attachments.types` allows: {', '.join(types) or 'none'}.")
    if not first_chunk:
        raise refusal(name, "is empty. Send the file's bytes as the request's body.")
    if not re.match(_OPENINGS.get(suffix, b""), first_chunk[:_HEAD_BYTES], re.DOTALL):
        raise refusal(name, f"does not hold {suffix.upper()} data. Give it the extension of what it is.")


def place(name: str, digest: str, note_path: str, existing: Iterable[str]) -> str:
    """The tag covers the folder too, since `![[name]]` would be ambiguous if two folders held that name."""
    folder = posixpath.join(posixpath.dirname(note_path), _FOLDER)
    folder = _as_spelled(folder, existing)
    tag = sha256(f"{folder}/{digest}".encode())[:_TAG_LENGTH]
    return f"{folder}/{_stem(name)}-{tag}.{extension(name)}"


def is_named(path: str, text: str) -> bool:
    """By the tag, which reads the same in a wikilink and in a percent-encoded Markdown link."""
    return path.rpartition("-")[2] in text.lower()


def _stem(name: str) -> str:
    stem = re.split(r"[/\\]", nfc(name))[-1].rpartition(".")[0]
    words = "-".join(re.findall(r"\w+", stem))
    return words.encode()[:_STEM_BYTES].decode(errors="ignore") or "file"


def _as_spelled(folder: str, existing: Iterable[str]) -> str:
    """A vault that has `Attachments` must not get `attachments` beside it."""
    depth, wanted = folder.count("/") + 1, fold(folder)
    starts = ("/".join(path.split("/")[:depth]) for path in existing)
    return next((start for start in starts if fold(start) == wanted), folder)
