from typing import Annotated

from cyclopts import Parameter

from reader_service.backup.moving import require_moved
from reader_service.commands.refusals import as_command
from reader_service.operations.attempts import forget_attempts
from reader_service.publishing.crossings import Crossing, Groups
from reader_service.publishing.deploy import deploy
from reader_service.publishing.publish import Outcome
from reader_service.sync.run import Clashing
from reader_service.sync.run import sync as run_sync
from reader_service.sync.settle import keep_side
from reader_service.sync.status import CLASH, why_withheld
from site_builder.cli.context import current_workspace, say_waiting
from site_builder.cli.output import JsonFlag, counted, progress_bar, report, show
from site_builder.diagnostics import Diagnostic, Refused, error, warning
from site_builder.failures import explain
from site_builder.snapshot.names import short
from site_builder.workspace import Workspace

Paths = Annotated[tuple[str, ...], Parameter(negative=())]


def sync(*, keep_ours: Paths = (), keep_theirs: Paths = (), json: JsonFlag = False) -> None:
    """Merge and publish the commits of your checkout, or of the configured remote. Push, if that is configured.

    Parameters
    ----------
    keep_ours
        First settle the clash in this file, by keeping the working copy's version.
    keep_theirs
        First settle the clash in this file, by keeping upstream's version.
    """
    workspace = current_workspace()
    require_moved(workspace)
    forget_attempts(workspace)
    try:
        with progress_bar() as progress, as_command():
            for path in keep_ours:
                keep_side(workspace, path, "ours", say_waiting)
            for path in keep_theirs:
                keep_side(workspace, path, "theirs", say_waiting)
            outcome = run_sync(workspace, progress, say_waiting)
    except Clashing as clashing:
        raise Refused(*clashing.diagnostics, _about_clashes(workspace, clashing), *deployed(workspace)) from clashing
    except Refused as refusal:  # A push fails only after the publish.
        raise Refused(*refusal.diagnostics, *deployed(workspace)) from refusal
    snapshot = outcome.snapshot
    withheld = why_withheld(outcome.warnings)
    report(
        (*outcome.warnings, *deployed(workspace)),
        json=json,
        snapshot_id=snapshot.id,
        revision=snapshot.manifest.revision,
        changed=outcome.changed,
        pushed=outcome.pushed,
        state="withheld" if withheld else "succeeded",
        withheld=withheld,
        crossings=outcome.crossings,
    )
    if not json:
        opened = (crossing_line(crossing) for crossing in outcome.crossings if crossing.gains)
        ending = (
            " Pushed it." if outcome.pushed else " The push was withheld; the warning says why." if withheld else ""
        )
        show(*opened, describe(outcome) + ending)


def _about_clashes(workspace: Workspace, clashing: Clashing) -> Diagnostic:
    page = f"{workspace.config.service.url.rstrip('/')}/workspace/sync"
    push = " Nothing is pushed until then." if workspace.config.sync.push_branch else ""
    message = (
        f"{describe(clashing.outcome)} Upstream's other changes do not wait. A publisher settles each clash on the "
        f"Sync page, {page}.{push} For a file that the web may not write, keep one side whole with "
        "`--keep-ours PATH` or `--keep-theirs PATH`."
    )
    return error(CLASH, message)


def describe(outcome: Outcome) -> str:
    start = "Published" if outcome.changed else "Nothing new: readers have"
    documents = counted(len(outcome.snapshot.documents), "document")
    return f"{start} snapshot {short(outcome.snapshot.id)}, {documents}, from commit {short(outcome.commit)}."


def crossing_line(crossing: Crossing) -> str:
    def named(groups: Groups) -> str:
        return ", ".join([*groups.members, *(f"guests in {group}" for group in groups.guests)])

    sides = (("gains it", crossing.gains), ("loses it", crossing.loses))
    changes = "; ".join(f"{verb}: {named(groups)}" for verb, groups in sides if groups) or "same readers"
    return f"{'opens' if crossing.gains else 'closes' if crossing.loses else 'moves':<8}{crossing.path}  ({changes})"


def deployed(workspace: Workspace) -> list[Diagnostic]:
    """Rebuilds `deploy_dir`, if that is due. Readers have the publish already, so a failure is only a warning."""
    try:
        with progress_bar() as progress:
            return list(deploy(workspace, progress))
    except (Refused, OSError) as problem:
        return [warning("not_deployed", f"deploy_dir was not rebuilt. {found.message}") for found in explain(problem)]
