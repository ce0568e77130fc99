"""Retypes the links of texts that were not in a rename's commit, as that commit retyped the published ones."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from reader_service.changes.places import listed_note
from reader_service.changes.rename import Links, Move
from reader_service.errors import ServiceError
from site_builder.diagnostics import Refused
from site_builder.pipeline.bodies import parse_body
from site_builder.pipeline.parsing import options_of
from site_builder.source.frontmatter import read_note
from site_builder.source.model import Vault


class DraftLinks:
    def __init__(self, vault: Vault, moves: Mapping[str, str], uploads: Collection[str]) -> None:
        """`vault` is from before the `moves`, which are from old vault path to new. A link may name an upload too."""
        self._vault = vault
        self._move = Move(replace(vault, paths=tuple(sorted({*vault.paths, *uploads}))), moves)

    def retyped(self, path: str, data: bytes, may_name: Callable[[str], bool]) -> bytes:
        """`data` is a text of the note that was at `path`. `may_name` takes the workspace path of a link's target.

        A text that cannot be read, or whose links cannot follow, stays as it is.
        """
        vault, note = self._vault, listed_note(self._vault, path)
        origin = note.pointed.path if note and note.pointed else vault.workspace_path(path)
        self._move.place(origin, path)
        try:
            file, _ = read_note(data, origin, vault.config.limits)
            return Links(self._move, origin, may_name).rewritten(file, parse_body(file.to_parse, options_of(vault)))
        except (Refused, ServiceError):
            return data
