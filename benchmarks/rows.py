"""The table: what each row compares, and its target."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import median

from benchmarks import areas, catalogue, editor, meaning, preview, queries, rates, vaults
from benchmarks.measurements import PUBLISHES, Measurements, Scale
from benchmarks.reader import searches
from benchmarks.report import Result, Target

_REBUILD, _BARE = "Zensical after one edit", "bare handler"
_FLAT_NOTES, _TIMES = 500, 10
_DRAWN = 20_000
"""More queries than one run can ask."""


def _cold(measured: Measurements) -> Iterator[Result]:
    own, peer = measured.own_cold.seconds, measured.zensical_cold
    against = f"Zensical; MkDocs Material {measured.material_cold:.2f} s"
    yield Result("Cold `build`", own, "s", Target("at most", 0.35, 0.25), peer, against)


def _edit(measured: Measurements) -> Iterator[Result]:
    yield _rebuild(measured, "one edit", vaults.edit, Target("at most", 0.25, 0.1))


def _new_note(measured: Measurements) -> Iterator[Result]:
    yield _rebuild(measured, "a new note", vaults.add_beside, Target("at most", 0.4, 0.2))


def _title(measured: Measurements) -> Iterator[Result]:
    yield _rebuild(measured, "a changed title", vaults.retitle, Target("at most", 0.4, 0.2))


def _rebuild(measured: Measurements, change: str, edit: Callable[[Path], str], target: Target) -> Result:
    own = measured.own_rebuild(edit)
    return Result(f"`build` after {change}", own, "s", target, measured.zensical_rebuild, _REBUILD)


def _preview(measured: Measurements) -> Iterator[Result]:
    work = f"`preview`, until {'Chromium' if preview.chromium() else 'a fetch'} shows a save"
    yield Result(work, measured.preview_save, "s", Target("at most", 0.15), measured.zensical_rebuild, _REBUILD)


def _page(measured: Measurements) -> Iterator[Result]:
    yield _rate(measured, "Reader page", measured.reader().pages(), Target("at least", 0.25, 0.5))


def _search(measured: Measurements) -> Iterator[Result]:
    reader, target = measured.reader(), Target("at least", 0.03, 0.1)
    notes = queries.words_of(vaults.files_of(measured.source))
    new = dict.fromkeys(queries.drawn(notes, _DRAWN * measured.runs))
    reader.search("index")  # The first search waits for the index.
    own = rates.rate_of_first_requests(reader.url, searches(new), measured.runs, reader.cookie)
    yield Result("Search with queries not asked before", own, "a second", target, measured.bare_rate, _BARE)
    for kind, each in (("common words", queries.common(notes)), ("words of titles", reader.title_queries())):
        yield _rate(measured, f"Search with {kind}", searches(each), target)


def _rate(measured: Measurements, work: str, addresses: list[str], target: Target) -> Result:
    reader = measured.reader()
    reader.visit(addresses)
    own = rates.rate(reader.url, addresses, measured.runs, reader.cookie)
    return Result(f"{work}, {len(addresses):,} different ones", own, "a second", target, measured.bare_rate, _BARE)


def _publish(measured: Measurements) -> Iterator[Result]:
    work, target = "Web publish, until a reader sees it", Target("at most", 0.04, 0.02)
    yield Result(work, measured.publishing.seconds, "s", target, measured.zensical_rebuild, _REBUILD)


def _store(measured: Measurements) -> Iterator[Result]:
    megabytes = measured.publishing.bytes_each / 1e6
    yield Result(f"Store growth a publish, over {PUBLISHES}", megabytes, "MB", Target("at most", 0.5))


def _memory(measured: Measurements) -> Iterator[Result]:
    work = f"Peak memory at {measured.own_cold.notes:,} notes"
    measured.stop_service()
    peak, program = max((peak, name) for name, peak in measured.peaks.items() if name.startswith("pressmark"))
    note = f"{process} in `{program}`" if (process := measured.largest[program]) else f"`{program}`"
    yield Result(work, peak / 1e6, "MB", Target("at most", 400, 250), note=note)


def _flat(measured: Measurements) -> Iterator[Result]:
    small = measured.cold_build_of(vaults.flat(_FLAT_NOTES), measured.runs)
    yield from _growth("in one folder", small, measured.cold_build_of(vaults.flat(_FLAT_NOTES * _TIMES), runs=1))


def _tenfold(measured: Measurements) -> Iterator[Result]:
    small = measured.publishing.seconds
    measured.stop_service()
    large = measured.cold_build_of(vaults.multiplied(measured.source, _TIMES), runs=1, then_use=True)
    yield from _growth("from the vault", measured.own_cold, large)
    yield _first_query(f"{large.notes:,} notes from the vault: a first search on the site", large.first_queries, 400)
    work, against = f"{large.notes:,} notes from the vault: web publish", f"{measured.own_cold.notes:,} notes"
    yield Result(work, large.publish_seconds, "s", Target("at most", 3, 1.5), small, against)


def _site_search(measured: Measurements) -> Iterator[Result]:
    sizes, share = measured.site_search
    yield _first_query("A first search on the site", sizes, 100)
    yield Result("Shards of its index that one edit rewrites", 100 * share, "%", Target("at most", 10))


def _first_query(work: str, sizes: Sequence[int], most: int) -> Result:
    note = f"the largest of {len(sizes)}; median {median(sizes) / 1e3:.0f} KB"
    return Result(work, max(sizes) / 1e3, "KB", Target("at most", most), note=note)


def _queries(measured: Measurements) -> Iterator[Result]:
    work = f"{catalogue.QUERIES} queries over {catalogue.NOTES:,} notes"
    for build, (own, without) in zip(
        ("cold `build`", "`build` after one edit"), measured.catalogue_builds(), strict=True
    ):
        yield Result(f"{work}: {build}", own, "s", Target("at most", 1.3), without, "without the queries")


def _growth(kind: str, small: Scale, large: Scale) -> Iterator[Result]:
    work, against = f"{large.notes:,} notes {kind}", f"{small.notes:,} notes"
    yield Result(f"{work}: cold `build`", large.seconds, "s", Target("at most", 12), small.seconds, against)
    before, after = small.bytes_a_page / 1e3, large.bytes_a_page / 1e3
    yield Result(f"{work}: size of a page", after, "KB", Target("at most", 1.5), before, against)


ROWS: dict[str, Callable[[Measurements], Iterator[Result]]] = {
    "cold": _cold,
    "edit": _edit,
    "new-note": _new_note,
    "title": _title,
    "site-search": _site_search,
    "preview": _preview,
    "page": _page,
    "search": _search,
    "publish": _publish,
    "store": _store,
    "memory": _memory,
    "editor": editor.row,
    "areas": areas.row,
    "meaning": meaning.row,
    "flat": _flat,
    "queries": _queries,
    "tenfold": _tenfold,
}
"""In the order of measuring. Memory comes after all that it covers."""
