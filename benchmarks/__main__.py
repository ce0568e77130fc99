"""Measures Pressmark beside Zensical and MkDocs Material. Exits with 1 if a row misses or cannot be measured."""

import argparse
import json
import signal
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from benchmarks import machine, report, vaults
from benchmarks.measurements import FEW_PUBLISHES, PUBLISHES, Measurements
from benchmarks.processes import Unmeasured
from benchmarks.rows import ROWS
from site_builder.diagnostics import Refused


def main() -> int:
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with TemporaryDirectory(prefix="pressmark-bench-") as scratch:
        publishes = PUBLISHES if "store" in options.only else FEW_PUBLISHES
        measured = Measurements(options.vault.resolve(), Path(scratch), options.runs, publishes)
        try:
            return 0 if _measure(measured, options.only, as_json=options.json) else 1
        finally:
            measured.stop_service()


def _measure(measured: Measurements, names: list[str], *, as_json: bool) -> bool:
    show = partial(print, file=sys.stderr if as_json else sys.stdout, flush=True)
    setting = {**machine.describe(), "runs": str(measured.runs)}
    show(*(f"- {name.capitalize()}: {value}" for name, value in setting.items()), "", report.HEADER, sep="\n")
    results: list[tuple[str, report.Result]] = []
    failures: dict[str, str] = {}
    for name in (name for name in ROWS if name in names):
        try:
            for result in ROWS[name](measured):
                results.append((name, result))
                show(result.as_row())
        except (Unmeasured, OSError, httpx.HTTPError) as problem:
            failures[name] = str(problem)
            show(report.unmeasured_row(name))
            print(f"{name}: {problem}", file=sys.stderr)
    measured.stop_service()
    if peaks := measured.peaks:
        show("\nPeak memory:", ", ".join(f"{program} {peak / 1e6:,.0f} MB" for program, peak in peaks.items()))
    if as_json:
        rows = [{"row": name, **result.as_json()} for name, result in results]
        print(json.dumps({"setting": setting, "rows": rows, "peak_bytes": peaks, "not_measured": failures}, indent=2))
    return not failures and all(result.passes for _, result in results)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("vault", type=Path, help="a vault or a workspace; it is only read")
    parser.add_argument("--runs", type=int, default=3, metavar="N", help="how many runs make a median (3)")
    parser.add_argument("--only", type=lambda text: text.split(","), default=[*ROWS], help=",".join(ROWS))
    parser.add_argument("--json", action="store_true", help="print JSON, and the table on standard error")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs is 1 or more.")
    if unknown := [name for name in options.only if name not in ROWS]:
        parser.error(f"There is no row `{unknown[0]}`. Choose from {', '.join(ROWS)}.")
    try:
        if not any(name.endswith(".md") for name, _ in vaults.files_of(options.vault.resolve())):
            parser.error(f"There are no notes in {options.vault}. Name a vault or a workspace.")
    except (Refused, OSError) as problem:
        parser.error(f"{options.vault} cannot be read: {problem}")
    return options


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)
