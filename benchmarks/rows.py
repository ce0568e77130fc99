"""The table: what each row compares, and its target."""

from collections.abc import Callable, Iterator, Sequence
from statistics import median

from benchmarks import areas, catalogue, editor, meaning, preview, rates, vaults
from benchmarks.measurements import PUBLISHES, Measurements, Scale
from benchmarks.report import Result, Target

_REBUILD, _BARE = "Zensical after one edit", "bare handler"
_FLAT_NOTES, _TIMES = 500, 10


def _cold(measured: Measurements) -> Iterator[Result]:
    own = measured.own_cold.seconds
    peers = {"Zensical": measured.zensical_cold, "MkDocs Material": measured.material_cold}
    faster, slower = sorted(peers, key=peers.__getitem__)
    against = f"{faster}; {slower} {peers[slower]:.2f} s"
    yield Result("Cold `build`", own, "s", Target("at most", 0.5, 0.3), peers[faster], against)


def _edit(measured: Measurements) -> Iterator[Result]:
    target = Target("at most", 0.75, 0.2)
    yield Result("`build` after one edit", measured.own_rebuild, "s", target, measured.zensical_rebuild, _REBUILD)


def _preview(measured: Measurements) -> Iterator[Result]:
    work = f"`preview`, until {'Chromium' if preview.chromium() else 'a fetch'} shows a save"
    yield Result(work, measured.preview_save, "s", Target("at most", 0.15), measured.zensical_rebuild, _REBUILD)


def _page(measured: Measurements) -> Iterator[Result]:
    yield _rate(measured, "Reader page", measured.reader().pages(), Target("at least", 0.15, 0.5))


def _search(measured: Measurements) -> Iterator[Result]:
    yield _rate(measured, "Search", measured.reader().searches(), Target("at least", 0.02))


def _rate(measured: Measurements, work: str, addresses: list[str], target: Target) -> Result:
    reader = measured.reader()
    reader.visit(addresses)
    own = rates.rate(reader.url, addresses, measured.runs, reader.cookie)
    return Result(f"{work}, {len(addresses):,} different ones", own, "a second", target, measured.bare_rate, _BARE)


def _publish(measured: Measurements) -> Iterator[Result]:
    work, target = "Web publish, until a reader sees it", Target("at most", 0.1, 0.02)
    yield Result(work, measured.publishing.seconds, "s", target, measured.zensical_rebuild, _REBUILD)


def _store(measured: Measurements) -> Iterator[Result]:
    megabytes = measured.publishing.bytes_each / 1e6
    yield Result(f"Store growth a publish, over {PUBLISHES}", megabytes, "MB", Target("at most", 0.5))


def _memory(measured: Measurements) -> Iterator[Result]:
    work = f"Peak memory at {measured.own_cold.notes:,} notes"
    measured.stop_service()
    peak, program = max((peak, name) for name, peak in measured.peaks.items() if name.startswith("pressmark"))
    note = f"{process} in `{program}`" if (process := measured.largest[program]) else f"`{program}`"
    yield Result(work, peak / 1e6, "MB", Target("at most", 500), note=note)


def _flat(measured: Measurements) -> Iterator[Result]:
    small = measured.cold_build_of(vaults.flat(_FLAT_NOTES), measured.runs)
    yield from _growth("in one folder", small, measured.cold_build_of(vaults.flat(_FLAT_NOTES * _TIMES), runs=1))


def _tenfold(measured: Measurements) -> Iterator[Result]:
    large = measured.cold_build_of(vaults.multiplied(measured.source, _TIMES), runs=1, searches=True)
    yield from _growth("from the vault", measured.own_cold, large)
    yield _first_query(f"{large.notes:,} notes from the vault: a first search on the site", large.first_queries, 400)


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
