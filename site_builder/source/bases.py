"""Reads `.base` files. Their text is a query, so it is run and never published."""

import hashlib

from site_builder.diagnostics import Refused, error
from site_builder.media import is_base
from site_builder.source.encoding import decode
from site_builder.source.files import VaultFiles
from site_builder.source.model import Note, Properties, TextFile
from site_builder.source.names import is_hidden


def read_base(files: VaultFiles, path: str) -> str:
    return decode(_bytes(files, path), files.workspace_path(path)).text


def base_page(files: VaultFiles, path: str) -> Note:
    """A base that a manifest lists. It has no text of its own: its views are its body."""
    data, shown = _bytes(files, path), files.workspace_path(path)
    decode(data, shown)
    return Note(path, TextFile(shown, data, hashlib.sha256(data).hexdigest(), "", 1), Properties())


def _bytes(files: VaultFiles, path: str) -> bytes:
    """Raises Refused if the file cannot be read, is too large, or is a link to something else."""
    shown = files.workspace_path(path)
    if path not in files.paths or not is_base(path):
        raise Refused(error("unreadable", "This is not a .base file in the vault.", shown))
    real = files.real(path)
    if real is None or real not in files.paths or not is_base(real) or any(map(is_hidden, files.names(path))):
        message = "This symbolic link leads to no .base file in the vault. Replace it with the file."
        raise Refused(error("outside", message, shown))
    if files.tree.size(files.tree_path(real)) > (limit := files.config.limits.note_bytes):
        message = f"This base is over {limit:,} bytes ([limits] note_bytes). Shorten it, or raise the limit."
        raise Refused(error("too_large", message, shown))
    return files.tree.read(files.tree_path(real))
