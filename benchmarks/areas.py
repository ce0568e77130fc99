"""What areas cost a reader who is shut out of some: the same pages and searches, with areas and without."""

import glob
import json
import posixpath
from collections.abc import Iterable, Iterator
from statistics import median

from benchmarks import rates, vaults
from benchmarks.measurements import Measurements
from benchmarks.processes import Unmeasured
from benchmarks.reader import Reader, searches, served
from benchmarks.report import Result, Target
from site_builder.source.manifest import ACCESS_FILE, MANIFEST_FILES

AREAS = 20
GROUPS = [f"team{number}" for number in range(0, AREAS, 2)]
"""The reader's, which open every other area."""
_ENTRIES_EACH = 10


def access_file(paths: Iterable[str]) -> str:
    """Every other folder goes into an area, or every other note if the folders are too few."""
    notes = sorted(glob.escape(path) for path in paths if path.endswith(".md") and not path.startswith("!"))
    folders = sorted({posixpath.join(posixpath.dirname(note), "*.md") for note in notes})
    entries = (folders if len(folders) >= 2 * AREAS else notes)[::2][: AREAS * _ENTRIES_EACH]
    if len(entries) < AREAS:
        raise Unmeasured(f"{AREAS} areas need a vault of {2 * AREAS} notes or more.")
    areas = [{"name": f"Area {n}", "documents": entries[n::AREAS], "read": [f"team{n}"]} for n in range(AREAS)]
    return json.dumps({"version": 1, "areas": areas})


def row(measured: Measurements) -> Iterator[Result]:
    measured.stop_service()
    access = access_file(name for name, _ in vaults.files_of(measured.source))
    # An area cannot close a public note, so neither side has any.
    internal = {MANIFEST_FILES["public"]: json.dumps({"version": 1, "documents": []})}
    divided, whole = (measured.new_workspace(name, "") for name in ("with areas", "without areas"))
    vaults.commit(divided, internal | {ACCESS_FILE: access})
    vaults.commit(whole, internal)
    with served(divided, GROUPS) as narrowed, served(whole, GROUPS) as free:
        readable, every = len(narrowed.pages()), len(free.pages())
        if readable >= every:
            raise Unmeasured("The areas shut the reader out of no note.")
        note = f"the reader may read {readable:,} of {every:,} notes"
        for work, addresses in (("Reader page", narrowed.pages()), ("Search", searches(narrowed.title_queries()))):
            own, without = _rates([narrowed, free], addresses, measured.runs)
            target = Target("at least", 0.8)
            yield Result(f"{work} with {AREAS} areas", own, "a second", target, without, "without areas", note)


def _rates(readers: list[Reader], addresses: list[str], runs: int) -> list[float]:
    """The services take turns, so that a busy spell slows both."""
    for reader in readers:
        reader.visit(addresses)
    turns = [[rates.rate(reader.url, addresses, 1, reader.cookie) for reader in readers] for _ in range(runs)]
    return [median(own) for own in zip(*turns, strict=True)]
