"""Parses many texts: from the cache where it can, and on every core where that pays."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, nullcontext
from pathlib import Path

import msgspec
from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Severity
from site_builder.markdown.model import Dialect, Options, Parsed
from site_builder.pipeline import workers
from site_builder.pipeline.sealed_cache import SealedCache, key_of
from site_builder.progress import Progress, silent
from site_builder.source.config import Config
from site_builder.source.model import TextFile, Vault

_FILE = "parsed.db"
_DECODER = msgspec.msgpack.Decoder(Parsed)


def options_of(vault: Vault) -> Options:
    return options_for(vault.config, vault.strict_line_breaks)


def options_for(config: Config, strict_line_breaks: bool = False) -> Options:
    markdown, dialect = config.markdown, None
    if markdown.mkdocs:
        severity: Severity = "error" if config.links.broken == "error" else "warning"
        dialect = Dialect(markdown.without, markdown.anchors, markdown.line_numbers, markdown.append, severity)
    return Options(strict_line_breaks, config.limits.nesting, config.limits.page_elements, dialect)


def has_parsed(cache: Path | None) -> bool:
    return cache is not None and os.access(cache / _FILE, os.F_OK)


class Parser:
    """Gives a file's Parsed when it is asked for. Threads may share one, but not while it parses ahead."""

    def __init__(self, options: Options, cache: Path | None) -> None:
        self._options, self._settings = options, repr(options)
        self._cache = SealedCache(cache / _FILE) if cache else None
        self._awaited: set[bytes] = set()
        self._coming: Iterator[tuple[bytes, bytes]] = iter(())
        self._fresh: dict[bytes, bytes] = {}

    def __call__(self, file: TextFile) -> Parsed:
        key = self._key(file)
        while key in self._awaited:
            self._receive()
        encoded = self._fresh.get(key) or (self._cache and self._cache.load([key]).get(key))
        if not encoded:
            (encoded,) = workers.parse_each([file.to_parse], self._options)
            if self._cache:
                self._cache.save([(key, encoded)])
        return _DECODER.decode(encoded)

    @property
    def is_busy(self) -> bool:
        return bool(self._awaited)

    @contextmanager
    def ahead(self, files: Iterable[TextFile], progress: Progress) -> Iterator[None]:
        """Has those that the cache lacks parsed, in order, while the block runs. Leaving stops the workers."""
        wanted = {self._key(file): file for file in files}
        missing = self._cache.lacking(wanted) if self._cache and wanted else list(wanted)

        def counted(results: Iterable[bytes]) -> Iterator[bytes]:
            for done, encoded in enumerate(results, 1):
                progress("Parsing notes", done, len(missing))
                yield encoded

        try:
            with (
                closing(workers.parse_each([wanted[key].to_parse for key in missing], self._options)) as results,
                self._cache.kept_open() if self._cache else nullcontext(),
            ):
                self._awaited, self._coming = set(missing), zip(missing, counted(results), strict=True)
                yield
                while self._awaited:
                    self._receive()
            if self._cache and missing:
                self._cache.save(self._fresh.items())
        finally:
            self._awaited, self._coming, self._fresh = set(), iter(()), {}

    def trim(self, in_use: Iterable[TextFile], count: int) -> None:
        if self._cache:
            self._cache.trim(map(self._key, in_use), count)

    def _receive(self) -> None:
        key, encoded = next(self._coming)
        self._fresh[key] = encoded
        self._awaited.remove(key)

    def _key(self, file: TextFile) -> bytes:
        # The length tells a Base, which has no body, from a note with the same bytes.
        return key_of(self._settings, file.form, file.sha256, str(len(file.body)), file.to_parse.snippets_digest())


def parse_all(files: Sequence[TextFile], options: Options, cache: Path | None) -> Iterator[Parsed]:
    """In order, each as soon as it is there. They are cached only if the caller reads to the end."""
    parser = Parser(options, cache)
    with parser.ahead(files, silent):
        yield from map(parser, files)


def parse_problems(file: TextFile, parsed: Parsed) -> Iterator[Diagnostic]:
    """The parser knows neither the file nor the line on which its body starts."""
    for found in parsed.diagnostics:
        yield found if found.path else replace(found, path=file.path, line=file.body_line + found.line - 1)
