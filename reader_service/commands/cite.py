import os
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from typing import Annotated

from cyclopts import CycloptsError, Parameter
from msgspec.structs import asdict

from reader_service.agents.remote import RemoteService
from reader_service.agents.scanning import citations_in
from reader_service.commands.refusals import as_command
from reader_service.documents.citations import Verdict
from reader_service.documents.local import local_answers
from reader_service.errors import ServiceError
from site_builder.cli.context import current_workspace, starting_folder
from site_builder.cli.output import JsonFlag, counted, report, show, show_json
from site_builder.diagnostics import Refused, error, has_errors, warning

_TOKEN_VARIABLE = "PRESSMARK_TOKEN"
_SIGNS = {"same": " ", "removed": "-", "added": "+"}


def cite(
    target: Annotated[str, Parameter(name="URL")],
    /,
    *more: str,
    scan: bool = False,
    snapshot: str | None = None,
    server: str | None = None,
    json: JsonFlag = False,
) -> int:
    """Check whether citations still hold. Exit 1 unless all are current or moved.

    Parameters
    ----------
    target
        A citation; with --scan, a file or folder.
    more
        With --scan, further files and folders.
    scan
        Check every citation in these files and folders.
    snapshot
        Check against this one. By default the published one, else the last built.
    server
        Ask the service at this address, with the token in PRESSMARK_TOKEN. It needs no workspace.
    """
    if more and not scan:
        raise CycloptsError(msg="Give one citation, or --scan and files.")
    skipped: list[Path] = []
    if server is None:
        workspace = current_workspace()
        check, skipped = local_answers(workspace).check_citation, [workspace.snapshots, workspace.state]
    elif token := os.environ.get(_TOKEN_VARIABLE, "").strip():
        check = RemoteService(server, token).check_citation
    else:
        raise Refused(error("unauthenticated", f"Put a token from `pressmark token create` in {_TOKEN_VARIABLE}."))
    if scan:
        return _scan([target, *more], skipped, cache(partial(check, snapshot=snapshot)), json)
    with as_command():
        verdict = check(target, snapshot)
    if json:
        show_json(verdict)
    else:
        show(f"{verdict.state}: {_explained(verdict)}", *_diff(verdict))
    return 0 if verdict.holds else 1


def _scan(paths: list[str], skipped: list[Path], check: Callable[[str], Verdict], json: bool) -> int:
    start, diagnostics, results = starting_folder(), [], []
    for file, line, url, pinned in citations_in((start / path for path in paths), skipped):
        name = str(file.relative_to(start) if file.is_relative_to(start) else file)
        if not pinned:
            message = f"{url} is not followed by ?snapshot=ID, so it cannot be checked. Cite what `read` gives."
            diagnostics.append(warning("unpinned", message, name, line))
            continue
        place = {"file": name, "line": line, "url": url}
        try:
            verdict = check(url)
        except ServiceError as refusal:
            diagnostics.append(error(refusal.code, refusal.message, name, line))
            results.append(place | {"state": None})
            continue
        results.append(place | asdict(verdict))
        if verdict.state != "current":
            diagnostic = warning if verdict.holds else error
            diagnostics.append(diagnostic(verdict.state, _explained(verdict), name, line))
    report(diagnostics, json=json, citations=results)
    if not json:
        failed = sum(found.severity == "error" for found in diagnostics)
        draft = " against a working draft" if any(result.get("working_draft") for result in results) else ""
        show(f"Checked {counted(len(results), 'citation')}{draft}: {failed} to look at.")
    return int(has_errors(diagnostics))


def _explained(verdict: Verdict) -> str:
    cited = verdict.cited.path + (f"#{verdict.cited.anchor}" if verdict.cited.anchor else "")
    successors = " and ".join(successor.citation for successor in verdict.successors)
    sentence = {
        "current": f"{cited} is unchanged in snapshot {verdict.snapshot_id}",
        "moved": f"{cited} is unchanged, and is now at {verdict.citation}",
        "changed": f"{cited} has changed. If it still supports your point, cite {verdict.citation}",
        "superseded": f"{cited} is superseded" + (f". Read {successors}" if successors else ", and names no successor"),
        "gone": f"{cited} is not in snapshot {verdict.snapshot_id}",
    }[verdict.state]
    return sentence + (" (working draft)" if verdict.working_draft else "")


def _diff(verdict: Verdict) -> Iterator[str]:
    for hunk in verdict.differences:
        yield ""
        yield from (_SIGNS[line.kind] + "".join(span.text for span in line.spans) for line in hunk.lines)
