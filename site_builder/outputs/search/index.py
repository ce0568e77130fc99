"""Indexes the site in the background, from pages of its own, so that Pagefind need not wait for the site's."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from site_builder.outputs.search.cache import IndexCache
from site_builder.outputs.search.joining import RELEASE, Part, join, read_part
from site_builder.outputs.search.pages import search_pages
from site_builder.outputs.search.parts import UNSPACED_SCRIPT, Pages, cut_into_parts
from site_builder.outputs.search.program import executable, release, running
from site_builder.outputs.search.protocol import Files
from site_builder.outputs.urls import UrlPlan
from site_builder.outputs.wording import base_language
from site_builder.snapshot.model import Snapshot

INDEX_FOLDER = "pagefind/"

_T = TypeVar("_T")


@contextmanager
def indexing(snapshot: Snapshot, plan: UrlPlan, cache: Path | None) -> Iterator[Callable[[], Files]]:
    """Gives a function that waits for the index's files, by their names in the site. Leaving stops Pagefind."""
    pages = search_pages(snapshot, plan)
    if not pages:
        yield dict
        return
    indexer, parts = _Indexer(_language(pages, snapshot.manifest.site.language), cache), cut_into_parts(pages)
    with indexer.in_parts(parts) if len(parts) > 1 and release() == RELEASE else indexer.whole(pages) as wait:
        yield lambda: {INDEX_FOLDER + name: content for name, content in wait().items()}


def _language(pages: Pages, language: str) -> str:
    """Pagefind finds words in Chinese, and English among it, only in an index that it takes for Chinese.

    That costs the stemming of other languages, so a site without such text is indexed in its own language.
    """
    if any(map(UNSPACED_SCRIPT.search, pages.values())):
        return "zh"
    return re.sub("[^a-z]", "", base_language(language)) or "en"


class _Indexer:
    def __init__(self, language: str, cache: Path | None) -> None:
        installed = executable().stat()
        self._language = language
        self._cache = IndexCache(cache, installed.st_size, installed.st_mtime_ns, language)

    @contextmanager
    def whole(self, pages: Pages) -> Iterator[Callable[[], Files]]:
        with self._each([pages], Files, lambda index: index) as wait:
            yield lambda: wait()[0]

    @contextmanager
    def in_parts(self, parts: Sequence[Pages]) -> Iterator[Callable[[], Files]]:
        with self._each(parts, Part, lambda index: read_part(index, self._language)) as wait:
            yield lambda: join(wait(), self._language)

    @contextmanager
    def _each(
        self, sets: Sequence[Pages], kind: type[_T], read: Callable[[Files], _T]
    ) -> Iterator[Callable[[], list[_T]]]:
        keys = [self._cache.key_of(repr(kind), pages) for pages in sets]
        made = {number: found for number, key in enumerate(keys) if (found := self._cache.load(key, kind))}
        lacking = {number: pages for number, pages in enumerate(sets) if number not in made}
        with running(lacking, self._language) as indexes:

            def wait() -> list[_T]:
                for number, index in indexes:
                    made[number] = read(index)
                    self._cache.save(keys[number], made[number])
                self._cache.keep_only(keys)
                return [made[number] for number in range(len(sets))]

            yield wait
