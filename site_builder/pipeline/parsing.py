"""Parses many texts: from the cache where it can, and on every core where that pays."""

from collections.abc import Collection, Generator, Iterator, Sequence
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from site_builder.diagnostics import Diagnostic, Severity
from site_builder.forms import Body
from site_builder.markdown.model import Dialect, Options, Parsed
from site_builder.pipeline import workers
from site_builder.pipeline.sealed_cache import SealedCache, key_of
from site_builder.progress import Progress
from site_builder.source.config import Config
from site_builder.source.model import TextFile, Vault

_FILE = "parsed.db"


def options_of(vault: Vault) -> Options:
    return options_for(vault.config, vault.strict_line_breaks)


def options_for(config: Config, strict_line_breaks: bool = False) -> Options:
    markdown, dialect = config.markdown, None
    if markdown.mkdocs:
        severity: Severity = "error" if config.links.broken == "error" else "warning"
        dialect = Dialect(markdown.without, markdown.anchors, markdown.line_numbers, markdown.append, severity)
    return Options(strict_line_breaks, config.limits.nesting, config.limits.page_elements, dialect)


def parse_all(
    bodies: Sequence[Body], options: Options, cache: Path | None, progress: Progress
) -> Generator[Parsed, None, None]:
    """In order, each as soon as it is there. They are cached only if the caller reads to the end."""
    keys = [_key(body, options) for body in bodies]
    encoded = SealedCache(cache / _FILE).load(keys) if cache and keys else {}
    missing = {key: body for key, body in zip(keys, bodies, strict=True) if key not in encoded}
    decoder, done = msgspec.msgpack.Decoder(Parsed), 0
    with closing(workers.parse_each(list(missing.values()), options)) as results:
        for key in keys:
            if key not in encoded:
                encoded[key] = next(results)
                progress("Parsing notes", done := done + 1, len(missing))
            yield decoder.decode(encoded[key])
    if cache and missing:
        SealedCache(cache / _FILE).save((key, encoded[key]) for key in missing)


def trim_parsed(cache: Path, in_use: Collection[Body], options: Options) -> None:
    SealedCache(cache / _FILE).trim((_key(body, options) for body in in_use), len(in_use))


def _key(body: Body, options: Options) -> bytes:
    return key_of(f"{options!r} {body.form} {body.opens_file} {body.snippets_digest()}", body.text)


def parse_problems(file: TextFile, parsed: Parsed) -> Iterator[Diagnostic]:
    """The parser knows neither the file nor the line on which its body starts."""
    for found in parsed.diagnostics:
        yield found if found.path else replace(found, path=file.path, line=file.body_line + found.line - 1)
