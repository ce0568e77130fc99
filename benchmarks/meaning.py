"""How soon a service that has just started can search by meaning, while it is read and published to."""

import math
import sys
import time
from collections.abc import Iterator
from itertools import cycle
from statistics import median

from benchmarks.measurements import Measurements
from benchmarks.processes import PATIENCE_SECONDS, Unmeasured
from benchmarks.reader import served
from benchmarks.report import Result, Target
from reader_service.documents.meaning.loading import load_model
from reader_service.embedding import UP_TO_DATE
from site_builder.diagnostics import Refused
from site_builder.workspace import Workspace

_CONFIG = '[search]\nmodel = "Xenova/all-MiniLM-L6-v2"\n'
_SECONDS, _NOTES = 60, 173
_SECONDS_BETWEEN_PAGES, _PAGES_PER_PUBLISH = 0.2, 25


def row(measured: Measurements) -> Iterator[Result]:
    measured.stop_service()
    root = measured.new_workspace("meaning", _CONFIG)
    try:
        load_model(Workspace.at(root))  # The download is not measured.
    except Refused as refusal:
        if refusal.diagnostics[0].code != "missing_extra":
            raise Unmeasured(refusal.diagnostics[0].message) from refusal
        print("meaning: skipped, as pressmark[meaning] is not installed.", file=sys.stderr)
        return
    pages: list[float] = []
    publishes: list[float] = []
    with served(root) as reader:
        addresses, notes = cycle(reader.pages()), cycle(reader.editable())
        most = _SECONDS * math.ceil(len(reader.pages()) / _NOTES)
        while not pages or UP_TO_DATE not in reader.process.output():
            if reader.process.age() > most + PATIENCE_SECONDS:
                raise reader.process.failure("did not finish embedding")
            if len(pages) % _PAGES_PER_PUBLISH == 0:
                publishes.append(reader.publish_edit(next(notes)))
            asked = time.perf_counter()
            reader.visit([next(addresses)])
            pages.append(time.perf_counter() - asked)
            time.sleep(_SECONDS_BETWEEN_PAGES)
        seconds = reader.process.age()
    note = f"meanwhile a page took {median(pages) * 1000:.0f} ms and a publish {median(publishes):.2f} s"
    yield Result(
        f"{len(reader.pages()):,} notes embedded after a start", seconds, "s", Target("at most", most), note=note
    )
