"""Where the links of a changed file led at HEAD, and where they lead once the changes are published."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from reader_service.changes.references import Site, sites
from site_builder.diagnostics import Refused
from site_builder.links.locator import Locator, Outside
from site_builder.links.names import Found, Names
from site_builder.media import is_base, kind
from site_builder.pipeline.parsing import options_of, parse_all
from site_builder.source.frontmatter import read_note
from site_builder.source.model import TextFile, Vault


class Links:
    """Of one state of the vault. Paths are workspace paths."""

    def __init__(self, vault: Vault) -> None:
        self.vault = vault

    def target(self, origin: str, site: Site) -> str | None:
        match self._locator.locate(origin, site.reference):
            case Found(path):
                return self.vault.workspace_path(path)
            case Outside(path):
                return path
        return None

    def lacks(self, path: str) -> bool:
        inside = self._locator.in_vault(path)
        return inside is not None and inside not in self.vault.files.paths

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self.vault, self.vault.internal, Names(self.vault.paths))


class LinksAcross:
    def __init__(self, before: Vault, after: Vault, renames: Mapping[str, str], cache: Path | None) -> None:
        """`renames` is from each new path to the former one."""
        self.before, self.after = Links(before), Links(after)
        self._cache = cache
        self._sites: dict[tuple[str, bytes], list[Site]] = {}
        self._new_paths = {old: new for new, old in renames.items()}

    def former_target(self, origin: str, site: Site) -> str | None:
        """The file that the link named at HEAD, by the path that it has afterwards."""
        target = self.before.target(origin, site)
        return target and self._new_paths.get(target, target)

    def sites(self, path: str, data: bytes | None) -> list[Site]:
        """Empty for a file that cannot be read: the build says why. A text that only moved is parsed once."""
        self.prepare([(path, data)])
        return self._sites.get(_key(path, data or b""), [])

    def prepare(self, files: Iterable[tuple[str, bytes | None]]) -> None:
        """Reads the links of many files in one go, mostly from what the builds have parsed."""
        vault, unread = self.after.vault, dict[tuple[str, bytes], TextFile]()
        for path, data in files:
            if data and kind(path) in ("note", "view") and not is_base(path) and _key(path, data) not in self._sites:
                self._sites[_key(path, data)] = []
                with suppress(Refused):
                    unread[_key(path, data)] = read_note(data, path, vault.config.limits)[0]
        parsed = parse_all(list(unread.values()), options_of(vault), self._cache)
        for (key, file), body in zip(unread.items(), parsed, strict=True):
            with suppress(Refused):
                self._sites[key] = sites(key[1], body, vault.config.limits, file.form)


def _key(path: str, data: bytes) -> tuple[str, bytes]:
    return path.rpartition("/")[2], data
